/* The open positions of a proof search, in a pool of bounded size.
 *
 * When the pool is full, the node that has been idle longest loses its children. The
 * transposition table has their proof numbers, so the search can soon take up where it left off.
 */
#ifndef TTT_TREE_H
#define TTT_TREE_H

#include <stddef.h>

#include "prover/analysis.h"

typedef struct Node {
    struct Node *children, *sibling;
    ProofNumbers numbers;
    uint32_t work;              /* positions analyzed here and below */
    uint16_t workers;           /* how many have it on their path */
    uint8_t move;               /* the one that led here */
    uint8_t tried;              /* the moves that have a child, or have failed */
    struct Node *older, *newer; /* its neighbours among the idle nodes, if it is one */
    Bitboard untried;           /* moves that are still to get a child */
    Bitboard analyzing;         /* moves whose position some worker is analyzing now */
    Bitboard unrefuted;         /* the free cells within the zone of every failed move */
    Bitboard zone;              /* the free cells within the zone of any failed move */
    Analysis analysis;
} Node;

typedef struct {
    struct Block *blocks;
    size_t blocks_left; /* that may still be allocated */
    size_t unused;      /* nodes of the newest block */
    Node *discarded;    /* whole subtrees, taken apart only as nodes are needed */
    Node idle;          /* closes the ring of nodes that have children but no worker */
} Tree;

/* The tree will take at most `memory` bytes, unless the workers' paths and the children of the
 * nodes on them need more. */
void ttt_tree_init(Tree *tree, size_t memory);
void ttt_tree_destroy(Tree *tree);

/* A node with no children or workers, or NULL if memory ran out. */
Node *ttt_tree_new_node(Tree *tree);

/* Gives back a node, which nothing may point to any more, and all that are below it. */
void ttt_tree_discard(Tree *tree, Node *node);

/* A worker calls these when it enters a node and when it leaves it. */
void ttt_tree_enter(Node *node);
void ttt_tree_leave(Tree *tree, Node *node);

#endif
