/* A board under gravity, as two bitboards.
 *
 * Bits run up each column in turn, from the left. A spare bit above each column keeps runs from
 * wrapping, and takes the carry when a column is full.
 */
#ifndef TTT_CONNECT4_POSITION_H
#define TTT_CONNECT4_POSITION_H

#include "mnk/bitboard.h"
#include "mnk/rules.h"

/* These functions are fast only when they are inlined, with the shape as a constant. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) /* where that takes too long */
#define INLINE static inline
#define FLATTEN
#elif defined(_MSC_VER)
#define INLINE static __forceinline
#define FLATTEN
#else
#define INLINE static inline __attribute__((always_inline))
#define FLATTEN __attribute__((flatten))
#endif

enum { MAX_COLUMNS = 16, MAX_MARKS = 60 };

typedef struct {
    int rows, cols, k;
    Bitboard bottom, cells;
    Bitboard even; /* the top row, and every second row below it */
} Shape;

/* A threat is a free cell that would complete a line, whether or not it can be played yet. */
typedef struct {
    Bitboard mine, taken; /* the mover's marks, and both sides' */
    Bitboard my_threats, their_threats;
    int free;
} Position;

INLINE Bitboard mask_if(bool condition) { return 0 - (Bitboard)condition; }

INLINE Shape shape_of(int rows, int cols, int k) {
    Bitboard column = bit(rows) - 1, all = ~(Bitboard)0 >> (64 - cols * (rows + 1));
    Bitboard bottom = all / (bit(rows + 1) - 1), even = 0xAAAAAAAAAAAAAAAAu >> (rows & 1) & column;
    return (Shape){rows, cols, k, bottom, bottom * column, bottom * even};
}

INLINE Bitboard column_cells(Shape shape, int col) {
    return (bit(shape.rows) - 1) << col * (shape.rows + 1);
}

INLINE int column_of(Shape shape, Bitboard move) { return lsb(move) / (shape.rows + 1); }

INLINE Bitboard playable(Shape shape, Bitboard taken) {
    return (taken + shape.bottom) & shape.cells;
}

/* The cells that lie above any of a set's. */
INLINE Bitboard above(Shape shape, Bitboard set) {
    Bitboard stopped = set | (shape.cells + shape.bottom);
    return shape.cells & ~(stopped ^ (stopped - shape.bottom));
}

INLINE Bitboard mirrored(Shape shape, Bitboard set) {
    const int height = shape.rows + 1;
    Bitboard image = 0;
    for (int col = 0; col < shape.cols; col++)
        image |= (set >> col * height & (bit(height) - 1)) << (shape.cols - 1 - col) * height;
    return image;
}

/* The first cell of each line that lies within a set, in the direction of `step`.
 *
 * Here and below, four in a row is written out: compilers vectorise only the innermost loop. */
INLINE Bitboard line_starts(Shape shape, Bitboard set, int step) {
    set &= set >> step;
    if (shape.k == 4)
        return set & set >> 2 * step;
    for (int length = 2; length < shape.k; length++)
        set &= set >> step;
    return set;
}

INLINE bool has_line(Shape shape, Bitboard set) {
    return (line_starts(shape, set, 1) | line_starts(shape, set, shape.rows) |
            line_starts(shape, set, shape.rows + 1) | line_starts(shape, set, shape.rows + 2)) != 0;
}

/* The cells that have k - 1 marks next to them in one direction, on either side or on both. */
INLINE Bitboard winning_cells(Shape shape, Bitboard marks, int step) {
    if (shape.k == 4) {
        Bitboard left = marks << step, right = marks >> step;
        Bitboard two_left = left & left << step, two_right = right & right >> step;
        return (two_left & (right | two_left << step)) | (two_right & (left | two_right >> step));
    }
    Bitboard behind = ~(Bitboard)0, found = behind, ahead[TTT_MAX_SIDE];
    ahead[0] = found;
    for (int i = 1; i < shape.k; i++)
        found = ahead[i] = (ahead[i - 1] & marks) >> step;
    for (int i = 1; i < shape.k; i++) {
        behind = (behind & marks) << step;
        found |= behind & ahead[shape.k - 1 - i];
    }
    return found;
}

INLINE Bitboard threats_of(Shape shape, Bitboard marks, Bitboard taken) {
    Bitboard on_top =
        shape.k == 4 ? marks << 1 & marks << 2 & marks << 3 : winning_cells(shape, marks, 1);
    return (on_top | winning_cells(shape, marks, shape.rows) |
            winning_cells(shape, marks, shape.rows + 1) |
            winning_cells(shape, marks, shape.rows + 2)) &
           (shape.cells ^ taken);
}

/* The moves after which the other side cannot win at once. */
INLINE Bitboard non_losing_moves(Shape shape, Bitboard taken, Bitboard their_threats) {
    Bitboard moves = playable(shape, taken), blocks = moves & their_threats;
    return (blocks ? blocks : moves) & ~(their_threats >> 1) & mask_if(!more_than_one(blocks));
}

/* `threats` are the mover's once the move is made. */
INLINE Position make_move(Position position, Bitboard move, Bitboard threats) {
    return (Position){position.mine ^ position.taken, position.taken | move,
                      position.their_threats & ~move, threats, position.free - 1};
}

INLINE Position play_move(Shape shape, Position position, Bitboard move) {
    return make_move(position, move,
                     threats_of(shape, position.mine | move, position.taken | move));
}

/* Each cell holds 0, 1 or 2, row by row from the top. */
static inline Position position_of(Shape shape, const uint8_t *cells, int mover) {
    Bitboard mine = 0, taken = 0;
    for (int row = shape.rows - 1; row >= 0; row--)
        for (int col = 0; col < shape.cols; col++, cells++) {
            mine |= (Bitboard)(*cells == mover) << (col * (shape.rows + 1) + row);
            taken |= (Bitboard)(*cells != 0) << (col * (shape.rows + 1) + row);
        }
    return (Position){mine, taken, threats_of(shape, mine, taken),
                      threats_of(shape, mine ^ taken, taken), popcount(shape.cells ^ taken)};
}

#endif
