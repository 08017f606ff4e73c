/* Random m,n,k positions, with rules that share no code with the prover. */
#ifndef TESTS_GAMES_H
#define TESTS_GAMES_H

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "mnk/bitboard.h"
#include "prover/prove.h"
#include "rules_for.h"

enum { NO_LIMIT = 64, AMPLE_MEMORY = 64 << 20 };

typedef struct {
    int rows, cols, k;
    uint64_t mine, theirs;
} Game;

static inline int random_below(int bound) { return rand() / 8 % bound; }

static inline void require(bool holds, const char *claim, Game game) {
    if (holds)
        return;
    fprintf(stderr, "not true that %s: %d,%d,%d mine %#" PRIx64 " theirs %#" PRIx64 "\n", claim,
            game.rows, game.cols, game.k, game.mine, game.theirs);
    exit(1);
}

static inline int list_free_cells(Game game, int cells[64]) {
    int count = 0;
    for (int cell = 0; cell < game.rows * game.cols; cell++)
        if (!((game.mine | game.theirs) & bit(cell)))
            cells[count++] = cell;
    return count;
}

static inline Game after(Game game, int cell) {
    return (Game){game.rows, game.cols, game.k, game.theirs, game.mine | bit(cell)};
}

static inline Game after_a_pass(Game game) {
    return (Game){game.rows, game.cols, game.k, game.theirs, game.mine};
}

static inline int run_length(Game game, int cell, int down, int right) {
    int row = cell / game.cols + down, col = cell % game.cols + right, length = 0;
    for (; row >= 0 && row < game.rows && col >= 0 && col < game.cols; row += down, col += right) {
        if (!(game.mine & bit(row * game.cols + col)))
            break;
        length++;
    }
    return length;
}

static inline bool wins_at(Game game, int cell) {
    static const int steps[4][2] = {{0, 1}, {1, 0}, {1, 1}, {1, -1}};
    for (int d = 0; d < 4; d++) {
        int down = steps[d][0], right = steps[d][1];
        if (run_length(game, cell, down, right) + run_length(game, cell, -down, -right) + 1 >=
            game.k)
            return true;
    }
    return false;
}

static inline bool can_win_at_once(Game game) {
    int cells[64];
    for (int i = list_free_cells(game, cells); i--;)
        if (wins_at(game, cells[i]))
            return true;
    return false;
}

/* The farthest of a few random cells. Those near `spot` tend to stay free, and so share lines. */
static inline int far_from(int spot, int cols, const int *cells, int count) {
    int farthest = 0, most = -1;
    for (int draws = 1 + random_below(8); draws--;) {
        int cell = cells[random_below(count)];
        int distance = abs(cell / cols - spot / cols) + abs(cell % cols - spot % cols);
        if (distance > most) {
            most = distance;
            farthest = cell;
        }
    }
    return farthest;
}

/* Random marks that leave `free_cells` and no line. Most such games have no win in one either,
 * since those need no search. False if this try came to a dead end. */
static inline bool try_random_game(Game *game, int free_cells) {
    int longest = random_below(4) ? 8 : 21;
    game->rows = 3 + random_below(longest - 2);
    game->cols = 3 + random_below(longest - 2);
    int longer = game->rows > game->cols ? game->rows : game->cols;
    game->k = 3 + random_below(random_below(8) && longer > 5 ? 3 : longer - 2);
    game->mine = game->theirs = 0;
    if (game->rows * game->cols > 64)
        return false;

    bool quiet = random_below(8);
    int cells[64], spot = random_below(game->rows * game->cols);
    for (int count, tries = 0; (count = list_free_cells(*game, cells)) > free_cells; tries++) {
        int cell = far_from(spot, game->cols, cells, count);
        if (tries > 200)
            return false;
        if (!wins_at(*game, cell) && !(quiet && can_win_at_once(after_a_pass(after(*game, cell)))))
            *game = after(*game, cell);
    }
    return true;
}

static inline Game random_game(int free_cells) {
    Game game;
    while (!try_random_game(&game, free_cells))
        continue;
    return game;
}

/* Gives a cell to one side, out of turn. False if that completes a line. */
static inline bool give(Game *game, bool to_mover, int cell) {
    bool wins = wins_at(to_mover ? *game : after_a_pass(*game), cell);
    *(to_mover ? &game->mine : &game->theirs) |= bit(cell);
    return !wins;
}

static inline ttt_prover *prover_for(Game game, size_t memory, int workers) {
    ttt_prover *prover = ttt_prover_new(rules_for(game.rows, game.cols, game.k), memory, workers);
    require(prover, "there is memory for a prover", game);
    return prover;
}

/* The workers take short turns at random, on this thread. */
static inline int find_move(ttt_prover *prover, int workers, Game game, bool attacking, int moves) {
    ttt_prover_start(prover, game.mine, game.theirs, attacking, moves);
    ttt_prover_status status;
    do
        status = ttt_prover_run(prover, random_below(workers), 7);
    while (status == TTT_PROVING);
    require(status == TTT_PROVED, "the proof ends", game);
    return ttt_prover_move(prover);
}

#endif
