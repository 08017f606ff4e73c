/* A board of any size as an array of bytes, row by row. Each is PLAYER_NONE, PLAYER_X or
 * PLAYER_O. */
#ifndef TTT_GRID_H
#define TTT_GRID_H

#include "mnk/minmax.h"
#include "mnk/rules.h"
#include "ttt.h"

enum { GRID_MARGIN = (TTT_MAX_SIDE - 1) * (TTT_MAX_SIDE + 1) };

/* The checkwin code of any arrangement, or -1 if a cell holds something else. */
int ttt_grid_checkwin(const ttt_rules *rules, const int8_t *cells);

/* As ttt_grid_checkwin, but also -1 if no game that X began can reach the position. */
int ttt_grid_result(const ttt_rules *rules, const int8_t *cells);

/* The cell that a legal move fills. */
static inline int cell_of(const ttt_rules *rules, const int8_t *cells, int move) {
    int cell = move;
    if (rules->gravity)
        for (int below = move + rules->cols; below < rules->size; below += rules->cols)
            cell += cells[below] ? 0 : rules->cols;
    return cell;
}

/* Whether the player would have a run of k, and no more, with a mark on a free cell. */
bool ttt_completes_exactly(const ttt_rules *rules, const int8_t *cells, int cell, int player);

/* Whether the player would have k or more in a row with a mark on a free cell. Marks lie at random,
 * so it is faster to read k - 1 cells each way and cut the runs at the edges afterwards than to
 * branch. That needs GRID_MARGIN readable bytes before and after the board. */
static inline bool completes_run(const ttt_rules *rules, int k, const int8_t *cells, int cell,
                                 int player) {
    bool completes = false;
    for (int d = 0; d < TTT_DIRECTIONS; d++) {
        const int8_t *behind = cells + cell, *before = cells + cell;
        int back = 0, ahead = 0, back_run = player, ahead_run = player;
        for (int i = 1; i < k; i++) {
            back += back_run &= *(behind -= rules->steps[d]);
            ahead += ahead_run &= *(before += rules->steps[d]);
        }
        back = min_int(back >> (player - 1), rules->reach[cell][d].back);
        ahead = min_int(ahead >> (player - 1), rules->reach[cell][d].ahead);
        completes |= back + 1 + ahead >= k;
    }
    return completes;
}

/* With the usual lengths as constants, the compiler unrolls the loops. */
static inline bool completes_line(const ttt_rules *rules, const int8_t *cells, int cell,
                                  int player) {
    bool has_run = rules->k == 4   ? completes_run(rules, 4, cells, cell, player)
                   : rules->k == 5 ? completes_run(rules, 5, cells, cell, player)
                                   : completes_run(rules, rules->k, cells, cell, player);
    return rules->exactly && has_run ? ttt_completes_exactly(rules, cells, cell, player) : has_run;
}

#endif
