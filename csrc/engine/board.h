/* A board that incrementally updates each free cell's patterns, threats and features. The sides are
 * 0 and 1. A track is a whole row, column or diagonal, and a place is a cell's index within a
 * track. */
#ifndef TTT_ENGINE_BOARD_H
#define TTT_ENGINE_BOARD_H

#include "engine/cells.h"
#include "engine/network.h"

enum {
    MAX_TRACKS = 2 * 26 + 2 * 51,
    MAX_CHANGES = 1 + DIRECTIONS * 25, /* the cells whose patterns one move can change */
    MARGIN = 4,                        /* the places of wall before a track's first cell */
    MAX_PLACES = MARGIN + TTT_MAX_SIDE,
    SPAN = 2 * MARGIN + 1,
    THREAT_BITS = 3,
    PASS = NO_CELL
};

typedef struct {
    uint8_t track[DIRECTIONS], place[DIRECTIONS];
} Crossing;

/* The low bits hold the threat that a side's four patterns on a cell make. The high bits hold their
 * kind (see patterns.h), counted from 1. */
typedef uint16_t Traits;

typedef struct {
    uint16_t patterns[2];
    Traits traits[2];
} CellPatterns;

typedef struct {
    int cell;
    CellPatterns before;
} Change;

/* Two independent Zobrist hashes: one finds a table's entry, and the other confirms it. */
typedef struct {
    uint64_t index, check;
} Key;

/* This state is copied for each move. The rest of the board is changed in place, and restored by
 * undo. */
typedef struct {
    Key key;
    int move, changes;
    Cells nearby; /* the cells near a mark */
} PlyState;

typedef struct {
    int k, size, words, centre, step[DIRECTIONS];
    bool exactly, shares_spans; /* one look-up gives both sides' patterns */
    Bitboard influenced[MAX_PLACES];
    Crossing crossing[TTT_MAX_CELLS];
    Bitboard walls[MAX_TRACKS];
    Cells neighbours[TTT_MAX_CELLS], in_line[TTT_MAX_CELLS];
    Features
        feature_offsets; /* makes the empty board's sums 0, so that one network serves every size */

    int mover, ply, free_count;
    uint64_t nodes;
    Cells free;
    Bitboard marks[MAX_TRACKS][2]; /* a wall counts as a mark of both sides */
    CellPatterns cell_patterns[TTT_MAX_CELLS];
    Cells threat_cells[2][THREATS];
    int count[2][THREATS];
    PlyState plies[TTT_ENGINE_MAX_PLY + 1];
    Features features[TTT_ENGINE_MAX_PLY + 1][2];
    Change changes[TTT_ENGINE_MAX_PLY * MAX_CHANGES];

    /* These are filled as they are needed, so that a short search starts at once. */
    uint8_t pattern_cache[1 << 2 * SPAN];
    Traits traits_cache[1 << DIRECTIONS * PATTERN_BITS];
    Urgency kind_urgencies[1 + KINDS];
    Features kind_features[1 + KINDS];
} Board;

/* The board must be all zeros. */
void ttt_board_init(Board *board, const ttt_rules *rules);
void ttt_board_load(Board *board, const uint8_t *cells, int mover);

/* Changes the hash of the loaded position and of its descendants, so that the exhaustive search for
 * each `attacker` has its own entries in the table. A second call changes it back. */
void ttt_board_toggle_attacker(Board *board, int attacker);

/* The move is a free cell or PASS, and fewer than TTT_ENGINE_MAX_PLY have been played. */
void ttt_board_play(Board *board, int move);
void ttt_board_undo(Board *board);

/* Updates the features after a move, from those before it, which must be up to date. It is separate
 * from ttt_board_play because the VCF search needs no features. */
void ttt_board_update_features(Board *board);

/* Adds the cells that would complete a line of `side` after its mark on `cell`. Returns how many.
 */
int ttt_board_completions(const Board *board, int side, int cell, Cells *found);

static inline int kind_in(Traits traits) { return traits >> THREAT_BITS; }
static inline Threat threat_in(Traits traits) { return (Threat)(traits % (1u << THREAT_BITS)); }

static inline Track track_of(const Bitboard *marks, int side, int k, bool exactly) {
    Bitboard own = marks[side] & ~marks[!side];
    return (Track){own, marks[!side], exactly ? own << 1 | own >> k : 0};
}

static inline Track track_at(const Board *board, int side, int cell, int direction) {
    const Bitboard *marks = board->marks[board->crossing[cell].track[direction]];
    return track_of(marks, side, board->k, board->exactly);
}

static inline Pattern pattern_of(const Board *board, int side, int cell, int direction) {
    return (Pattern)(board->cell_patterns[cell].patterns[side] >> PATTERN_BITS * direction &
                     PATTERN_MASK);
}

static inline bool can_make(const Board *board, int side, Threat threat) {
    return board->count[side][threat] > 0;
}

static inline int cell_making(const Board *board, int side, Threat threat) {
    return next_cell(&board->threat_cells[side][threat], NO_CELL, board->words);
}

static inline Threat threat_at(const Board *board, int side, int cell) {
    return threat_in(board->cell_patterns[cell].traits[side]);
}

static inline Threat strongest_threat(const Board *board, int side) {
    int threat = MAKES_FIVE;
    while (threat > MAKES_NO_THREAT && board->count[side][threat] == 0)
        threat--;
    return (Threat)threat;
}

/* The cells that share a line with a move. For a pass, that is all of them. */
static inline const Cells *cells_in_line(const Board *board, int move) {
    return move == PASS ? &board->free : &board->in_line[move];
}

#endif
