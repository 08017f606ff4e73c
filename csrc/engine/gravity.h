/* Looks for a good move under gravity, where a proof would take too long. */
#ifndef TTT_ENGINE_GRAVITY_H
#define TTT_ENGINE_GRAVITY_H

/* cffi reads this header. */

#include "engine/engine.h"

typedef struct ttt_gravity_engine ttt_gravity_engine;

/* These are as in engine.h, but a move is a column. */
ttt_gravity_engine *ttt_gravity_engine_new(const ttt_rules *rules, size_t memory);
void ttt_gravity_engine_free(ttt_gravity_engine *engine);
void ttt_gravity_engine_search(ttt_gravity_engine *engine, const uint8_t *cells, int mover,
                               uint64_t seed, ttt_node_callback *callback, void *context,
                               ttt_search_result *result);

#endif
