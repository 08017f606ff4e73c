#include "prover/tree.h"

#include <stdlib.h>

enum { BLOCK_NODES = 64 };

typedef struct Block {
    struct Block *next;
    Node nodes[BLOCK_NODES];
} Block;

static void remove_from_idle(Node *node) {
    if (!node->older)
        return;
    node->older->newer = node->newer;
    node->newer->older = node->older;
    node->older = NULL;
}

/* Turns a node's children back into untried moves. What its failed moves showed is kept. */
static void collapse(Tree *tree, Node *node) {
    remove_from_idle(node);
    while (node->children) {
        Node *child = node->children;
        node->children = child->sibling;
        node->untried |= bit(child->move);
        node->tried--;
        ttt_tree_discard(tree, child);
    }
}

static Node *recycle(Tree *tree) {
    Node *node = tree->discarded;
    tree->discarded = node->sibling;
    remove_from_idle(node);
    for (Node *child = node->children, *next; child; child = next) {
        next = child->sibling;
        ttt_tree_discard(tree, child);
    }
    return node;
}

static bool add_block(Tree *tree) {
    Block *block = malloc(sizeof *block);
    if (!block)
        return false;
    block->next = tree->blocks;
    tree->blocks = block;
    tree->blocks_left -= tree->blocks_left > 0;
    tree->unused = BLOCK_NODES;
    return true;
}

void ttt_tree_init(Tree *tree, size_t memory) {
    *tree = (Tree){.blocks_left = memory / sizeof(Block)};
    tree->idle.older = tree->idle.newer = &tree->idle;
}

void ttt_tree_destroy(Tree *tree) {
    for (Block *block = tree->blocks, *next; block; block = next) {
        next = block->next;
        free(block);
    }
}

Node *ttt_tree_new_node(Tree *tree) {
    /* With nothing discarded, every idle node is part of the tree. */
    if (!tree->discarded && !tree->unused && !tree->blocks_left && tree->idle.newer != &tree->idle)
        collapse(tree, tree->idle.newer);
    if (!tree->discarded && !tree->unused && !add_block(tree))
        return NULL;

    Node *node = tree->discarded ? recycle(tree) : &tree->blocks->nodes[--tree->unused];
    node->children = node->older = NULL;
    node->workers = 0;
    return node;
}

void ttt_tree_discard(Tree *tree, Node *node) {
    node->sibling = tree->discarded;
    tree->discarded = node;
}

void ttt_tree_enter(Node *node) {
    node->workers++;
    remove_from_idle(node);
}

void ttt_tree_leave(Tree *tree, Node *node) {
    if (--node->workers || !node->children)
        return;
    node->newer = &tree->idle;
    node->older = tree->idle.older;
    node->older->newer = node->newer->older = node;
}
