/* ttt_step for eight games at a time, by arithmetic instead of a table. */
#ifndef TTT_SELFPLAY_AVX2_H
#define TTT_SELFPLAY_AVX2_H

#include "bulk/selfplay.h"

struct ttt_steps {
    int8_t *observations, *masks;
    uint32_t *states;
    float *rewards;
    int8_t *done;
    uint32_t *final_states;
};

/* Steps whole blocks of games, and returns how many games it stepped. It stops before a block with
 * an invalid action, and does nothing on another architecture. The portable loop does the rest. */
size_t ttt_step_avx2(const uint32_t *states, const int64_t *actions, size_t count, bool forfeit,
                     struct ttt_steps out);

#endif
