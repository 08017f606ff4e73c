#define _DEFAULT_SOURCE /* for madvise */

#include "connect4/transpositions.h"

#include <stdlib.h>

#ifdef __linux__
#include <sys/mman.h>
#endif

enum {
    BUCKET_BYTES = 2 * sizeof(AtomicWord),
    GROWTH = 8,
    BUCKETS_PER_STEP = 1 << 13,
    HUGE_PAGE = 2 << 20
};

/* A look-up lands anywhere, so with small pages nearly each would miss the TLB too. */
static void ask_for_huge_pages(void *start, size_t bytes) {
#ifdef MADV_HUGEPAGE
    size_t lead = (0 - (uintptr_t)start) % HUGE_PAGE;
    if (bytes >= lead + HUGE_PAGE)
        madvise((char *)start + lead, (bytes - lead) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
#else
    (void)start, (void)bytes;
#endif
}

static bool allocate(Buckets *table, uint64_t bucket_count) {
    AtomicWord *entries = calloc((size_t)bucket_count, BUCKET_BYTES);
    if (!entries)
        return false;
    ask_for_huge_pages((void *)entries, (size_t)bucket_count * BUCKET_BYTES);
    *table = (Buckets){entries, bucket_count};
    return true;
}

/* Sizes are counted down from the largest, which must fit beside the one before it. */
static uint64_t size_after(const TranspositionTable *tt, uint64_t bucket_count) {
    uint64_t size = tt->max_buckets;
    while (size / GROWTH > bucket_count)
        size /= GROWTH;
    return size;
}

bool ttt_connect4_tt_init(TranspositionTable *tt, size_t memory) {
    uint64_t bucket_count = memory / BUCKET_BYTES / (GROWTH + 1) * GROWTH, most = UINT32_MAX;
    bucket_count = bucket_count < MIN_BUCKETS ? MIN_BUCKETS
                   : bucket_count < most      ? bucket_count
                                              : most;
    *tt = (TranspositionTable){.max_buckets = bucket_count};
    return allocate(&tt->current, size_after(tt, MIN_BUCKETS - 1));
}

void ttt_connect4_tt_destroy(TranspositionTable *tt) {
    free((void *)tt->current.entries);
    free((void *)tt->old.entries);
}

/* Rebuilds an entry's hash. The hashes of one bucket are so close together that their low bits tell
 * them apart. */
static uint64_t hash_in(const Buckets *table, uint64_t bucket, uint64_t entry) {
    uint64_t least = ((bucket << 32) + table->bucket_count - 1) / table->bucket_count << 32;
    return least + (((entry >> HASH_SHIFT) - least) << HASH_SHIFT >> HASH_SHIFT);
}

bool ttt_connect4_tt_grow(TranspositionTable *tt) {
    Buckets *old = &tt->old, previous = tt->current;
    if (!old->bucket_count) {
        if (!allocate(&tt->current, size_after(tt, previous.bucket_count)))
            return false;
        *old = previous;
        tt->moved = 0;
    }
    for (int i = 0; i < BUCKETS_PER_STEP && tt->moved < old->bucket_count; i++, tt->moved++)
        for (uint64_t way = 0; way < 2; way++) {
            uint64_t entry = load_relaxed(&old->entries[2 * tt->moved + way]);
            if (entry)
                insert(&tt->current, hash_in(old, tt->moved, entry), entry);
        }
    if (tt->moved == old->bucket_count) {
        free((void *)old->entries);
        *old = (Buckets){0};
    }
    return true;
}
