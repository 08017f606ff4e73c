/* A position of the search for whether the attacker can force a win, and that search's result.
 *
 * The defender succeeds by drawing or by winning. All pruning relies on one fact: an extra mark
 * never harms its owner.
 */
#ifndef TTT_POSITION_H
#define TTT_POSITION_H

#include "mnk/bitboard.h"
#include "prover/geometry.h"

enum { ATTACKER, DEFENDER };

/* More moves than a side ever gets. */
enum { UNLIMITED = MAX_CELLS };

typedef struct {
    /* The cells that each side may use: its marks and the free cells. A cell that no longer
     * matters is in neither, so positions that differ only there are equal. */
    Bitboard usable[2];
    uint8_t mover;
    uint8_t moves_left; /* for the attacker to win in, or UNLIMITED */
} Position;

/* A result's relevancy zone is the set of free cells that its proof depends on.
 *
 * If the defender succeeds, it would even if the attacker had all the cells outside the zone.
 * If the attacker succeeds, it would even if the defender had any one of them.
 * So one failed move refutes every other move outside its zone.
 */
typedef struct {
    Bitboard zone;
    bool mover_succeeds;
    int8_t move; /* how the mover succeeds; NO_CELL if it fails, or if any move will do */
} Result;

static inline Bitboard free_cells_of(const Position *position) {
    return position->usable[ATTACKER] & position->usable[DEFENDER];
}

static inline bool is_limited(const Position *position) {
    return position->moves_left != UNLIMITED;
}

static inline Position make_move(Position position, int move) {
    if (position.mover == ATTACKER && is_limited(&position))
        position.moves_left--;
    position.mover = !position.mover;
    position.usable[position.mover] &= ~bit(move);
    return position;
}

static inline Result success(int move, Bitboard zone) { return (Result){zone, true, (int8_t)move}; }

static inline Result failure(Bitboard zone) { return (Result){zone, false, NO_CELL}; }

#endif
