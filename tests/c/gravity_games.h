/* Games with gravity on a plain grid, which knows nothing of the solver's bitboard. */
#ifndef TESTS_GRAVITY_GAMES_H
#define TESTS_GRAVITY_GAMES_H

#include <stdio.h>
#include <stdlib.h>

#include "connect4/connect4.h"
#include "rules_for.h"

enum { NO_LIMIT = 64, MIN_MEMORY = 0, AMPLE_MEMORY = 4 << 20 };

typedef struct {
    int rows, cols, k, marks;
    uint8_t cells[64];
} Game;

#define CHECK(claim, game) ((claim) ? (void)0 : fail(#claim, game))

static inline void fail(const char *claim, const Game *game) {
    printf("not true that %s: %d,%d,%d ", claim, game->rows, game->cols, game->k);
    for (int cell = 0; cell < game->rows * game->cols; cell++)
        putchar(".XO"[game->cells[cell]]);
    putchar('\n');
    exit(1);
}

static inline int random_below(int bound) { return rand() / 8 % bound; }
static inline int mover_of(const Game *game) { return 1 + game->marks % 2; }
static inline int free_in(const Game *game) { return game->rows * game->cols - game->marks; }

static inline bool is_movers(const Game *game, int row, int col) {
    return row >= 0 && row < game->rows && col >= 0 && col < game->cols &&
           game->cells[row * game->cols + col] == mover_of(game);
}

/* Plays in a column that has room, and returns whether that wins. */
static inline bool drop(Game *game, int col) {
    int row = game->rows - 1;
    while (game->cells[row * game->cols + col])
        row--;
    bool wins = false;
    for (int direction = 0; direction < 4; direction++) {
        int down = direction > 0, right = direction ? direction - 2 : 1, run = 1;
        for (int way = -1; way <= 1; way += 2)
            for (int i = way; is_movers(game, row + i * down, col + i * right); i += way)
                run++;
        wins |= run >= game->k;
    }
    game->cells[row * game->cols + col] = (uint8_t)mover_of(game);
    game->marks++;
    return wins;
}

/* An unfinished game with so many free cells or, if random moves cannot get there, with more. */
static inline Game random_game(int rows, int cols, int k, int free_cells) {
    Game game = {rows, cols, k, 0, {0}};
    for (int tries = 0; tries < 500 && free_in(&game) > free_cells; tries++) {
        Game next = game;
        int col = random_below(cols);
        if (!game.cells[col] && !drop(&next, col))
            game = next;
    }
    return game;
}

static inline ttt_connect4 *solver_for(const Game *game, size_t memory, int workers) {
    return ttt_connect4_new(rules_for(game->rows, game->cols, game->k), memory, workers);
}

static inline void start_search(ttt_connect4 *solver, const Game *game, bool attacking, int moves) {
    uint64_t marks[3] = {0};
    for (int cell = 0; cell < game->rows * game->cols; cell++)
        marks[game->cells[cell]] |= (uint64_t)1 << cell;
    ttt_connect4_start(solver, marks[mover_of(game)], marks[3 - mover_of(game)], attacking, moves);
}

static inline void grow_table(ttt_connect4 *solver, const Game *game) {
    while (ttt_connect4_must_grow(solver))
        CHECK(ttt_connect4_grow(solver), game);
}

/* In short slices, so that the search pauses often. */
static inline int find_move(ttt_connect4 *solver, const Game *game, bool attacking, int moves) {
    start_search(solver, game, attacking, moves);
    while (!ttt_connect4_run(solver, 0, 7))
        grow_table(solver, game);
    return ttt_connect4_move(solver);
}

#endif
