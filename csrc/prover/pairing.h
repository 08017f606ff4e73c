/* Shows without search that the defender can block every line of the attacker.
 *
 * Pairing: the defender sets two cells aside, and answers a mark on either with the other.
 * That stops each line through both. The other lines are treated as if the attacker had both.
 *
 * Potential (Erdos and Selfridge): a defender who always takes the heaviest cell removes at
 * least as much weight as the attacker's next mark adds. A complete line weighs FULL_LINE, so
 * there will be none if the potential is less than that when the defender is to move.
 *
 * The two combine, since an exchange within a pair changes neither the rest nor the turn.
 */
#ifndef TTT_PAIRING_H
#define TTT_PAIRING_H

#include <stdbool.h>

#include "prover/lines.h"

typedef struct {
    Bitboard cells;
    uint8_t partners[MAX_CELLS]; /* valid within `cells`. The defender's move is its own partner. */
} Pairing;

typedef struct {
    int effort; /* in steps of the search */

    /* If it holds: */
    Bitboard zone; /* the cells that it needs */
    int move;      /* how it begins, or NO_CELL if any move will do or the attacker is next */

    /* If not, of the lines that the best pairing left open: */
    int potential;
    int weights[MAX_CELLS];
} Defence;

/* Looks for a defence by local search, so a failure proves nothing. It starts from those pairs of
 * `pairing` that still apply, and leaves its best pairing there.
 *
 * The caller zeroes `defence`, which stays zero if the position is too open to try. There must be
 * at least one line, and every line must lack two cells or more. The zone omits as much of `avoid`
 * as it can.
 */
bool ttt_find_defence(const Lines *lines, bool defender_is_next, Bitboard avoid, Pairing *pairing,
                      Defence *defence);

#endif
