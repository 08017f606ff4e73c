/* Ultimate tic-tac-toe: random games, an exact search for endgames, and an engine.
 *
 * A move is a cell of the 9x9 grid. Each of the 81 `cells` holds 0, 1 or 2, the `mover` is 1 or 2,
 * `extra` is as Python's board has it, and the game is not over.
 */
#ifndef TTT_ULTIMATE_H
#define TTT_ULTIMATE_H

/* cffi reads this header. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "engine/engine.h"

typedef struct {
    int8_t cells[81];
    int mover, extra;
    bool most_boards;
} ttt_ultimate_board;

/* Plays the random games first, first + 1, ..., as ttt_play_games does. */
void ttt_ultimate_play_games(const ttt_ultimate_board *start, uint64_t key, uint64_t first,
                             size_t count, uint64_t *tally, int16_t *moves, int8_t *results);

/* As ttt_grids_observe and ttt_grids_step, for reachable states of 82 bytes: the cells of a game
 * that X began, and then its extra. */
void ttt_ultimate_observe(bool most_boards, size_t count, const int8_t *states,
                          int8_t *observations, int8_t *masks);
bool ttt_ultimate_step(bool most_boards, bool forfeit, size_t count, const int8_t *states,
                       const int64_t *actions, int8_t *observations, int8_t *masks, int8_t *next,
                       float *rewards, int8_t *done, int8_t *final_states);

/* The exact search keeps a table of at most `memory` bytes, for one ending. NULL if memory ran out.
 */
typedef struct ttt_ultimate_solver ttt_ultimate_solver;
ttt_ultimate_solver *ttt_ultimate_solver_new(size_t memory, bool avx2);
void ttt_ultimate_solver_free(ttt_ultimate_solver *solver);

/* A score is for the mover: 0 for a draw, TTT_ENGINE_WIN less the plies left for a win, and the
 * negative for a loss. The result's score is at least `target` just if the true score is, and is
 * then a lower bound, which the one move keeps. Otherwise it is an upper bound. If the search was
 * stopped, the result has no move. */
void ttt_ultimate_solve(ttt_ultimate_solver *solver, const ttt_ultimate_board *board, int target,
                        ttt_node_callback *callback, void *context, ttt_search_result *result);

/* The engine keeps a tree of at most `memory` bytes from move to move. NULL if memory ran out. */
typedef struct ttt_ultimate_engine ttt_ultimate_engine;
ttt_ultimate_engine *ttt_ultimate_engine_new(size_t memory, bool avx2);
void ttt_ultimate_engine_free(ttt_ultimate_engine *engine);

/* As ttt_engine_search. It stops early once the result is proved. */
void ttt_ultimate_search(ttt_ultimate_engine *engine, const ttt_ultimate_board *board,
                         uint64_t seed, ttt_node_callback *callback, void *context,
                         ttt_search_result *result);

/* For tuning: writes the network's inputs, as a set of bits for each small board. */
void ttt_ultimate_features(const ttt_ultimate_board *board, uint64_t *features);

#endif
