/* The prover's state, which the certifier shares. */
#ifndef TTT_PROVER_H
#define TTT_PROVER_H

#include "prover/prove.h"
#include "prover/tree.h"

/* A node on a worker's path from the root. */
typedef struct {
    Node *node;
    ProofNumbers
        thresholds; /* the worker leaves the node when either number passes its threshold */
    Bitboard avoid; /* the attacker's moves, further up, that a small zone would refute */
    uint64_t nodes_on_entry;
} Frame;

typedef struct {
    Analyzer analyzer;
    uint64_t nodes;
    int depth; /* the frames in use */
    Frame path[MAX_CELLS + 1];
} Worker;

struct ttt_prover {
    Geometry geometry;
    TranspositionTable table;
    Lock lock; /* guards all that follows, but for the examiners */
    Tree tree;
    Node *root;
    Bitboard free_cells;
    ttt_prover_status status;
    Result result;
    int worker_count;
    Worker workers[];
};

#endif
