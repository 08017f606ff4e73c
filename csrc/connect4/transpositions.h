/* The transposition table, which stores a bound on each position's score.
 *
 * A hash is a position's key times an odd number, so no two positions have the same hash. Its high
 * bits choose a bucket of two entries, and the entry stores the bits that the bucket does not
 * determine. An entry is one word, so threads need no lock.
 */
#ifndef TTT_CONNECT4_TRANSPOSITIONS_H
#define TTT_CONNECT4_TRANSPOSITIONS_H

#include <stddef.h>

#include "connect4/atomic.h"
#include "connect4/position.h"

/* An entry's fields, from its lowest bit: the score plus 32, whether that is an upper bound, the
 * logarithm of the work that it took, and the hash. So an empty entry is a lower bound of -32,
 * which is always true. */
enum { SCORE_MASK = 63, SCORE_OFFSET = 32, IS_UPPER = 64, WORK_SHIFT = 7, MAX_WORK = 15 };
enum { HASH_SHIFT = 11, MIN_BUCKETS = 1 << HASH_SHIFT };

typedef struct {
    AtomicWord *entries;
    uint64_t bucket_count;
} Buckets;

typedef struct {
    Buckets current, old; /* `old` is in use only while the table grows */
    uint64_t moved, max_buckets;
} TranspositionTable;

/* The table will take at most `memory` bytes, or MIN_BUCKETS if that is more. False if memory ran
 * out. */
bool ttt_connect4_tt_init(TranspositionTable *tt, size_t memory);
void ttt_connect4_tt_destroy(TranspositionTable *tt);

/* Moves some entries to a larger table, which the first call allocates. False if memory ran out. */
bool ttt_connect4_tt_grow(TranspositionTable *tt);

/* In each column, the key has the mover's marks, and above the top mark a bit that shows the
 * height. To get a child's key, add the move to the key that the other side would have here. */
INLINE Bitboard key_of(Shape shape, Bitboard mine, Bitboard taken) {
    return mine + taken + shape.bottom;
}

/* A position shares its entry with its mirror image. */
INLINE uint64_t canonical_hash(Bitboard key, Bitboard image) {
    return (image < key ? image : key) * 0x9E3779B97F4A7C15u;
}

INLINE uint64_t hash_of(Shape shape, Position position) {
    Bitboard key = key_of(shape, position.mine, position.taken);
    return canonical_hash(key, mirrored(shape, key));
}

INLINE AtomicWord *bucket_for(const Buckets *table, uint64_t hash) {
    return table->entries + 2 * ((hash >> 32) * table->bucket_count >> 32);
}

INLINE bool matches(uint64_t entry, uint64_t hash) {
    return (entry ^ hash << HASH_SHIFT) >> HASH_SHIFT == 0;
}

/* Sets `bound`, and returns whether it decides if the position scores at least `target`. */
INLINE bool tt_probe(const Buckets *table, uint64_t hash, int target, int *bound) {
    const AtomicWord *bucket = bucket_for(table, hash);
    uint64_t first = load_relaxed(bucket), second = load_relaxed(bucket + 1);
    uint64_t entry = matches(first, hash) ? first : matches(second, hash) ? second : 0;
    *bound = (int)(entry & SCORE_MASK) - SCORE_OFFSET;
    return (*bound < target) == ((entry & IS_UPPER) != 0);
}

/* A bucket's first entry is replaced only by one that took as much work. Its second is always
 * replaced. */
INLINE void insert(const Buckets *table, uint64_t hash, uint64_t entry) {
    AtomicWord *bucket = bucket_for(table, hash);
    uint64_t first = load_relaxed(bucket), work = MAX_WORK << WORK_SHIFT;
    bool is_same = matches(first, hash),
         replaces_first = is_same || (entry & work) >= (first & work);
    store_relaxed(bucket + 1, is_same ? load_relaxed(bucket + 1) : replaces_first ? first : entry);
    store_relaxed(bucket, replaces_first ? entry : first);
}

INLINE void tt_store(const Buckets *table, uint64_t hash, int target, int bound, uint64_t nodes) {
    uint64_t work = 0;
    while ((nodes >>= 2) && work < MAX_WORK)
        work++;
    insert(table, hash,
           hash << HASH_SHIFT | work << WORK_SHIFT | (bound < target ? IS_UPPER : 0u) |
               (uint64_t)(bound + SCORE_OFFSET));
}

#endif
