/* Features of a position, for move ordering and evaluation. No proof depends on them. */
#ifndef TTT_CONNECT4_FEATURES_H
#define TTT_CONNECT4_FEATURES_H

#include "connect4/position.h"

/* Only the sizes of these sets are used. A side's parity rows are those that it would get if the
 * board filled up one column at a time: the even rows, for whoever has the last move. */
typedef struct {
    Bitboard threats;        /* not yet playable, nor above an opposing parity threat */
    Bitboard parity_threats; /* not yet playable, and on its parity rows */
    Bitboard lines, twos;    /* its open lines, and those that hold two of its marks */
    Bitboard parity_twos;    /* twos that lack only playable cells or parity rows */
} Features;

/* Vertical lines are too easily blocked to count. On the usual boards, no two other lines share a
 * bit. */
INLINE Bitboard in_one_word(Bitboard falling, Bitboard horizontal, Bitboard rising) {
    return falling | rising | horizontal << 32 | horizontal >> 32;
}

INLINE Bitboard lines_in(Shape shape, Bitboard usable) {
    const int step = shape.rows + 1;
    return in_one_word(line_starts(shape, usable, step - 1), line_starts(shape, usable, step),
                       line_starts(shape, usable, step + 1));
}

/* The starts of the runs of k cells that hold at least two marks. */
INLINE Bitboard with_two(Shape shape, Bitboard marks, int step) {
    Bitboard one = marks | marks >> step, two = marks & marks >> step;
    if (shape.k == 4)
        return two | two >> 2 * step | (one & one >> 2 * step);
    for (int length = 2; length < shape.k; length++) {
        two = two >> step | (marks & one >> step);
        one = one >> step | marks;
    }
    return two;
}

INLINE Bitboard lines_with_two(Shape shape, Bitboard marks, Bitboard usable) {
    const int step = shape.rows + 1;
    return in_one_word(line_starts(shape, usable, step - 1) & with_two(shape, marks, step - 1),
                       line_starts(shape, usable, step) & with_two(shape, marks, step),
                       line_starts(shape, usable, step + 1) & with_two(shape, marks, step + 1));
}

/* The features of the side that has just moved. */
INLINE Features features_of(Shape shape, Position position) {
    Bitboard marks = position.mine ^ position.taken, free = shape.cells ^ position.taken;
    Bitboard next = playable(shape, position.taken), later = position.their_threats & ~next;
    Bitboard parity_rows = shape.even ^ mask_if(position.free & 1);
    return (Features){
        .threats = later & ~above(shape, position.my_threats & ~parity_rows),
        .parity_threats = later & parity_rows,
        .lines = lines_in(shape, marks | free),
        .twos = lines_with_two(shape, marks, marks | free),
        .parity_twos = lines_with_two(shape, marks, marks | next | (free & parity_rows)),
    };
}

#endif
