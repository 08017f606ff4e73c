/* The two functions with which a Board plays ultimate tic-tac-toe: see board/games.h. */
#ifndef TTT_ULTIMATE_MOVES_H
#define TTT_ULTIMATE_MOVES_H

#include "board/games.h"

bool ttt_ultimate_is_legal(const int8_t *cells, int extra, int move);

void ttt_ultimate_judge_drawn(const ttt_rules *rules, const int8_t *cells, int cell,
                              ttt_standing *standing);
void ttt_ultimate_judge_most_boards(const ttt_rules *rules, const int8_t *cells, int cell,
                                    ttt_standing *standing);

#endif
