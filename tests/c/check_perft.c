/* Counts the games of each length on each board in C, as chess programs do with perft. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "engine/search.h"
#include "games.h"
#include "mnk/lookahead.h"
#include "mnk/stepping.h"
#include "prover/geometry.h"

static const ttt_rules *rules;

static uint64_t by_plain_scan(Game game, int depth) {
    int cells[64], count = list_free_cells(game, cells);
    uint64_t games = 0;
    for (int i = 0; i < count; i++)
        if (depth == 1)
            games++;
        else if (!wins_at(game, cells[i]))
            games += by_plain_scan(after(game, cells[i]), depth - 1);
    return games;
}

static uint64_t on_bitboards(const Geometry *geometry, Bitboard mine, Bitboard theirs, int depth) {
    uint64_t games = 0;
    if (!depth || ttt_geometry_has_line(geometry, theirs))
        return !depth;
    for (Bitboard rest = geometry->cells & ~(mine | theirs); rest;)
        games += on_bitboards(geometry, theirs, mine | bit(pop_lsb(&rest)), depth - 1);
    return games;
}

static uint64_t on_patterns(Board *board, int depth) {
    const Cells free_cells = board->free;
    uint64_t games = 0;
    if (depth == 1)
        return (uint64_t)board->free_count;
    FOR_EACH_CELL(cell, &free_cells, board->words)
        if (threat_at(board, board->mover, cell) != MAKES_FIVE) {
            ttt_board_play(board, cell);
            games += on_patterns(board, depth - 1);
            ttt_board_undo(board);
        }
    return games;
}

static uint64_t on_lookahead(const Lookahead *lookahead, int mover, int depth) {
    uint64_t games = 0;
    for (int cell = 0; cell < rules->size; cell++)
        if (lookahead->weights[cell] > 0 && depth == 1) {
            games++;
        } else if (lookahead->weights[cell] > 0 && !wins_on(lookahead, rules, cell, mover)) {
            Lookahead next = *lookahead;
            ttt_lookahead_mark(&next, rules, cell, mover);
            games += on_lookahead(&next, OTHERPLAYER(mover), depth - 1);
        }
    return games;
}

static uint64_t on_grids(const int8_t *cells, int depth) {
    uint64_t games = 0;
    int8_t next[64];
    for (int64_t move = 0; depth && move < rules->move_count; move++)
        if (ttt_grids_play(rules, cells, &move, 1, next))
            games += on_grids(next, depth - 1);
    return depth ? games : 1;
}

static uint64_t perft(int rows, int cols, int k, int depth) {
    static const int8_t EMPTY[64];
    const Game game = {rows, cols, k, 0, 0};
    const uint64_t games = by_plain_scan(game, depth);
    Geometry geometry;
    Lookahead lookahead;

    rules = rules_for(rows, cols, k);
    ttt_engine *engine = ttt_engine_new(rules, 0);
    ttt_board_load(&engine->board, (const uint8_t *)EMPTY, 0);
    ttt_geometry_init(&geometry, rules);
    ttt_lookahead_init(&lookahead, rules);
    require(on_bitboards(&geometry, 0, 0, depth) == games, "the prover counts alike", game);
    require(on_patterns(&engine->board, depth) == games, "the engine counts alike", game);
    require(on_lookahead(&lookahead, PLAYER_X, depth) == games, "the agents count alike", game);
    require(on_grids(EMPTY, depth) == games, "the arrays count alike", game);
    ttt_engine_free(engine);
    return games;
}

/* The prover does not know `exactly`, so the other boards are held to each other. */
static uint64_t perft_exactly(const char *marks, int rows, int k, int depth) {
    const int size = (int)strlen(marks);
    const Game game = {rows, size / rows, k, 0, 0};
    int8_t cells[64] = {0};
    Lookahead lookahead;

    rules = variant_for(rows, size / rows, k, true);
    ttt_lookahead_init(&lookahead, rules);
    for (int cell = 0; cell < size; cell++)
        if (marks[cell] != '.') {
            cells[cell] = marks[cell] == 'X' ? PLAYER_X : PLAYER_O;
            ttt_lookahead_mark(&lookahead, rules, cell, cells[cell]);
        }
    const uint64_t games = on_grids(cells, depth);
    ttt_engine *engine = ttt_engine_new(rules, 0);
    ttt_board_load(&engine->board, (const uint8_t *)cells, 0);
    require(on_patterns(&engine->board, depth) == games, "the engine counts exactly", game);
    require(on_lookahead(&lookahead, PLAYER_X, depth) == games, "the agents count exactly", game);
    ttt_engine_free(engine);
    return games;
}

int main(void) {
    static const uint64_t PUBLISHED[] = {9, 72, 504, 3024, 15120, 54720, 148176, 200448, 127872};
    for (int depth = 1; depth <= 9; depth += depth < 7 ? 1 : 2)
        require(perft(3, 3, 3, depth) == PUBLISHED[depth - 1], "3x3 counts as published",
                (Game){0});
    printf("every board has %" PRIu64 " games of 6 moves on 3,4,3", perft(3, 4, 3, 6));
    printf(", and %" PRIu64 " on 4,3,3\n", perft(4, 3, 3, 6));
    printf("under exactly, %" PRIu64, perft_exactly("X..X."
                                                    "O.O.."
                                                    "X...O",
                                                    3, 3, 7));
    printf(" and %" PRIu64 "\n", perft_exactly("XX.X.X.X"
                                               "OO.O..OO"
                                               "X.XOO.XO",
                                               3, 5, 8));
    return 0;
}
