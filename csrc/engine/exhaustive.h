/* Searches for whether one side, the attacker, can force a win. It uses no heuristic pruning, so a
 * failure is a proof too. It never assumes that a mark helps its owner, so it is correct under
 * `exactly`. */
#ifndef TTT_ENGINE_EXHAUSTIVE_H
#define TTT_ENGINE_EXHAUSTIVE_H

#include "engine/search.h"

/* A move on the loaded board that wins or, unless `attacking`, that does not lose; or else NO_CELL.
 * It means nothing once the engine has stopped. At most TTT_ENGINE_MAX_FREE cells are free. */
int ttt_exhaustive_move(ttt_engine *engine, bool attacking);

#endif
