/* Move ordering. It affects only the speed of the search. */
#ifndef TTT_CONNECT4_MOVE_ORDER_H
#define TTT_CONNECT4_MOVE_ORDER_H

#include <stdlib.h>

#include "connect4/features.h"

/* The mover's features after the move in each column. They are computed for all columns at once,
 * but counted one by one, because AVX2 cannot count bits. */
typedef struct {
    Bitboard threats[MAX_COLUMNS], parity_threats[MAX_COLUMNS], lines[MAX_COLUMNS];
    Bitboard twos[MAX_COLUMNS], parity_twos[MAX_COLUMNS], their_lines[MAX_COLUMNS];
    int64_t tactics[MAX_COLUMNS];
} MoveFeatures;

/* The weights here and below were tuned for the fewest nodes on random openings of 6x7. */
INLINE void find_move_features(Shape shape, Position position, Bitboard move, Bitboard threats,
                               int col, MoveFeatures *features) {
    Position next = make_move(position, move, threats);
    Features mine = features_of(shape, next);
    features->threats[col] = mine.threats;
    features->parity_threats[col] = mine.parity_threats;
    features->lines[col] = mine.lines;
    features->twos[col] = mine.twos;
    features->parity_twos[col] = mine.parity_twos;
    features->their_lines[col] = lines_in(shape, shape.cells ^ position.mine ^ move);

    Bitboard forces_a_reply = threats & playable(shape, next.taken);
    Bitboard shuts_the_column = threats & move << 2;
    Bitboard wastes_a_threat = position.my_threats & move << 1;
    features->tactics[col] =
        (forces_a_reply ? 48 : 0) + (shuts_the_column ? 22 : 0) - (wastes_a_threat ? 52 : 0);
}

INLINE int move_score(Shape shape, const MoveFeatures *features, int col) {
    return (int)features->tactics[col] + 23 * popcount(features->threats[col]) +
           15 * popcount(features->parity_threats[col]) + 5 * popcount(features->lines[col]) +
           7 * popcount(features->twos[col]) + 4 * popcount(features->parity_twos[col]) -
           5 * popcount(features->their_lines[col]) - abs(2 * col + 1 - shape.cols);
}

#endif
