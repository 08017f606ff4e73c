/* Checks the solver and the engine for gravity against plain minimax: on every position of the
 * small boards, and on endgames under all rules. With the argument "all" it takes larger boards and
 * more endgames. */
#include <string.h>

#include "connect4/claimeven.h"
#include "connect4/solver.h"
#include "engine/gravity.h"
#include "gravity_games.h"

/* A set of positions, with a score for each. A new `generation` empties it. */
static struct Slot {
    uint64_t key;
    int generation, score;
} *slots;
static int slot_bits, generation;

static struct Slot *slot_for(uint64_t key) {
    uint64_t place = key * 0xD6E8FEB86659FD93u >> (64 - slot_bits);
    while (slots[place].generation == generation && slots[place].key != key)
        place = (place + 1) & (bit(slot_bits) - 1);
    return &slots[place];
}

static uint64_t plain_key(const Game *game) {
    uint64_t key = 0;
    for (int col = 0; col < game->cols; col++) {
        uint64_t column = 1;
        for (int cell = col; cell < game->rows * game->cols; cell += game->cols)
            column = game->cells[cell] ? 2 * column + game->cells[cell] - 1 : column;
        key = key << (game->rows + 1) | column;
    }
    return key;
}

static int minimax(const Game *game, void visit(const Game *, int));

static int score_of_move(Game game, int col, void visit(const Game *, int)) {
    int if_won = (free_in(&game) + 1) / 2;
    return drop(&game, col) ? if_won : free_in(&game) ? -minimax(&game, visit) : 0;
}

/* Visits each position once, after those that follow it. */
static int minimax(const Game *game, void visit(const Game *, int)) {
    uint64_t key = plain_key(game);
    if (slot_for(key)->generation == generation)
        return slot_for(key)->score;
    int best = -NO_LIMIT;
    for (int col = 0; col < game->cols; col++) {
        int score = game->cells[col] ? best : score_of_move(*game, col, visit);
        best = score > best ? score : best;
    }
    *slot_for(key) = (struct Slot){key, generation, best};
    visit(game, best);
    return best;
}

static ttt_connect4 *solver;
static long visited, bounded;

/* The claimeven bound is never too high. */
static void check_claimeven(const Game *game, int score) {
    Position position = position_of(solver->shape, game->cells, mover_of(game));
    int bound = claimeven_bound(solver->shape, position);
    CHECK(bound <= -score, game);
    bounded += bound != NO_BOUND;
    visited++;
}

/* The solver finds a move that gets the score, and none that gets more. */
static void check_score(const Game *game, int score) {
    check_claimeven(game, score);
    for (int target = score; target <= score + 1; target++) {
        int moves = target > 0 ? (free_in(game) + 1) / 2 + 1 - target : free_in(game) / 2 + target;
        if (moves < 1)
            continue;
        int move = find_move(solver, game, target > 0, moves);
        CHECK((move >= 0) == (target == score), game);
        CHECK(move < 0 || (!game->cells[move] && score_of_move(*game, move, NULL) == score), game);
    }
}

static int allow_once(void *nodes) {
    int allowed = *(int *)nodes;
    *(int *)nodes = 0;
    return allowed;
}

/* Returns the result for the mover, if the engine proves one, or else 0. */
static int check_engine(const Game *game, int nodes, int *move) {
    const ttt_rules *rules = rules_for(game->rows, game->cols, game->k);
    ttt_gravity_engine *engine = ttt_gravity_engine_new(rules, 1024);
    ttt_search_result found;
    int mover = mover_of(game);
    ttt_gravity_engine_search(engine, game->cells, mover, 1, allow_once, &nodes, &found);
    ttt_gravity_engine_free(engine);

    Game line = *game;
    CHECK(found.moves > 0 && found.plies > 0 && found.line[0] == found.ranking[0], game);
    for (int ply = 0; ply < found.plies; ply++) {
        CHECK(!line.cells[found.line[ply]], game);
        CHECK(!drop(&line, found.line[ply]) || found.plies == 1, game);
    }
    *move = found.ranking[0];
    return (found.score > TTT_ENGINE_PROVED) - (found.score < -TTT_ENGINE_PROVED);
}

static void check_endgame(const Game *game) {
    generation++;
    int score = minimax(game, check_claimeven), value = (score > 0) - (score < 0), move;
    check_score(game, score);
    CHECK(check_engine(game, 1 << 30, &move) == value, game);
    CHECK(value <= 0 || score_of_move(*game, move, NULL) > 0, game);
    int shallow = check_engine(game, 20, &move);
    CHECK(!shallow || shallow == value, game);

    ttt_connect4_progress progress = {0};
    int8_t label, *cells = malloc((size_t)(game->rows * game->cols));
    memcpy(cells, game->cells, (size_t)(game->rows * game->cols));
    while (!ttt_connect4_label(solver, &progress, cells, &label, 1, 5))
        grow_table(solver, game);
    CHECK(label == value, game);
    free(cells);
}

static void check_rules(int rows, int cols, int k, bool all) {
    const Game empty = {rows, cols, k, 0, {0}};
    solver = solver_for(&empty, random_below(2) ? AMPLE_MEMORY : MIN_MEMORY, 1);
    if (rows * cols <= (all && k == 4 ? 20 : 16)) {
        generation++;
        minimax(&empty, check_score);
    }
    for (int i = 0; i < (all ? 16 : 4); i++) {
        Game game = random_game(rows, cols, k, 1 + random_below(all ? 11 : 9));
        solver->has_avx2 &= i < (all ? 8 : 2);
        if (free_in(&game) <= 11)
            check_endgame(&game);
    }
    int move;
    check_engine(&empty, 100, &move);
    start_search(solver, &empty, true, NO_LIMIT);
    ttt_connect4_run(solver, 0, 200);
    ttt_connect4_free(solver);
}

/* Counts the distinct positions at each depth, with the solver's own bitboard and key. */
static void perft(Shape shape, Position position, bool is_won, int depth, long *counts) {
    uint64_t key = key_of(shape, position.mine, position.taken);
    if (slot_for(key)->generation == generation)
        return;
    *slot_for(key) = (struct Slot){key, generation, 0};
    ++*counts;
    Bitboard moves = depth && !is_won ? playable(shape, position.taken) : 0;
    while (moves) {
        Bitboard move = bit(pop_lsb(&moves));
        bool wins = move & position.my_threats;
        perft(shape, play_move(shape, position, move), wins, depth - 1, counts + 1);
    }
}

static void check_published_counts(void) {
    static const long published[] = {1, 7, 49, 238, 1120, 4263, 16422, 54859, 184275};
    const Game standard = {6, 7, 4, 0, {0}}, four_by_four = {4, 4, 4, 0, {0}};
    long counts[9] = {0}, small_counts[17] = {0}, total = 0;
    generation++;
    perft(shape_of(6, 7, 4), (Position){.free = 42}, false, 8, counts);
    CHECK(!memcmp(counts, published, sizeof counts), &standard);
    generation++;
    perft(shape_of(4, 4, 4), (Position){.free = 16}, false, 16, small_counts);
    for (int depth = 0; depth <= 16; depth++)
        total += small_counts[depth];
    CHECK(total == 161029, &four_by_four);
}

/* At every size the table keeps its entries, and tells apart hashes that differ in one bit. */
static void check_growth(size_t memory) {
    enum { COUNT = 100 };
    const Game none = {0};
    TranspositionTable tt;
    CHECK(ttt_connect4_tt_init(&tt, memory), &none);
    for (uint64_t i = 1; i <= COUNT; i++)
        tt_store(&tt.current, canonical_hash(i, i), 0, (int)(i % 30), i);
    for (;;) {
        for (uint64_t i = 1; i <= COUNT; i++) {
            int bound;
            CHECK(tt_probe(&tt.current, canonical_hash(i, i), 0, &bound), &none);
            CHECK(bound == (int)(i % 30), &none);
            for (int place = 0; place < 64; place++)
                CHECK(!tt_probe(&tt.current, canonical_hash(i, i) ^ bit(place), 0, &bound), &none);
        }
        if (tt.current.bucket_count == tt.max_buckets)
            break;
        do {
            CHECK(ttt_connect4_tt_grow(&tt), &none);
            CHECK(16 * (tt.current.bucket_count + tt.old.bucket_count) <= memory, &none);
        } while (tt.old.bucket_count);
    }
    ttt_connect4_tt_destroy(&tt);
}

int main(int count, char **arguments) {
    const bool all = count > 1 && !strcmp(arguments[1], "all");
    slot_bits = all ? 23 : 19;
    slots = calloc((size_t)1 << slot_bits, sizeof *slots);
    check_published_counts();
    for (size_t memory = 1; memory < 8 << 20; memory = 3 * memory + 12345)
        check_growth(memory);

    int checked = 0;
    for (int rows = 3; rows <= 20; rows++)
        for (int cols = 3; cols * (rows + 1) <= 64; cols++)
            for (int k = 3; k <= rows || k <= cols; k++, checked++)
                check_rules(rows, cols, k, all);
    printf("%d rules with gravity agree with minimax; claimeven bounds %ld of %ld positions\n",
           checked, bounded, visited);
    free(slots);
    return !bounded;
}
