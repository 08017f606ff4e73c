/* Calls every entry point under rules of every size and variant, on three boards: an empty one, a
 * crowded one, and one that is a move from the end. Buffers have their exact length, so that
 * sanitizers see overruns. With the argument "all" it takes all rules, and otherwise a seeded
 * sample that includes the extremes. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bulk/cpu.h"
#include "certifier/certify.h"
#include "engine/engine.h"
#include "mnk/games.h"
#include "mnk/grid.h"
#include "mnk/stepping_avx2.h"
#include "prover/prove.h"

static ttt_rules rules;

#define CHECK(claim) ((claim) ? (void)0 : fail(#claim))

static void fail(const char *claim) {
    printf("not true that %s: %d,%d,%d%s%s\n", claim, rules.rows, rules.cols, rules.k,
           rules.gravity ? " gravity" : "", rules.exactly ? " exactly" : "");
    exit(1);
}

static int random_below(int bound) { return rand() / 8 % bound; }

static int8_t *copy_of(const int8_t *cells) {
    return memcpy(malloc((size_t)rules.size), cells, (size_t)rules.size);
}

/* Whole games, single moves and steps agree on how a game ends. */
static void check_game(const int8_t *start, int marks, struct ttt_skill skill) {
    const size_t size = (size_t)rules.size, left = size - (size_t)marks;
    const struct ttt_skill skills[2] = {skill, skill};
    int8_t *cells = copy_of(start), *next = malloc(size), *last = malloc(size);
    int8_t *observation = malloc(2 * size), *mask = malloc((size_t)rules.move_count);
    int8_t result, code, done = 0;
    int16_t *moves = malloc(2 * left);
    uint64_t tally[4] = {0}, key = size;
    int64_t action;
    float reward = 0;

    ttt_choose_moves(&rules, &skill, cells, &key, 1, &action);
    CHECK(ttt_grids_play(&rules, cells, &action, 1, next));
    ttt_play_games(&rules, cells, PLAYER_X + marks % 2, skills, key, 0, 1, tally, moves, &result);
    size_t ply = 0;
    for (; !done; ply++) {
        action = moves[ply];
        CHECK(ttt_grids_step(&rules, false, false, 1, cells, &action, observation, mask, next,
                             &reward, &done, last));
        memcpy(cells, next, size);
    }
    CHECK(tally[result] == 1 && (ply == left || moves[ply] == -1));
    CHECK((reward > 0) == (result != DRAW));
    CHECK(ttt_grids_checkwin(&rules, true, last, 1, &code) && code == result);
    CHECK(ttt_grids_observe(&rules, last, 1, observation, mask));
    CHECK(!memchr(mask, 1, (size_t)rules.move_count));
    last[size - 1] = -1;
    CHECK(!ttt_grids_checkwin(&rules, false, last, 1, &code));
    free(cells), free(next), free(last), free(observation), free(mask), free(moves);
}

/* Many games at once, with some illegal moves, give the same bytes with AVX2 as without. */
static void check_steps(const int8_t *start) {
    const size_t size = (size_t)rules.size, width = (size_t)rules.move_count;
    const size_t count = 2 * margin_games(&rules) + 3;
    const size_t lengths[] = {2 * size, width, size, sizeof(float), 1, size};
    enum { ARRAYS = 6, NEXT = 2 };
    int8_t *states = malloc(count * size);
    int64_t *actions = malloc(count * sizeof *actions);
    void *out[2][ARRAYS];
    for (size_t i = 0; i < count; i++)
        memcpy(states + i * size, start, size);
    for (int i = 0; i < 2 * ARRAYS; i++)
        out[i % 2][i / 2] = malloc(count * lengths[i / 2]);

    for (int step = 0; step < 4; step++) {
        for (size_t i = 0; i < count; i++) {
            const int8_t *cells = states + i * size;
            actions[i] = random_below(rules.move_count);
            for (bool is_careful = random_below(4); is_careful && cells[actions[i]];)
                actions[i] = (actions[i] + 1) % rules.move_count;
        }
        for (int fast = 0; fast < 2; fast++) {
            void **to = out[fast];
            CHECK(ttt_grids_step(&rules, fast && ttt_cpu_has_avx2(), true, count, states, actions,
                                 to[0], to[1], to[2], to[3], to[4], to[5]));
        }
        for (int i = 0; i < ARRAYS; i++)
            CHECK(!memcmp(out[0][i], out[1][i], count * lengths[i]));
        memcpy(states, out[0][NEXT], count * size);
    }
    for (int i = 0; i < 2 * ARRAYS; i++)
        free(out[i % 2][i / 2]);
    free(states), free(actions);
}

static int allow_once(void *nodes) {
    int allowed = *(int *)nodes;
    *(int *)nodes = 0;
    return allowed;
}

/* Returns the result for the mover, if the engine proves one, or else 0. */
static int check_engine(ttt_engine *engine, const int8_t *cells, int mover) {
    uint16_t *patterns = malloc(4 * (size_t)rules.size);
    uint8_t threats[2];
    ttt_search_result found;
    int nodes = 150;

    ttt_engine_patterns(engine, (const uint8_t *)cells, mover, patterns, threats);
    ttt_engine_search(engine, (const uint8_t *)cells, mover, 1, allow_once, &nodes, &found);
    CHECK(found.moves > 0 && found.moves <= rules.size);
    for (int rank = 0; rank < found.moves; rank++)
        CHECK(found.ranking[rank] >= 0 && !cells[found.ranking[rank]]);
    free(patterns);
    int value = (found.score > TTT_ENGINE_PROVED) - (found.score < -TTT_ENGINE_PROVED);

    int free_cells = 0;
    for (int cell = 0; cell < rules.size; cell++)
        free_cells += !cells[cell];
    if (free_cells <= TTT_ENGINE_MAX_FREE) {
        nodes = 150;
        ttt_engine_solve(engine, (const uint8_t *)cells, mover, 1, allow_once, &nodes, &found);
        CHECK(!found.moves || !cells[found.ranking[0]]);
        CHECK(!found.moves || !value || found.score == value * TTT_ENGINE_WIN);
    }
    return value;
}

static void check_certifier(ttt_prover *prover, bool is_win, uint64_t mine, uint64_t theirs,
                            bool player_to_move) {
    ttt_certifier *certifier = ttt_certifier_new(prover, is_win, 0);
    ttt_certifier_start(certifier, mine, theirs, player_to_move);
    ttt_certifier_status status = ttt_certifier_run(certifier, 2000);
    CHECK(status != TTT_CONTRADICTED);
    CHECK(status != TTT_CERTIFIED || ttt_certifier_count(certifier) > 0);
    ttt_certifier_free(certifier);
}

static void check_prover(const int8_t *cells, int mover, int by_the_engine) {
    ttt_prover *prover = ttt_prover_new(&rules, 1 << 16, 1);
    uint64_t marks[3] = {0};
    for (int cell = 0; cell < rules.size; cell++)
        marks[cells[cell]] |= (uint64_t)1 << cell;

    for (int attacking = 0; attacking < 2; attacking++) {
        ttt_prover_start(prover, marks[mover], marks[OTHERPLAYER(mover)], attacking, 64);
        if (ttt_prover_run(prover, 0, 2000) == TTT_PROVED) {
            int move = ttt_prover_move(prover);
            CHECK(move < 0 || !cells[move]);
            CHECK(!by_the_engine || (move >= 0) == (by_the_engine > 0));
            (void)ttt_prover_zone(prover);
            int player = move >= 0 ? mover : OTHERPLAYER(mover);
            check_certifier(prover, attacking == (move >= 0), marks[player],
                            marks[OTHERPLAYER(player)], move >= 0);
        }
    }
    CHECK(ttt_prover_nodes(prover) > 0);
    ttt_prover_progress progress = {0};
    int8_t value;
    if (ttt_prover_label(prover, &progress, cells, &value, 1, 2000) == TTT_PROVED)
        CHECK(!by_the_engine || value == by_the_engine);
    ttt_prover_free(prover);
}

static void check_position(ttt_engine *engine, const int8_t *padded, int marks) {
    int8_t *cells = copy_of(padded);
    int mover = PLAYER_X + marks % 2;
    check_game(cells, marks, (struct ttt_skill){0, 0, 0});
    check_game(cells, marks, (struct ttt_skill){0.5, 0.5, 6});
    check_steps(cells);
    int value = engine ? check_engine(engine, cells, mover) : 0;
    if (rules.size <= 64 && !rules.gravity && !rules.exactly)
        check_prover(cells, mover, value);
    free(cells);
}

/* Marks a cell that does not end the game, if there is one, and returns it. */
static int play_on(int8_t *cells, int marks) {
    int mover = PLAYER_X + marks % 2, first = random_below(rules.move_count);
    for (int i = 0; i < rules.move_count && marks + 1 < rules.size; i++) {
        int move = (first + i) % rules.move_count, cell = cell_of(&rules, cells, move);
        if (!cells[move] && !completes_line(&rules, cells, cell, mover)) {
            cells[cell] = (int8_t)mover;
            return cell;
        }
    }
    return -1;
}

static void check_rules(void) {
    int8_t padded[TTT_MAX_CELLS + 2 * GRID_MARGIN] = {0}, *cells = padded + GRID_MARGIN;
    int played[TTT_MAX_CELLS], marks = 0;
    ttt_rules_init(&rules);
    ttt_engine *engine = rules.gravity ? NULL : ttt_engine_new(&rules, 1024);

    while ((played[marks] = play_on(cells, marks)) >= 0)
        marks++;
    for (int left = marks, i = 0; i < 3; left = ++i == 1 ? 2 * marks / 3 : 0) {
        while (marks > left)
            cells[played[--marks]] = 0;
        check_position(engine, cells, marks);
    }
    if (engine)
        ttt_engine_free(engine);
}

static bool exists(int rows, int cols, int k, bool gravity) {
    return rows >= 3 && cols >= 3 && k >= 3 && rows <= TTT_MAX_SIDE && cols <= TTT_MAX_SIDE &&
           (k <= rows || k <= cols) && (!gravity || cols * (rows + 1) <= 64);
}

/* Whether each dimension is as low or as high as the others let it be. */
static bool is_extreme(int rows, int cols, int k, bool gravity) {
    return (rows == 3 || !exists(rows + 1, cols, k, gravity)) &&
           (cols == 3 || !exists(rows, cols + 1, k, gravity)) &&
           (k == 3 || !exists(rows, cols, k + 1, gravity));
}

int main(int count, char **arguments) {
    const bool all = count > 1 && !strcmp(arguments[1], "all");
    int checked = 0;
    for (int variant = 0; variant < 3; variant++)
        for (int rows = 3; rows <= TTT_MAX_SIDE; rows++)
            for (int cols = 3; cols <= TTT_MAX_SIDE; cols++)
                for (int k = 3; exists(rows, cols, k, variant == 1); k++) {
                    int rarity = rows * cols <= 64 ? 8 : 100;
                    if (!all && !is_extreme(rows, cols, k, variant == 1) && random_below(rarity))
                        continue;
                    rules = (ttt_rules){.rows = rows, .cols = cols, .k = k};
                    rules.gravity = variant == 1, rules.exactly = variant == 2;
                    check_rules();
                    checked++;
                }
    printf("%d rules pass through every entry point\n", checked);
    return 0;
}
