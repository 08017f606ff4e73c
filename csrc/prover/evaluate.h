/* The evaluation of an unsolved position. It only steers the search: no result depends on it. */
#ifndef TTT_PROVER_EVALUATE_H
#define TTT_PROVER_EVALUATE_H

#include "prover/pairing.h"

typedef struct {
    float odds;                /* that the attacker wins: above 0, and 1 if even */
    uint8_t scores[MAX_CELLS]; /* of the moves: the higher, the likelier to succeed */
} Evaluation;

/* `lines` holds both sides' lines, and `defence` is the output of a failed ttt_find_defence. */
void ttt_prover_evaluate(const Lines lines[2], int mover, Bitboard moves, const Defence *defence,
                         Evaluation *evaluation);

#endif
