/* A board for agents that look one move ahead. It is updated incrementally. */
#ifndef TTT_LOOKAHEAD_H
#define TTT_LOOKAHEAD_H

#include "mnk/games.h"
#include "mnk/grid.h"

typedef struct {
    /* A taken cell weighs 0. A free cell weighs 1, plus 3^n for each line through it that holds n
     * marks of one player and none of the other. Weights are integers below 2^53, so they are
     * exact. */
    double weights[TTT_MAX_CELLS];
    int8_t cells[TTT_MAX_CELLS];
    uint8_t marks[TTT_MAX_CELLS][TTT_DIRECTIONS][2]; /* X's and O's on the line that starts there */
    uint8_t wins[TTT_MAX_CELLS]; /* the players to whom a free cell gives k or more in a row */
    int win_count[2];            /* how many such cells X and O have */
} Lookahead;

/* Sets up the empty board. */
void ttt_lookahead_init(Lookahead *lookahead, const ttt_rules *rules);

/* Copies as much as a board of this size uses. */
void ttt_lookahead_copy(Lookahead *to, const Lookahead *from, const ttt_rules *rules);

/* Puts a mark on a free cell. */
void ttt_lookahead_mark(Lookahead *lookahead, const ttt_rules *rules, int cell, int player);

/* Whether a mark on a free cell wins. */
static inline bool wins_on(const Lookahead *lookahead, const ttt_rules *rules, int cell,
                           int player) {
    return (lookahead->wins[cell] & player) &&
           (!rules->exactly || ttt_completes_exactly(rules, lookahead->cells, cell, player));
}

/* Returns an agent's move. It uses three numbers of the random stream `key`. */
int ttt_lookahead_choose(const Lookahead *lookahead, const ttt_rules *rules, int mover,
                         const struct ttt_skill *skill, uint64_t key);

#endif
