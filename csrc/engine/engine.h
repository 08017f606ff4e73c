/* Looks for a good move on any m,n,k board, and proves the wins and losses that it finds. */
#ifndef TTT_ENGINE_H
#define TTT_ENGINE_H

/* cffi reads this header. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "mnk/rules.h"

enum {
    TTT_ENGINE_MAX_PLY = 120,
    TTT_ENGINE_MAX_FREE = 64, /* cells, for an exhaustive search */
    TTT_ENGINE_WIN = 30000,   /* less one for each ply that the win takes */
    TTT_ENGINE_PROVED = 29000 /* a score beyond this, either way, is a proof */
};

typedef struct {
    uint64_t nodes;
    int score; /* for the mover */
    int moves, plies;
    int16_t ranking[TTT_MAX_CELLS]; /* the best first; a move that is left out is no better */
    int16_t line[TTT_ENGINE_MAX_PLY];
} ttt_search_result;

typedef struct ttt_engine ttt_engine;

/* Returns how many more nodes to search before asking again, or 0 to stop. */
typedef int ttt_node_callback(void *context);

#if 0 /* For cffi alone, which skips the lines that begin with a hash. */
extern "Python" int ttt_python_callback(void *context);
#endif

/* The transposition table takes at most `memory` bytes, and lasts from search to search.
 * NULL if memory ran out. */
ttt_engine *ttt_engine_new(const ttt_rules *rules, size_t memory);
void ttt_engine_free(ttt_engine *engine);

/* Each cell holds 0, 1 or 2, the mover is 1 or 2, and the game is not over. The result is up to
 * date whenever the callback is called. The seed breaks ties between moves. */
void ttt_engine_search(ttt_engine *engine, const uint8_t *cells, int mover, uint64_t seed,
                       ttt_node_callback *callback, void *context, ttt_search_result *result);

/* As ttt_engine_search, but it tries every move that may matter, so it also proves draws. The score
 * is TTT_ENGINE_WIN, 0 or -TTT_ENGINE_WIN, and the one move achieves it. A stopped search has no
 * move. */
void ttt_engine_solve(ttt_engine *engine, const uint8_t *cells, int mover, uint64_t seed,
                      ttt_node_callback *callback, void *context, ttt_search_result *result);

/* For tuning: writes each cell's four patterns, four bits each, for the mover and then for the
 * other side, and the strongest threat of each. */
void ttt_engine_patterns(ttt_engine *engine, const uint8_t *cells, int mover, uint16_t *patterns,
                         uint8_t *threats);

#endif
