/* The 3x3 core and its kernels from plain C, for the sanitizers and for other architectures.
 * Every array is allocated at its exact size, so that a stray byte is caught. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bulk/batch.h"
#include "bulk/cpu.h"
#include "bulk/perfect.h"
#include "bulk/playout.h"
#include "bulk/selfplay_avx2.h"
#include "mnk/random.h"
#include "mnk/stepping.h"
#include "rules_for.h"
#include "ttt.h"

#define CHECK(condition)                                                                           \
    ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(1)))

static int8_t scores[TTT_STATES], moves[TTT_STATES];
static int32_t lines[TTT_STATES];
static uint32_t state_table[TTT_STATES];
static int8_t observation_table[5478 * 3 * TTT_CELLS];
static uint32_t arrangements[19683];

static uint32_t random_below(uint32_t limit) {
    static uint64_t place;
    return (uint32_t)(ttt_random_at(1, place++) % limit);
}

static int count_marks(uint32_t state, int player) {
    int count = 0;
    for (int cell = 0; cell < TTT_CELLS; cell++)
        count += GETPLAYER(state, cell) == player;
    return count;
}

static int mover(uint32_t state) {
    return count_marks(state, PLAYER_NONE) % 2 ? PLAYER_X : PLAYER_O;
}

static void check_macros(void) {
    uint32_t states[2] = {0, 0};
    int i = 0;

    SETPLAYER(states[i + 1], i + 3, i ? PLAYER_X : PLAYER_O);
    CHECK(states[1] == 2u << 6 && GETPLAYER(states[0] | states[1], i | 3) + 1 == 3);
    SETPLAYER(states[0], i++, PLAYER_X);
    CHECK(i == 1 && states[0] == 1 && 2 * OTHERPLAYER(i & 3) == 4);
    SETPLAYER(states[0], INT_MIN, INT_MAX);
    CHECK(GETPLAYER(UINT32_MAX, INT_MAX) == 3 && ttt_ai_move(UINT32_MAX, INT_MIN) == 4);
}

static void check_known_game(void) {
    const int played[] = {7, 2, 3, 8, 6}, answered[] = {4, 1, 0, 5};
    uint32_t state = 0;

    for (int turn = 0; turn < 4; turn++) {
        SETPLAYER(state, played[turn], PLAYER_X);
        CHECK(ttt_ai_move(state, PLAYER_O) == answered[turn]);
        SETPLAYER(state, answered[turn], PLAYER_O);
    }
    SETPLAYER(state, played[4], PLAYER_X);
    CHECK(state == 88666 && checkwin(state) == PLAYER_X && checkwin_player(state, PLAYER_X) == 448);
}

static void fill_tables(void) {
    int valid = 0, reachable = 0;

    ttt_perfect_scores(scores);
    for (uint32_t state = 0; state < TTT_STATES; state++) {
        bool is_valid = !count_marks(state, 3);
        int result = checkwin(state), move = ttt_ai_move(state, PLAYER_O);

        moves[state] = (int8_t)(is_valid ? move : TTT_REFUSED);
        lines[state] = is_valid ? checkwin_player(state, PLAYER_X) : TTT_REFUSED;
        if (is_valid)
            arrangements[valid++] = state;
        if (scores[state] == TTT_REFUSED)
            continue;
        int fact = 1 << 11 | (result && result != DRAW) << 10 | (mover(state) == PLAYER_O) << 9;
        for (int cell = 0; cell < TTT_CELLS; cell++)
            fact |= (!result && !GETPLAYER(state, cell)) << cell;
        state_table[state] = (uint32_t)(reachable << 16 | fact);
        int8_t cells[TTT_CELLS], *view = observation_table + 3 * TTT_CELLS * reachable;
        CHECK(ttt_batch_unpack(&state, 1, cells));
        CHECK(ttt_grids_observe(rules_for(3, 3, 3), cells, 1, view, view + 2 * TTT_CELLS));
        reachable++;
    }
    CHECK(valid == 19683 && reachable == 5478 && scores[0] == 0 && scores[9] == 3);
}

static void check_every_pattern(bool avx2) {
    uint32_t states[32] = {0};
    int8_t results[32];

    for (uint32_t state = 0; state < TTT_STATES + 32; state++) {
        uint32_t lane = state % 31;

        states[lane] = state < TTT_STATES ? state : TTT_STATES << state % 14;
        bool accepted = ttt_batch_checkwin(states, 32, results, avx2);
        CHECK(accepted == (state < TTT_STATES && !count_marks(state, 3)));
        CHECK(!accepted || results[lane] == checkwin(state));
        states[lane] = 0;
    }
}

static void check_arrays(size_t count, bool avx2) {
    uint32_t *states = calloc(count, 4), *packed = malloc(4 * count);
    int8_t *results = malloc(count), *answers = malloc(count), *cells = malloc(9 * count);
    int32_t *masks = malloc(4 * count);

    for (size_t i = 0; i < count; i++)
        states[i] = arrangements[random_below(19683)];
    CHECK(ttt_batch_checkwin(states, count, results, avx2));
    CHECK(ttt_batch_lookup8(moves, states, count, answers));
    CHECK(ttt_batch_lookup32(lines, states, count, masks));
    CHECK(ttt_batch_unpack(states, count, cells) && ttt_batch_pack(cells, count, packed));
    for (size_t i = 0; i < count; i++) {
        CHECK(results[i] == checkwin(states[i]) && answers[i] == moves[states[i]]);
        CHECK(masks[i] == lines[states[i]] && packed[i] == states[i]);
    }
    states[random_below((uint32_t)count)] = count % 3 ? UINT32_MAX : 3;
    CHECK(!ttt_batch_checkwin(states, count, results, avx2));
    CHECK(!ttt_batch_lookup8(moves, states, count, answers));
    CHECK(!ttt_batch_lookup32(lines, states, count, masks));
    CHECK(!ttt_batch_unpack(states, count, cells));
    free(states), free(packed), free(results), free(answers), free(cells), free(masks);
}

static void check_step(uint32_t before, int action, struct ttt_steps out, size_t i) {
    bool legal = !GETPLAYER(before, action);
    uint32_t after = legal ? ttt_with_player(before, action, mover(before)) : before;
    bool done = !legal || checkwin(after);
    uint32_t next = done ? 0 : after;

    CHECK(out.final_states[i] == after && out.done[i] == done && out.states[i] == next);
    CHECK((int)out.rewards[i] == (legal ? checkwin(after) == mover(before) : -1));
    for (size_t cell = 0; cell < TTT_CELLS; cell++) {
        int mark = GETPLAYER(next, (int)cell);
        const int8_t *seen = out.observations + 18 * i + 2 * cell;

        CHECK(out.masks[9 * i + cell] == !mark && seen[0] == (mark == mover(next)));
        CHECK(seen[1] == (mark == OTHERPLAYER(mover(next))));
    }
}

static bool step(const uint32_t *states, const int64_t *actions, size_t count, struct ttt_steps out,
                 bool avx2) {
    return ttt_step(state_table, observation_table, avx2, true, count, states, actions,
                    out.observations, out.masks, out.states, out.rewards, out.done,
                    out.final_states);
}

static void check_stepping(size_t count, bool avx2) {
    uint32_t *states = calloc(count, 4);
    int64_t *actions = calloc(count, 8);
    struct ttt_steps out = {malloc(18 * count), malloc(9 * count), malloc(4 * count),
                            malloc(4 * count),  malloc(count),     malloc(4 * count)};

    for (int round = 0; round < 40; round++) {
        for (size_t i = 0; i < count; i++)
            do
                actions[i] = random_below(TTT_CELLS);
            while (GETPLAYER(states[i], (int)actions[i]) && random_below(30));
        CHECK(step(states, actions, count, out, avx2));
        for (size_t i = 0; i < count; i++)
            check_step(states[i], (int)actions[i], out, i);
        memcpy(states, out.states, 4 * count);
    }
    actions[random_below((uint32_t)count)] = INT64_MIN;
    CHECK(!step(states, actions, count, out, avx2));
    CHECK(!ttt_play(state_table, states, actions, count, out.states));
    free(states), free(actions), free(out.observations), free(out.masks), free(out.states);
    free(out.rewards), free(out.done), free(out.final_states);
}

/* One position, in which cell 4 wins for X a quarter of the time and cell 5 draws otherwise. */
static void check_playouts(void) {
    enum { GAMES = 4001 };
    const uint32_t slots[] = {0, 0x0F1, 0x0F1, 0,        0x1F1, 0x1F1, 0, 0x2F1, 0x2F1,
                              0, 0x3F1, 0x3F1, 1u << 31, 0x141, 0x351, 0, 0x351, 0x351};
    uint64_t tally[4] = {0}, again[4] = {0}, recorded[4] = {0};
    int8_t *played = malloc(9 * GAMES), *results = malloc(GAMES);

    ttt_play_policy_games(slots, 0x402, 7, 0, 1000, tally, NULL, NULL);
    ttt_play_policy_games(slots, 0x402, 7, 1000, GAMES - 1000, tally, NULL, NULL);
    ttt_play_policy_games(slots, 0x402, 7, 0, GAMES, again, played, results);
    for (int game = 0; game < GAMES; game++) {
        recorded[results[game]]++;
        CHECK(played[9 * game] == (results[game] == DRAW ? 5 : 4) && played[9 * game + 1] == -1);
    }
    CHECK(!memcmp(tally, recorded, sizeof tally) && tally[PLAYER_X] > 900 &&
          tally[PLAYER_X] < 1100);
    free(played), free(results);
}

int main(void) {
    check_macros();
    check_known_game();
    fill_tables();
    check_playouts();
    for (int avx2 = 0; avx2 <= ttt_cpu_has_avx2(); avx2++) {
        check_every_pattern(avx2);
        for (size_t count = 1; count < 100; count++) {
            check_arrays(count, avx2);
            check_stepping(count, avx2);
        }
    }
    puts("the core and its kernels agree");
    return 0;
}
