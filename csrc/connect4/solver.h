/* What the files of the solver share. */
#ifndef TTT_CONNECT4_SOLVER_H
#define TTT_CONNECT4_SOLVER_H

#include "connect4/connect4.h"
#include "connect4/transpositions.h"

/* A position with a choice of moves, and how far its search has come. */
typedef struct {
    Position position;
    uint64_t hash, nodes_before;
    int target, best;
    int sign; /* turns its score into the parent's, across any forced moves between them */
    int tried, count, deferred;
    uint8_t order[MAX_COLUMNS];
    Bitboard threats[MAX_COLUMNS]; /* after the move in each column */
    uint64_t hashes[MAX_COLUMNS];
} Frame;

/* The stack is explicit, so that a search can pause. */
typedef struct {
    AtomicWord nodes;
    int depth; /* of the current frame, or -1 before the search starts */
    Frame frames[MAX_MARKS];
} Worker;

enum { BUSY_BITS = 8 };

struct ttt_connect4 {
    Shape shape;
    Bitboard columns[MAX_COLUMNS]; /* empty past the last */
    bool has_avx2;
    TranspositionTable tt;

    Position root;
    int target;
    AtomicWord answer; /* 0 until there is one */

    AtomicWord busy[1 << BUSY_BITS]; /* hashes of positions that some worker is searching */
    int worker_count;
    Worker workers[];
};

/* Sets the answer, which is one word so that threads cannot mix two. */
static inline void answer(ttt_connect4 *solver, int column, int bound) {
    store_relaxed(&solver->answer, (uint64_t)((bound + MAX_MARKS) << 8 | (column + 1)));
}

/* Starts or continues a worker's search, for about this many nodes. */
void ttt_connect4_search(ttt_connect4 *solver, Worker *worker, int nodes);

#endif
