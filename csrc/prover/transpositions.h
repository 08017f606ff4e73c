/* The transposition table: results, and the proof numbers of positions that are still open.
 *
 * Each entry holds its whole position, so none is ever mistaken for another. Mirror images share
 * one entry. Any thread may use the table at any time.
 */
#ifndef TTT_PROVER_TRANSPOSITIONS_H
#define TTT_PROVER_TRANSPOSITIONS_H

#include <stddef.h>

#include "prover/lock.h"
#include "prover/position.h"

/* Estimates of the work needed to prove that the mover succeeds, and to disprove it. */
typedef struct {
    float proof, disproof;
} ProofNumbers;

typedef struct {
    uint8_t to_canonical; /* the symmetry that gives the image which the table stores */
    Bitboard symmetries;  /* those from 1 to 63 that leave the position unchanged */
} Orientation;

/* Grows by linear hashing, a page at a time: it never pauses to copy itself. */
typedef struct {
    const Geometry *geometry;
    Lock lock;
    struct Page **pages;
    size_t page_count, page_limit;
    size_t round;  /* the greatest power of two that is at most `page_count` */
    size_t stores; /* since the last page was added */
    bool is_out_of_memory;
} TranspositionTable;

Orientation ttt_orientation_of(const Geometry *geometry, const Position *position);

/* The table will take at most `memory` bytes, or one page. False if memory ran out. */
bool ttt_tt_init(TranspositionTable *table, const Geometry *geometry, size_t memory,
                 bool is_shared);
void ttt_tt_destroy(TranspositionTable *table);

/* Whether an allocation has failed. The table then stays as large as it was. */
bool ttt_tt_is_out_of_memory(TranspositionTable *table);

/* Returns true and sets `result` if the position is solved. Otherwise it sets `numbers`, to zeros
 * if there is no entry. */
bool ttt_tt_probe(TranspositionTable *table, const Position *position, Orientation orientation,
                  Result *result, ProofNumbers *numbers);

/* Either may replace an entry that took little work. `work` is at least 1. */
void ttt_tt_store(TranspositionTable *table, const Position *position, Orientation orientation,
                  Result result, uint32_t work);
void ttt_tt_store_numbers(TranspositionTable *table, const Position *position,
                          Orientation orientation, ProofNumbers numbers, uint32_t work);

#endif
