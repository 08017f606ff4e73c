#include "mnk/lookahead.h"

#include <string.h>

#include "mnk/random.h"

enum { GROWTH = 3 };

void ttt_lookahead_init(Lookahead *lookahead, const ttt_rules *rules) {
    memset(lookahead, 0, sizeof *lookahead);
    for (int cell = 0; cell < rules->size; cell++) {
        lookahead->weights[cell] = 1;
        for (int d = 0; d < TTT_DIRECTIONS; d++) {
            int lines = rules->reach[cell][d].back + rules->reach[cell][d].ahead + 2 - rules->k;
            lookahead->weights[cell] += lines > 0 ? lines : 0;
        }
    }
}

void ttt_lookahead_copy(Lookahead *to, const Lookahead *from, const ttt_rules *rules) {
    const size_t size = (size_t)rules->size;
    memcpy(to->weights, from->weights, size * sizeof *to->weights);
    memcpy(to->cells, from->cells, size);
    memcpy(to->marks, from->marks, size * sizeof *to->marks);
    memcpy(to->wins, from->wins, size);
    memcpy(to->win_count, from->win_count, sizeof to->win_count);
}

static void mark_line(Lookahead *lookahead, const ttt_rules *rules, int start, int d, int player) {
    uint8_t *marks = lookahead->marks[start][d];
    int mine = marks[player - 1]++, theirs = marks[2 - player];
    if (mine && theirs)
        return;

    /* The line's weight grows if the line is the player's, and drops to 0 if it was the other's. */
    int64_t change = theirs ? -1 : GROWTH - 1;
    for (int i = 0; i < mine + theirs; i++)
        change *= GROWTH;
    bool is_threat = !theirs && mine + 2 == rules->k;

    for (int i = 0, cell = start; i < rules->k; i++, cell += rules->steps[d]) {
        bool is_free = lookahead->weights[cell] > 0;
        lookahead->weights[cell] += (double)(change * is_free);
        if (is_threat && is_free && !(lookahead->wins[cell] & player)) {
            lookahead->wins[cell] |= (uint8_t)player;
            lookahead->win_count[player - 1]++;
        }
    }
}

void ttt_lookahead_mark(Lookahead *lookahead, const ttt_rules *rules, int cell, int player) {
    lookahead->win_count[0] -= !!(lookahead->wins[cell] & PLAYER_X);
    lookahead->win_count[1] -= !!(lookahead->wins[cell] & PLAYER_O);
    lookahead->weights[cell] = lookahead->wins[cell] = 0;
    lookahead->cells[cell] = (int8_t)player;
    for (int d = 0; d < TTT_DIRECTIONS; d++)
        for (int i = rules->k - 1 - rules->reach[cell][d].ahead; i <= rules->reach[cell][d].back;
             i++)
            mark_line(lookahead, rules, cell - i * rules->steps[d], d, player);
}

static double uniform_at(uint64_t key, uint64_t place) {
    return (double)(int64_t)(ttt_random_at(key, place) >> 11) / 9007199254740992.0;
}

/* One of the player's winning moves, or -1. */
static int winning_move(const Lookahead *lookahead, const ttt_rules *rules, int player,
                        double uniform) {
    int moves[TTT_MAX_CELLS], count = 0;
    for (int cell = 0, left = lookahead->win_count[player - 1]; left; cell++, left--) {
        while (!(lookahead->wins[cell] & player))
            cell++;
        int move = cell % rules->move_count;
        if (cell_of(rules, lookahead->cells, move) == cell &&
            wins_on(lookahead, rules, cell, player))
            moves[count++] = move;
    }
    return count ? moves[(int)(uniform * count)] : -1;
}

/* A move gets the lowest weight if the other side could then win on top of it. An agent that sees
 * every threat makes such a move only when there is no other. */
static void weigh_columns(const Lookahead *lookahead, const ttt_rules *rules, int other,
                          bool sees_every_threat, double *weights) {
    bool helps[TTT_MAX_SIDE], has_safe_move = false;
    for (int move = 0; move < rules->cols; move++) {
        int cell = cell_of(rules, lookahead->cells, move);
        helps[move] = cell >= rules->cols && (lookahead->wins[cell - rules->cols] & other);
        weights[move] = lookahead->weights[cell];
        has_safe_move |= !helps[move] && weights[move] > 0;
    }
    for (int move = 0; move < rules->cols; move++)
        if (helps[move])
            weights[move] = sees_every_threat && has_safe_move ? 0 : 1;
}

/* The Python backend must round in the same way, so do not reorder or fuse these products and
 * sums. */
static int weighted_choice(const double *weights, int count, int exponent, double uniform) {
    double totals[TTT_MAX_CELLS], total = 0;
    for (int move = 0; move < count; move++)
        totals[move] = weights[move] > 0;
    while (exponent--)
        for (int move = 0; move < count; move++)
            totals[move] *= weights[move];
    for (int move = 0; move < count; move++)
        totals[move] = total += totals[move];

    double threshold = uniform * total; /* below the total, even when rounded */
    int move = 0;
    while (totals[move] <= threshold)
        move++;
    return move;
}

int ttt_lookahead_choose(const Lookahead *lookahead, const ttt_rules *rules, int mover,
                         const struct ttt_skill *skill, uint64_t key) {
    const double uniform = uniform_at(key, 3);
    int other = OTHERPLAYER(mover), move = -1;
    if (lookahead->win_count[mover - 1] && uniform_at(key, 1) < skill->win_chance)
        move = winning_move(lookahead, rules, mover, uniform);
    if (move < 0 && lookahead->win_count[other - 1] && uniform_at(key, 2) < skill->block_chance)
        move = winning_move(lookahead, rules, other, uniform);
    if (move >= 0)
        return move;

    double columns[TTT_MAX_SIDE];
    if (rules->gravity)
        weigh_columns(lookahead, rules, other, skill->block_chance >= 1, columns);
    const double *weights = rules->gravity ? columns : lookahead->weights;
    return weighted_choice(weights, rules->move_count, skill->exponent, uniform);
}
