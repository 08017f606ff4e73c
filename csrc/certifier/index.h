/* The certifier's transposition table, which finds an earlier lemma that applies to a position.
 *
 * A key only says where to look. A lemma is used only if its sets fit the position.
 */
#ifndef TTT_INDEX_H
#define TTT_INDEX_H

#include "certifier/lemmas.h"

typedef struct {
    const Geometry *geometry;
    struct Bucket *buckets;
    size_t bucket_count;
} Index;

/* A lemma that applies after a move, which may be NO_CELL. */
typedef struct {
    Lemma lemma;
    int move;
} Answer;

/* It has room for about so many `entries`, as `memory` allows. False if memory ran out. */
bool ttt_index_init(Index *index, const Geometry *geometry, uint64_t entries, size_t memory);
void ttt_index_destroy(Index *index);

/* Returns true if it sets `answer`, which has a move only if `player_to_move`. It may write a
 * lemma. */
bool ttt_index_probe(const Index *index, uint64_t key, Bitboard mine, Bitboard theirs,
                     bool player_to_move, Writer *writer, Answer *answer);

/* It may push out an answer whose `cost`, in lemmas, was less. */
void ttt_index_store(Index *index, uint64_t key, Answer answer, uint32_t cost);

#endif
