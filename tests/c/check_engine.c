/* Checks the engine's board against a fresh one, and its proofs against a plain minimax.
 *
 * Usage: check_engine [POSITIONS], for each small board. Exits with 0 if all agree.
 */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/search.h"
#include "mnk/random.h"
#include "rules_for.h"

typedef struct {
    int rows, cols, k, mover;
    uint8_t cells[TTT_MAX_CELLS];
} Game;

static bool exactly;

static void require(bool holds, const char *claim, const Game *game) {
    if (holds)
        return;
    printf("on %d,%d,%d%s with %d to move, it is not so that %s:\n", game->rows, game->cols,
           game->k, exactly ? " exactly" : "", game->mover, claim);
    for (int cell = 0; cell < game->rows * game->cols; cell++)
        printf("%c%s", ".XO"[game->cells[cell]], (cell + 1) % game->cols ? "" : "\n");
    exit(1);
}

static int random_below(int limit) {
    static uint64_t place;
    return (int)(ttt_random_at(7, place++) % (uint64_t)limit);
}

static int run_from(const Game *game, int cell, int down, int right, int side) {
    int row = cell / game->cols + down, col = cell % game->cols + right, length = 0;
    for (; row >= 0 && row < game->rows && col >= 0 && col < game->cols;
         row += down, col += right) {
        if (game->cells[row * game->cols + col] != side)
            break;
        length++;
    }
    return length;
}

static bool completes(const Game *game, int cell, int side) {
    for (int i = 0; i < 4; i++) {
        int down = i > 0, right = i > 0 ? i - 2 : 1;
        int run =
            run_from(game, cell, down, right, side) + run_from(game, cell, -down, -right, side) + 1;
        if (exactly ? run == game->k : run >= game->k)
            return true;
    }
    return false;
}

static void set(Game *game, int cell, int mark) {
    game->cells[cell] = (uint8_t)mark;
    game->mover = 3 - game->mover;
}

/* Plays a random move that does not end the game, if it soon finds one. */
static int play_on(Game *game) {
    for (int tries = 0; tries < 200; tries++) {
        int cell = random_below(game->rows * game->cols);
        if (!game->cells[cell] && !completes(game, cell, game->mover)) {
            set(game, cell, game->mover);
            return cell;
        }
    }
    return NO_CELL;
}

static bool can_complete(const Game *game, int side) {
    for (int cell = 0; cell < game->rows * game->cols; cell++)
        if (!game->cells[cell] && completes(game, cell, side))
            return true;
    return false;
}

/* Mostly without a line that is one mark short, since those leave little to search. */
static Game random_game(int rows, int cols, int k, int marks) {
    Game game = {rows, cols, k, 1 + random_below(2), {0}};
    for (int tries = 0; marks > 0 && tries < 4 * rows * cols; tries++) {
        int cell = play_on(&game);
        if (cell != NO_CELL && can_complete(&game, 3 - game.mover) && random_below(16))
            set(&game, cell, 0);
        else
            marks--;
    }
    return game;
}

static int minimax(Game *game) {
    int best = -2;
    if (can_complete(game, game->mover))
        return 1;
    for (int cell = 0; cell < game->rows * game->cols && best < 1; cell++)
        if (!game->cells[cell]) {
            set(game, cell, game->mover);
            int value = -minimax(game);
            set(game, cell, 0);
            best = value > best ? value : best;
        }
    return best == -2 ? 0 : best;
}

static int allow_once(void *nodes) {
    int more = *(int *)nodes;
    *(int *)nodes = 0;
    return more;
}

static ttt_search_result search(ttt_engine *engine, const Game *game, int nodes) {
    ttt_search_result found;
    ttt_engine_search(engine, game->cells, game->mover, 1, allow_once, &nodes, &found);
    require(found.moves > 0 && found.line[0] == found.ranking[0], "the line is the move's", game);
    Game played = *game;
    for (int ply = 0; ply < found.plies; ply++) {
        require(!played.cells[found.line[ply]], "the line is legal", game);
        set(&played, found.line[ply], played.mover);
    }
    return found;
}

static void require_same(const Board *incremental, Board *fresh, const Game *game) {
    const PlyState *a = &incremental->plies[incremental->ply], *b = fresh->plies;

    ttt_board_load(fresh, game->cells, game->mover - 1);
    require(a->key.index == b->key.index && a->key.check == b->key.check, "the keys agree", game);
    require(!memcmp(incremental->features[incremental->ply], fresh->features[0],
                    sizeof fresh->features[0]),
            "the features agree", game);
    for (int side = 0; side < 2; side++)
        for (int cell = 0; cell < incremental->size; cell++) {
            Threat threat = threat_at(incremental, side, cell);
            bool wins = !game->cells[cell] && completes(game, cell, side + 1);
            require(incremental->cell_patterns[cell].patterns[side] ==
                            fresh->cell_patterns[cell].patterns[side] &&
                        (!threat || contains(&incremental->threat_cells[side][threat], cell)),
                    "the patterns agree", game);
            for (int d = 0; d < DIRECTIONS && !game->cells[cell]; d++) {
                Track track = track_at(incremental, side, cell, d);
                require(pattern_of(incremental, side, cell, d) ==
                            ttt_pattern_at(&track, incremental->crossing[cell].place[d],
                                           incremental->k),
                        "a pattern that was looked up is right", game);
            }
            require((threat == MAKES_FIVE) == wins, "a five is a full line", game);
        }
}

static void check_board(int rows, int cols, int k) {
    const ttt_rules *rules = variant_for(rows, cols, k, exactly);
    ttt_engine *incremental = ttt_engine_new(rules, 0), *fresh = ttt_engine_new(rules, 0);
    Game game = {rows, cols, k, 1, {0}};
    int moves[20], count = 0;

    for (int i = 0; i < rows * cols / 3; i++)
        play_on(&game);
    search(incremental, &game, 300);
    while (count < 20 && (moves[count] = play_on(&game)) != NO_CELL) {
        ttt_board_play(&incremental->board, moves[count++]);
        ttt_board_update_features(&incremental->board);
        require_same(&incremental->board, &fresh->board, &game);
    }
    while (count > 0) {
        ttt_board_undo(&incremental->board);
        set(&game, moves[--count], 0);
        require_same(&incremental->board, &fresh->board, &game);
    }
    ttt_engine_free(incremental);
    ttt_engine_free(fresh);
}

static void check_exhaustive(ttt_engine *engine, Game game, int value) {
    ttt_search_result found;
    int nodes = random_below(4);

    ttt_engine_solve(engine, game.cells, game.mover, 1, allow_once, &nodes, &found);
    require(!found.moves || found.score == value * WIN, "a stopped search claims nothing", &game);
    nodes = INT_MAX;
    ttt_engine_solve(engine, game.cells, game.mover, 1, allow_once, &nodes, &found);
    require(found.moves == 1 && found.score == value * WIN, "the exhaustive result is right",
            &game);
    int move = found.ranking[0];
    require(!game.cells[move], "the exhaustive move is legal", &game);
    if (!completes(&game, move, game.mover)) {
        set(&game, move, game.mover);
        require(minimax(&game) == -value, "the exhaustive move keeps the result", &game);
    }
}

/* One small table serves all the positions, so that its entries collide. Returns the proofs. */
static int check_proofs(int rows, int cols, int k, int positions) {
    ttt_engine *engine = ttt_engine_new(variant_for(rows, cols, k, exactly), 1024);
    int proofs = 0;

    for (int i = 0; i < positions; i++) {
        Game game = random_game(rows, cols, k, rows * cols - 7);
        int free_cells = 0;
        for (int cell = 0; cell < rows * cols; cell++)
            free_cells += !game.cells[cell];
        if (free_cells > 8)
            continue;
        ttt_search_result found = search(engine, &game, 3000);
        int value = (found.score > PROVED) - (found.score < -PROVED);
        require(value == minimax(&game), "just the wins and losses are proved", &game);
        check_exhaustive(engine, game, value);
        if (value > 0 && !completes(&game, found.ranking[0], game.mover)) {
            set(&game, found.ranking[0], game.mover);
            require(minimax(&game) < 0, "the winning move has won", &game);
        }
        proofs += value != 0;
    }
    ttt_engine_free(engine);
    return proofs;
}

int main(int argc, char **argv) {
    static const int LARGE[][3] = {{15, 15, 5}, {26, 26, 5}, {26, 26, 26}, {3, 26, 4}, {26, 3, 9},
                                   {8, 8, 5},   {19, 19, 6}, {26, 26, 3},  {3, 3, 3}};
    static const int SMALL[][3] = {{3, 3, 3}, {3, 4, 3}, {4, 4, 3}, {4, 5, 4}, {5, 5, 4},
                                   {3, 8, 6}, {3, 7, 3}, {3, 9, 4}, {3, 12, 5}};
    int positions = argc > 1 ? atoi(argv[1]) : 30, proofs = 0;

    for (int variant = 0; variant < 2; variant++) {
        exactly = variant;
        for (size_t i = 0; i < sizeof LARGE / sizeof *LARGE; i++)
            check_board(LARGE[i][0], LARGE[i][1], LARGE[i][2]);
        for (size_t i = 0; i < sizeof SMALL / sizeof *SMALL; i++)
            proofs += check_proofs(SMALL[i][0], SMALL[i][1], SMALL[i][2], positions);
    }
    printf("the engine's board stays true, and %d proofs agree with minimax\n", proofs);
    return proofs < 3 * positions;
}
