/* Alpha-beta search. It prunes and reduces by heuristics, but a win or a loss is always a proof: a
 * position counts as lost only when every move in it has been refuted. */
#ifndef TTT_ENGINE_SEARCH_H
#define TTT_ENGINE_SEARCH_H

#include "engine/move_picker.h"
#include "engine/transpositions.h"

enum { WIN = TTT_ENGINE_WIN, PROVED = TTT_ENGINE_PROVED, MAX_DEPTH = 64 };

typedef struct {
    int length;
    int16_t moves[TTT_ENGINE_MAX_PLY];
} PrincipalVariation;

/* What the search keeps for each ply, off the thread's stack, which may be small. */
typedef struct {
    PrincipalVariation best;
    int killer;
    MovePicker moves;
} Frame;

struct ttt_engine {
    TranspositionTable table;
    ttt_node_callback *callback;
    void *context;
    ttt_search_result *result;
    uint64_t node_limit;
    bool stopped;
    History history;
    int weights[TTT_MAX_CELLS]; /* for the exhaustive search, one position at a time */
    Frame frames[TTT_ENGINE_MAX_PLY + 1];
    Board board;
};

static inline bool must_stop(ttt_engine *engine) {
    uint64_t nodes = engine->board.nodes;
    if (nodes >= engine->node_limit && !engine->stopped) {
        engine->result->nodes = nodes;
        int more = engine->callback(engine->context);
        engine->stopped = more <= 0;
        engine->node_limit = nodes + (uint64_t)(more > 0 ? more : 0);
    }
    return engine->stopped;
}

int ttt_evaluate(const Board *board);

/* Returns the mover's score after `move`, which has this `rank` in the move order, from 0.
 * `extra_reduction` is in fractions of a ply. If the score is above alpha, the next frame holds the
 * principal variation. The score means nothing once the engine has stopped. */
int ttt_search_move(ttt_engine *engine, int move, int rank, int extra_reduction, int alpha,
                    int beta, int depth);

/* Sets this ply's principal variation to `move`, followed by the next frame's. */
void ttt_update_pv(ttt_engine *engine, int move);

#endif
