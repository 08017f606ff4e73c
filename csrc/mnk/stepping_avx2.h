/* ttt_grids_step for 32 cells at a time. */
#ifndef TTT_STEPPING_AVX2_H
#define TTT_STEPPING_AVX2_H

#include "mnk/stepping.h"

/* The arguments of ttt_grids_step. */
typedef struct {
    bool forfeit;
    const int8_t *states;
    const int64_t *actions;
    int8_t *observations, *masks, *next;
    float *rewards;
    int8_t *done, *final_states;
} StepArrays;

/* The AVX2 code reads past both ends of a board, and writes past its end. So it needs this many
 * games before its first game, and as many after its last. Those after it must be stepped later. */
static inline size_t margin_games(const ttt_rules *rules) {
    return (size_t)(1 + (rules->k * (rules->cols + 1) + 64) / rules->size + 32 / rules->move_count);
}

/* Steps the games from `first` up to `end`, and returns the index at which it stopped. It stops
 * early at an invalid action, and at once on another architecture. The portable loop does the
 * rest. */
size_t ttt_grids_step_avx2(const ttt_rules *rules, StepArrays steps, size_t first, size_t end);

#endif
