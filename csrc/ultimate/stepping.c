/* Observes and steps arrays of games. A state is the 81 cells, and then the board's extra. */
#include <string.h>

#include "ultimate/position.h"
#include "ultimate/ultimate.h"

enum { STATE_BYTES = GRID_CELLS + 1 };

static Position position_of(const int8_t *state, bool most_boards) {
    int marks = 0;

    for (int cell = 0; cell < GRID_CELLS; cell++)
        marks += state[cell] != 0;
    return ttt_ultimate_position(state, 1 + marks % 2, state[GRID_CELLS], most_boards);
}

static void observe(const Position *position, const int8_t *restrict state,
                    int8_t *restrict observation, int8_t *restrict mask) {
    int8_t own = (int8_t)(1 + position->side), other = (int8_t)(3 - own);
    int16_t moves[GRID_CELLS];

    for (int cell = 0; cell < GRID_CELLS; cell++) {
        observation[2 * cell] = state[cell] == own;
        observation[2 * cell + 1] = state[cell] == other;
    }
    memset(mask, 0, GRID_CELLS);
    for (int i = result_of(position) == IN_PLAY ? list_cells(position, moves) : 0; i--;)
        mask[moves[i]] = 1;
}

void ttt_ultimate_observe(bool most_boards, size_t count, const int8_t *states,
                          int8_t *observations, int8_t *masks) {
    for (size_t game = 0; game < count; game++) {
        const int8_t *state = states + game * STATE_BYTES;
        Position position = position_of(state, most_boards);

        observe(&position, state, observations + game * 2 * GRID_CELLS, masks + game * GRID_CELLS);
    }
}

bool ttt_ultimate_step(bool most_boards, bool forfeit, size_t count, const int8_t *states,
                       const int64_t *actions, int8_t *observations, int8_t *masks, int8_t *next,
                       float *rewards, int8_t *done, int8_t *final_states) {
    for (size_t game = 0; game < count; game++) {
        int8_t *after = final_states + game * STATE_BYTES, *following = next + game * STATE_BYTES;
        int64_t cell = actions[game];
        Position position;
        Result result;
        int move, mover;

        if (cell < 0 || cell >= GRID_CELLS)
            return false;
        memcpy(after, states + game * STATE_BYTES, STATE_BYTES);
        position = position_of(after, most_boards);
        move = move_of_cell((int)cell), mover = 1 + position.side;
        if (!after[cell] && has(playable_boards(&position), move >> 4)) {
            result = play_move(&position, move);
            after[cell] = (int8_t)mover;
            after[GRID_CELLS] = (int8_t)(position.next == ANY_BOARD ? 0 : position.next + 1);
        } else if (forfeit) {
            result = mover == X_WON ? O_WON : X_WON;
        } else {
            return false;
        }

        rewards[game] = result == IN_PLAY || result == DRAWN ? 0.f
                        : (int)result == mover               ? 1.f
                                                             : -1.f;
        done[game] = result != IN_PLAY;
        if (done[game]) {
            memset(following, 0, STATE_BYTES);
            position = (Position){.next = ANY_BOARD};
        } else {
            memcpy(following, after, STATE_BYTES);
        }
        observe(&position, following, observations + game * 2 * GRID_CELLS,
                masks + game * GRID_CELLS);
    }
    return true;
}
