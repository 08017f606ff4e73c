/* 3x3 games between two policies, each move one draw from an alias table (Walker's method).
 *
 * A position with n possible moves owns n slots in a row. A slot is three numbers: a threshold,
 * the link to follow below it, and the link to follow otherwise. A link leads to a position:
 *
 *     bits   31..8            7..4                    3..0
 *            its first slot   the move that led here  its number of slots
 *
 * Slots 1, 2 and 3 stand for the games that ended with that checkwin code. Each links to itself
 * with the move 15, so every game takes nine steps and needs no branch.
 *
 * A game's random numbers depend only on the key and its own number, so any thread may play it.
 */
#ifndef TTT_PLAYOUT_H
#define TTT_PLAYOUT_H

/* cffi reads this header. */

#include <stddef.h>
#include <stdint.h>

/* Plays the games first, first + 1, ... and adds each to tally[its checkwin code]. Unless they are
 * NULL, `moves` gets nine moves for each, padded with -1, and `results` its code. */
void ttt_play_policy_games(const uint32_t *slots, uint32_t start, uint64_t key, uint64_t first,
                           size_t count, uint64_t tally[4], int8_t *moves, int8_t *results);

#endif
