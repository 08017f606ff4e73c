#include "mnk/grid.h"

/* One player's marks, with one word for each row and one bit for each column. */
typedef struct {
    uint32_t rows[TTT_MAX_SIDE];
    int count;
} Marks;

static bool read_marks(const ttt_rules *rules, const int8_t *cells, Marks *x, Marks *o) {
    bool invalid = false;
    x->count = o->count = 0;
    for (int row = 0; row < rules->rows; row++) {
        uint32_t x_row = 0, o_row = 0;
        for (int col = 0; col < rules->cols; col++) {
            uint8_t mark = (uint8_t)*cells++;
            invalid |= mark > PLAYER_O;
            x_row = x_row << 1 | (mark == PLAYER_X), x->count += mark == PLAYER_X;
            o_row = o_row << 1 | (mark == PLAYER_O), o->count += mark == PLAYER_O;
        }
        x->rows[row] = x_row, o->rows[row] = o_row;
    }
    return !invalid;
}

static bool has_line(const ttt_rules *rules, const Marks *marks) {
    for (int top = 0; top < rules->rows; top++) {
        const uint32_t *row = marks->rows + top;
        uint32_t across = row[0], down = row[0], left = row[0], right = row[0];
        for (int i = 1; i < rules->k; i++) {
            uint32_t below = top + i < rules->rows ? row[i] : 0;
            across &= row[0] >> i;
            down &= below, left &= below >> i, right &= below << i;
        }
        if (rules->exactly) {
            uint32_t above = top ? row[-1] : 0;
            uint32_t beyond = top + rules->k < rules->rows ? row[rules->k] : 0;
            across &= ~(row[0] << 1 | row[0] >> rules->k), down &= ~(above | beyond);
            left &= ~(above << 1 | beyond >> rules->k), right &= ~(above >> 1 | beyond << rules->k);
        }
        if (across | down | left | right)
            return true;
    }
    return false;
}

/* The marks of a row that have none on top of them. */
static uint32_t top_marks(const ttt_rules *rules, const Marks *own, const Marks *other, int row) {
    uint32_t above = rules->gravity && row ? own->rows[row - 1] | other->rows[row - 1] : 0;
    return own->rows[row] & ~above;
}

/* Whether one of the winner's marks lies on all of its lines, and can have been the last. */
static bool has_last_move(const ttt_rules *rules, const Marks *winner, const Marks *loser) {
    Marks before = *winner;
    for (int row = 0; row < rules->rows; before.rows[row] = winner->rows[row], row++)
        for (uint32_t rest = top_marks(rules, winner, loser, row); rest; rest &= rest - 1) {
            before.rows[row] = winner->rows[row] & ~(rest & (0u - rest));
            if (!has_line(rules, &before))
                return true;
        }
    return false;
}

static bool has_floating_mark(const ttt_rules *rules, const Marks *x, const Marks *o) {
    for (int row = 1; rules->gravity && row < rules->rows; row++)
        if ((x->rows[row - 1] | o->rows[row - 1]) & ~(x->rows[row] | o->rows[row]))
            return true;
    return false;
}

static int code_of(const ttt_rules *rules, const Marks *x, const Marks *o) {
    if (has_line(rules, x))
        return PLAYER_X;
    if (has_line(rules, o))
        return PLAYER_O;
    return x->count + o->count == rules->size ? DRAW : PLAYER_NONE;
}

int ttt_grid_checkwin(const ttt_rules *rules, const int8_t *cells) {
    Marks x, o;
    return read_marks(rules, cells, &x, &o) ? code_of(rules, &x, &o) : -1;
}

int ttt_grid_result(const ttt_rules *rules, const int8_t *cells) {
    Marks x, o;
    if (!read_marks(rules, cells, &x, &o) || has_floating_mark(rules, &x, &o))
        return -1;
    int code = code_of(rules, &x, &o), lead = x.count - o.count;
    if (code == PLAYER_X)
        return lead == 1 && !has_line(rules, &o) && has_last_move(rules, &x, &o) ? code : -1;
    if (code == PLAYER_O)
        return lead == 0 && has_last_move(rules, &o, &x) ? code : -1;
    return lead == 0 || lead == 1 ? code : -1;
}

bool ttt_completes_exactly(const ttt_rules *rules, const int8_t *cells, int cell, int player) {
    for (int d = 0; d < TTT_DIRECTIONS; d++) {
        int step = rules->steps[d], first = cell, last = cell;
        while (rules->reach[first][d].back && cells[first - step] == player)
            first -= step;
        while (rules->reach[last][d].ahead && cells[last + step] == player)
            last += step;
        if (last - first == (rules->k - 1) * step)
            return true;
    }
    return false;
}
