/* Solves games with gravity: Connect Four, at any size that fits a word and with any k. */
#ifndef TTT_CONNECT4_H
#define TTT_CONNECT4_H

/* cffi reads this header. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "mnk/rules.h"

/* Runs one search at a time under one set of rules, and keeps its transposition table between
 * searches. */
typedef struct ttt_connect4 ttt_connect4;

/* It grows to `memory` bytes at most, or else the least that its `workers` need. NULL if memory
 * ran out. */
ttt_connect4 *ttt_connect4_new(const ttt_rules *rules, size_t memory, int workers);
void ttt_connect4_free(ttt_connect4 *solver);

/* Starts a new search, as `ttt_prover_start` does. No mark may be above an empty cell. */
void ttt_connect4_start(ttt_connect4 *solver, uint64_t mine, uint64_t theirs, bool attacking,
                        int moves);

/* Searches about `nodes` more nodes, and returns whether the search has finished. Each `worker`,
 * counted from 0, may run on its own thread. Any one of them can finish, so the others may stop or
 * never start. */
bool ttt_connect4_run(ttt_connect4 *solver, int worker, int nodes);

/* After the search: the column that was found, or -1 if there is none. A win in one is always
 * preferred. */
int ttt_connect4_move(const ttt_connect4 *solver);

/* The positions visited for all searches. */
uint64_t ttt_connect4_nodes(const ttt_connect4 *solver);

/* The table starts small, so that a short search is cheap. When it must grow, stop the workers and
 * call `ttt_connect4_grow` until it need not. Each call takes a few milliseconds, and returns false
 * if memory ran out. No worker may run between those calls. */
bool ttt_connect4_must_grow(const ttt_connect4 *solver);
bool ttt_connect4_grow(ttt_connect4 *solver);

/* The progress of ttt_connect4_label. It starts as zeros. */
typedef struct {
    size_t done;  /* the positions that have their result */
    int searches; /* started so far for the next position */
} ttt_connect4_progress;

/* Sets `results` to +1, 0 or -1 for the side to move in each of `count` positions, finished or
 * not, of games that X began. It uses the first worker, and returns whether all are done. */
bool ttt_connect4_label(ttt_connect4 *solver, ttt_connect4_progress *progress, const int8_t *cells,
                        int8_t *results, size_t count, int nodes);

#endif
