/* Random positions of m,n,k games and cubes, with rules that share no code with the prover. */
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

/* While this is set, every Game is a cube with k cells a side. */
static bool in_cube;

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

/* Lists the lines through a cell of a cube, by walking each way from it. */
static inline int cube_lines_through(int n, int cell, uint64_t lines[13]) {
    int count = 0;
    for (int direction = 0; direction < 13; direction++) {
        uint64_t line = 0;
        for (int i = -n; i <= n; i++) {
            int x = cell % n + i * (direction % 3 - 1);
            int y = cell / n % n + i * (direction / 3 % 3 - 1);
            int z = cell / (n * n) + i * (direction / 9 - 1);
            if (x >= 0 && x < n && y >= 0 && y < n && z >= 0 && z < n)
                line |= bit((z * n + y) * n + x);
        }
        if (popcount(line) == n)
            lines[count++] = line;
    }
    return count;
}

static inline bool wins_in_cube_at(Game game, int cell) {
    static uint64_t cache[5][64][14];
    uint64_t *line = cache[game.k][cell];
    if (!*line)
        cube_lines_through(game.k, cell, line);
    while (*line & ~(game.mine & ~game.theirs) & ~bit(cell))
        line++;
    return *line != 0;
}

static inline bool wins_at(Game game, int cell) {
    if (in_cube)
        return wins_in_cube_at(game, cell);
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

/* Gives a cell to one side, out of turn. False if that completes a line. */
static inline bool give(Game *game, bool to_mover, int cell) {
    bool wins = wins_at(to_mover ? *game : after_a_pass(*game), cell);
    *(to_mover ? &game->mine : &game->theirs) |= bit(cell);
    return !wins;
}

/* Random play seldom fills a cube without making a line. So the free cells are chosen first, each
 * in line with another, and a cell that neither side can have goes to both, which blocks its lines.
 */
static inline Game random_cube(int free_count) {
    const int n = free_count > 20 || random_below(4) ? 4 : 3, size = n * n * n;
    uint64_t free_cells = bit(random_below(size)), lines[13];
    while (popcount(free_cells) < free_count) {
        int cell = random_below(size), count = cube_lines_through(n, cell, lines);
        if (lines[random_below(count)] & free_cells)
            free_cells |= bit(cell);
    }
    const uint64_t blocked = (UINT64_MAX >> (64 - size)) & ~free_cells;
    const bool quiet = random_below(8);
    Game game = {n * n, n, n, blocked, blocked};
    for (int tries = 0; tries < 4 * size; tries++) {
        int cell = random_below(size);
        Game next = game = random_below(2) ? game : after_a_pass(game);
        next.theirs &= ~bit(cell);
        if (has(game.mine, cell) && !wins_at(game, cell) && !(quiet && can_win_at_once(next)))
            game = next;
    }
    return game;
}

static inline Game random_game(int free_cells) {
    if (in_cube)
        return random_cube(free_cells);
    Game game;
    while (!try_random_game(&game, free_cells))
        continue;
    return game;
}

static inline ttt_prover *prover_for(Game game, size_t memory, int workers) {
    const ttt_rules *rules = in_cube ? cube_rules(game.k) : rules_for(game.rows, game.cols, game.k);
    ttt_prover *prover = ttt_prover_new(rules, memory, workers);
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
