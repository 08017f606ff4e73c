/* Plays whole games on a board of any size (see grid.h), between agents that look at most one move
 * ahead.
 *
 * A game's random numbers depend only on the key and the game's number, so any thread may play it.
 */
#ifndef TTT_GAMES_H
#define TTT_GAMES_H

/* cffi reads this header. */

#include <stddef.h>
#include <stdint.h>

#include "mnk/rules.h"

/* An agent that can win does so with probability `win_chance`. Failing that, it blocks a threat
 * with probability `block_chance`. Otherwise it picks a move at random, in proportion to the move's
 * weight (see lookahead.h) raised to `exponent`. With all three at 0 it plays uniformly. */
struct ttt_skill {
    double win_chance, block_chance;
    int exponent;
};

/* Plays `count` games, numbered from `first`, from an unfinished board with `mover` to move. Each
 * adds 1 to tally[its checkwin code]. `skills` holds X's and then O's. Unless they are NULL,
 * `results` receives each game's code and `moves` its moves, padded with -1 to the number of free
 * cells. */
void ttt_play_games(const ttt_rules *rules, const int8_t *cells, int mover,
                    const struct ttt_skill *skills, uint64_t key, uint64_t first, size_t count,
                    uint64_t *tally, int16_t *moves, int8_t *results);

/* Chooses a move on each unfinished board, by that board's random key. X began these games. */
void ttt_choose_moves(const ttt_rules *rules, const struct ttt_skill *skill, const int8_t *states,
                      const uint64_t *keys, size_t count, int64_t *moves);

#endif
