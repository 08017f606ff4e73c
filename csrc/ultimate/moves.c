#include "ultimate/moves.h"

#include "ultimate/position.h"

static bool is_open(const int8_t *cells, int board) {
    Position position = {0};

    return !read_small_board(&position, cells, board);
}

bool ttt_ultimate_is_legal(const int8_t *cells, int extra, int move) {
    int board = move_of_cell(move) >> 4;

    return !cells[move] && (extra ? board == extra - 1 : is_open(cells, board));
}

static void judge(const int8_t *cells, int cell, bool most_boards, ttt_standing *standing) {
    int move = move_of_cell(cell), next = move & 15;
    Position position = {0};
    bool closes = read_small_board(&position, cells, move >> 4);
    bool is_next_closed = read_small_board(&position, cells, next);

    standing->extra = is_next_closed ? 0 : next + 1;
    position.next = (uint8_t)next;
    /* Most moves close no board and lead to an open one, so only two boards need be read. */
    if (closes || is_next_closed) {
        Result result;

        position = ttt_ultimate_position(cells, 1, standing->extra, most_boards);
        if ((result = result_of(&position)) != IN_PLAY) {
            standing->winner = result == DRAWN ? 0 : (int)result;
            return;
        }
    }
    standing->move_count = list_cells(&position, standing->moves);
}

void ttt_ultimate_judge_drawn(const ttt_rules *rules, const int8_t *cells, int cell,
                              ttt_standing *standing) {
    (void)rules;
    judge(cells, cell, false, standing);
}

void ttt_ultimate_judge_most_boards(const ttt_rules *rules, const int8_t *cells, int cell,
                                    ttt_standing *standing) {
    (void)rules;
    judge(cells, cell, true, standing);
}
