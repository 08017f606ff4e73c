#include "board/games.h"

#include <stddef.h>
#include <string.h>

#include "ttt.h"
#include "ultimate/moves.h"

/* Under gravity, a column is open while its cell in the top row is free. */
static bool is_free(const int8_t *cells, int extra, int move) {
    (void)extra;
    return cells[move] == PLAYER_NONE;
}

static void list_free_moves(const ttt_rules *rules, const int8_t *cells, ttt_standing *standing) {
    int count = 0;
    for (int move = 0; move < rules->move_count; move++) {
        standing->moves[count] = (int16_t)move;
        count += cells[move] == PLAYER_NONE;
    }
    standing->move_count = count;
}

static void judge_3x3(const ttt_rules *rules, const int8_t *cells, int cell,
                      ttt_standing *standing) {
    uint32_t state = 0;
    for (int i = 0; i < TTT_CELLS; i++)
        SETPLAYER(state, i, cells[i]);
    int line = checkwin_player(state, cells[cell]);
    if (!line) {
        list_free_moves(rules, cells, standing);
        return;
    }
    standing->winner = cells[cell];
    for (int i = 0; i < TTT_CELLS; i++)
        if (line >> i & 1)
            standing->line[standing->line_length++] = (int16_t)i;
}

/* How many of the next cells, up to `reach`, hold the same mark as this one. */
static inline int run_from(const int8_t *cell, ptrdiff_t step, int reach) {
    int length = 0;
    for (const int8_t *next = cell; length < reach && *(next += step) == *cell;)
        length++;
    return length;
}

/* A new line passes through the new mark. The first is by direction, then by where it starts. */
static void judge_grid(const ttt_rules *rules, const int8_t *cells, int cell,
                       ttt_standing *standing) {
    for (int d = 0; d < TTT_DIRECTIONS; d++) {
        int step = rules->steps[d];
        int back = run_from(cells + cell, -step, rules->reach[cell][d].back);
        int ahead = run_from(cells + cell, step, rules->reach[cell][d].ahead);
        if (back + 1 + ahead < rules->k)
            continue;
        int first = cell - back * step, last = first + (rules->k - 1) * step;
        if (rules->exactly && (run_from(cells + first, -step, rules->reach[first][d].back) ||
                               run_from(cells + last, step, rules->reach[last][d].ahead)))
            continue;
        standing->winner = cells[cell];
        for (int i = 0; i < rules->k; i++)
            standing->line[standing->line_length++] = (int16_t)(first + i * step);
        return;
    }
    if (cell < rules->move_count)
        list_free_moves(rules, cells, standing);
    else /* under gravity, and below the top row */
        standing->move_count = TTT_SAME_MOVES;
}

static const ttt_board_game GAMES[] = {
    {"core", is_free, judge_3x3},
    {"board", is_free, judge_grid},
    {"most-boards", ttt_ultimate_is_legal, ttt_ultimate_judge_most_boards},
    {"ultimate", ttt_ultimate_is_legal, ttt_ultimate_judge_drawn},
};

const ttt_board_game *ttt_find_board_game(const char *name) {
    for (size_t i = 0; i < sizeof GAMES / sizeof *GAMES; i++)
        if (strcmp(GAMES[i].name, name) == 0)
            return &GAMES[i];
    return NULL;
}
