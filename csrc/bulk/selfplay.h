/* Steps arrays of 3x3 games for reinforcement learning.
 *
 * `state_table` is a table of TTT_STATES entries, indexed by state, for games that X began:
 *
 *     bit   31..16      11          10            9           8..0
 *           its index   reachable   someone won   O to move   the legal moves
 *
 * `observation_table` has 27 bytes for each index: the observation, then the mask, as
 * mnk/stepping.c made them.
 *
 * A function returns false if a state is unreachable or an action illegal, and its output is then
 * meaningless. Inputs and outputs must not overlap.
 */
#ifndef TTT_SELFPLAY_H
#define TTT_SELFPLAY_H

/* cffi reads this header. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

bool ttt_play(const uint32_t *state_table, const uint32_t *states, const int64_t *actions,
              size_t count, uint32_t *next);

bool ttt_observe(const uint32_t *state_table, const int8_t *observation_table,
                 const uint32_t *states, size_t count, int8_t *observations, int8_t *masks);

/* As ttt_grids_step in mnk/stepping.h. Pass `avx2` only if ttt_cpu_has_avx2(). */
bool ttt_step(const uint32_t *state_table, const int8_t *observation_table, bool avx2, bool forfeit,
              size_t count, const uint32_t *states, const int64_t *actions, int8_t *observations,
              int8_t *masks, uint32_t *next, float *rewards, int8_t *done, uint32_t *final_states);

#endif
