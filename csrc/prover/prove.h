/* Proves whether one side of an m,n,k game or a cube can force a win. */
#ifndef TTT_PROVE_H
#define TTT_PROVE_H

/* cffi reads this header. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "mnk/rules.h"

/* Runs one search at a time under one set of rules, and keeps its transposition table between
 * searches. */
typedef struct ttt_prover ttt_prover;

typedef enum { TTT_PROVING, TTT_PROVED, TTT_PROVER_OUT_OF_MEMORY } ttt_prover_status;

/* It grows to about `memory` bytes at most, and has 1 to 65,535 `workers`. NULL if memory ran
 * out. */
ttt_prover *ttt_prover_new(const ttt_rules *rules, size_t memory, int workers);
void ttt_prover_free(ttt_prover *prover);

/* Starts a new search. No worker may be running. Bit i of `mine` and `theirs` is cell i. The game
 * must not be over, and the owner of `mine` is to move.
 *
 * If `attacking`, the search is for a move that wins within `moves` of the mover's own moves. If
 * not, it is for a move that keeps the other side from winning within `moves` of its moves. `moves`
 * is at least 1, and is no limit if it is at least the number of free cells.
 */
void ttt_prover_start(ttt_prover *prover, uint64_t mine, uint64_t theirs, bool attacking,
                      int moves);

/* Continues the search for about `effort` tenths of a microsecond. Each `worker`, counted from 0,
 * may run on its own thread. Any one of them can finish the proof, so the others may stop or never
 * start. */
ttt_prover_status ttt_prover_run(ttt_prover *prover, int worker, int effort);

/* After TTT_PROVED: the move that was found, or -1 if there is none. A win in one is always
 * preferred. */
int ttt_prover_move(const ttt_prover *prover);

/* Once proved without a limit: the result's relevancy zone (see position.h). */
uint64_t ttt_prover_zone(const ttt_prover *prover);

/* The positions analyzed in all searches, including those solved statically or by the table. */
uint64_t ttt_prover_nodes(ttt_prover *prover);

/* The progress of ttt_prover_label. It starts as zeros. */
typedef struct {
    size_t done;  /* the positions that have their result */
    int searches; /* started so far for the next position */
} ttt_prover_progress;

/* Sets `results` to +1, 0 or -1 for the side to move. `cells` holds 0, 1 or 2 for each cell of
 * `count` positions, each of which a game that X began can reach.
 *
 * It uses the prover's first worker for about `effort`, and is to be called again while
 * it returns TTT_PROVING. */
ttt_prover_status ttt_prover_label(ttt_prover *prover, ttt_prover_progress *progress,
                                   const int8_t *cells, int8_t *results, size_t count, int effort);

#endif
