/* Checks, observes and steps arrays of games of any size (see grid.h), in which X moved first.
 *
 * A function returns false if a state or an action is invalid, and its output is then meaningless.
 * Inputs and outputs must not overlap.
 */
#ifndef TTT_STEPPING_H
#define TTT_STEPPING_H

/* cffi reads this header. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "mnk/rules.h"

/* The checkwin code of each arrangement. With `strict`, play must be able to reach it. */
bool ttt_grids_checkwin(const ttt_rules *rules, bool strict, const int8_t *states, size_t count,
                        int8_t *results);

bool ttt_grids_play(const ttt_rules *rules, const int8_t *states, const int64_t *actions,
                    size_t count, int8_t *next);

/* An observation has two bytes for each cell: the mover's mark and the other player's. A mask has
 * one byte for each move. */
bool ttt_grids_observe(const ttt_rules *rules, const int8_t *states, size_t count,
                       int8_t *observations, int8_t *masks);

/* Plays and scores a move in each game, and restarts those that end: the first three outputs then
 * show the empty board. The states must be reachable and unfinished. With `forfeit`, a move on a
 * taken cell or a full column loses the game instead of failing. Pass `avx2` only if
 * ttt_cpu_has_avx2(). */
bool ttt_grids_step(const ttt_rules *rules, bool avx2, bool forfeit, size_t count,
                    const int8_t *states, const int64_t *actions, int8_t *observations,
                    int8_t *masks, int8_t *next, float *rewards, int8_t *done,
                    int8_t *final_states);

#endif
