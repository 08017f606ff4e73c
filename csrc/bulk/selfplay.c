#include "bulk/selfplay.h"

#include <string.h>

#include "bulk/selfplay_avx2.h"
#include "ttt.h"

enum { LEGAL_MOVES = 0x1FF, O_TO_MOVE = 9, WON = 10, REACHABLE = 11, INDEX = 16 };

static inline uint32_t bit(uint32_t bits, uint32_t place) { return bits >> place & 1; }

static inline uint32_t mover(uint32_t entry) { return PLAYER_X + bit(entry, O_TO_MOVE); }

bool ttt_play(const uint32_t *state_table, const uint32_t *states, const int64_t *actions,
              size_t count, uint32_t *next) {
    for (size_t i = 0; i < count; i++) {
        uint32_t state = states[i];
        uint64_t action = (uint64_t)actions[i];

        if (state >= TTT_STATES || action >= TTT_CELLS ||
            !bit(state_table[state], (uint32_t)action))
            return false;
        next[i] = state | mover(state_table[state]) << 2 * action;
    }
    return true;
}

bool ttt_observe(const uint32_t *state_table, const int8_t *observation_table,
                 const uint32_t *states, size_t count, int8_t *observations, int8_t *masks) {
    for (size_t i = 0; i < count; i++, observations += 2 * TTT_CELLS, masks += TTT_CELLS) {
        uint32_t state = states[i];

        if (state >= TTT_STATES || !bit(state_table[state], REACHABLE))
            return false;
        const int8_t *view = observation_table + 3 * TTT_CELLS * (state_table[state] >> INDEX);

        memcpy(observations, view, 2 * TTT_CELLS);
        memcpy(masks, view + 2 * TTT_CELLS, TTT_CELLS);
    }
    return true;
}

bool ttt_step(const uint32_t *state_table, const int8_t *observation_table, bool avx2, bool forfeit,
              size_t count, const uint32_t *states, const int64_t *actions, int8_t *observations,
              int8_t *masks, uint32_t *next, float *rewards, int8_t *done, uint32_t *final_states) {
    const struct ttt_steps out = {observations, masks, next, rewards, done, final_states};
    size_t start = avx2 ? ttt_step_avx2(states, actions, count, forfeit, out) : 0;

    for (size_t i = start; i < count; i++) {
        uint32_t state = states[i], entry = state_table[state];
        uint64_t action = (uint64_t)actions[i];

        if (action >= TTT_CELLS)
            return false;
        uint32_t legal = bit(entry, (uint32_t)action);
        if (!(legal | forfeit))
            return false;

        /* Games end at random, so arithmetic is much faster here than branches would be. */
        uint32_t after = state | (legal * mover(entry)) << 2 * action;
        uint32_t outcome = state_table[after];
        uint32_t continues = legal & ((outcome & LEGAL_MOVES) != 0);

        out.final_states[i] = after;
        out.states[i] = after * continues;
        out.rewards[i] = (float)((int)(bit(outcome, WON) + legal) - 1);
        out.done[i] = (int8_t)!continues;
    }
    return ttt_observe(state_table, observation_table, out.states + start, count - start,
                       out.observations + 2 * TTT_CELLS * start, out.masks + TTT_CELLS * start);
}
