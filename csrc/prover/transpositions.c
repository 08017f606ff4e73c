#include "prover/transpositions.h"

#include <stdlib.h>

enum {
    WAYS = 4,
    BUCKET_BITS = 7,
    BUCKETS = 1 << BUCKET_BITS,
    STORES_PER_PAGE = BUCKETS * WAYS / 3
};

enum { UNSOLVED, FAILS, SUCCEEDS };

typedef struct {
    Bitboard usable[2];
    union {
        Bitboard zone;
        ProofNumbers numbers; /* while it is UNSOLVED */
    } known;
    uint32_t work; /* 0 in an empty entry */
    uint8_t mover, moves_left, status;
    int8_t move;
} Entry;

typedef struct Page {
    Entry buckets[BUCKETS][WAYS];
} Page;

Orientation ttt_orientation_of(const Geometry *geometry, const Position *position) {
    Bitboard one[MAX_SYMMETRIES], other[MAX_SYMMETRIES];
    ttt_geometry_images(geometry, position->usable[ATTACKER], one);
    ttt_geometry_images(geometry, position->usable[DEFENDER], other);

    int least = 0;
    Bitboard unchanged = 0;
    for (int i = 1; i < geometry->symmetry_count; i++) {
        least = (one[i] == one[least] ? other[i] < other[least] : one[i] < one[least]) ? i : least;
        unchanged |= one[i] == one[0] && other[i] == other[0] && i < 64 ? bit(i) : 0;
    }
    return (Orientation){(uint8_t)least, unchanged};
}

static Entry entry_for(const TranspositionTable *table, const Position *position, int symmetry) {
    return (Entry){
        .usable = {ttt_geometry_image(table->geometry, symmetry, position->usable[ATTACKER]),
                   ttt_geometry_image(table->geometry, symmetry, position->usable[DEFENDER])},
        .mover = position->mover,
        .moves_left = position->moves_left,
    };
}

static size_t hash_of(const Entry *entry) {
    uint64_t hash = entry->usable[ATTACKER] * 0x9E3779B97F4A7C15u;
    hash = ((hash ^ (hash >> 32)) + entry->usable[DEFENDER]) * 0xD6E8FEB86659FD93u;
    hash = (hash ^ (hash >> 32)) * 0xD6E8FEB86659FD93u;
    return (size_t)(hash >> 32);
}

static Entry *bucket_of(const TranspositionTable *table, const Entry *entry) {
    size_t hash = hash_of(entry);
    size_t page = (hash >> BUCKET_BITS) & (2 * table->round - 1);
    if (page >= table->page_count)
        page -= table->round;
    return table->pages[page]->buckets[hash % BUCKETS];
}

static bool has_same_marks(const Entry *entry, const Entry *other) {
    return entry->usable[ATTACKER] == other->usable[ATTACKER] &&
           entry->usable[DEFENDER] == other->usable[DEFENDER] && entry->mover == other->mover &&
           entry->work;
}

/* Updates the position's entry unless that is solved. A new position replaces the entry that took
 * the least work. */
static void insert(TranspositionTable *table, const Entry *entry) {
    Entry *bucket = bucket_of(table, entry), *cheapest = bucket;
    for (Entry *old = bucket; old < bucket + WAYS; old++) {
        if (has_same_marks(old, entry) && old->moves_left == entry->moves_left) {
            *old = old->status == UNSOLVED ? *entry : *old;
            return;
        }
        cheapest = old->work < cheapest->work ? old : cheapest;
    }
    table->stores++;
    *cheapest = *entry;
}

/* Adds a page, which takes over half the entries of an older one. False if memory ran out. */
static bool grow(TranspositionTable *table) {
    if (table->page_count == table->round) {
        Page **pages = realloc(table->pages, 2 * table->round * sizeof(Page *));
        if (!pages)
            return false;
        table->pages = pages;
    }
    Page *added = calloc(1, sizeof *added), *split = table->pages[table->page_count - table->round];
    if (!added)
        return false;

    for (int i = 0; i < BUCKETS; i++)
        for (int way = 0; way < WAYS; way++) {
            Entry *entry = &split->buckets[i][way];
            if (entry->work && hash_of(entry) >> BUCKET_BITS & table->round) {
                added->buckets[i][way] = *entry;
                entry->work = 0;
            }
        }
    table->pages[table->page_count++] = added;
    if (table->page_count == 2 * table->round)
        table->round *= 2;
    table->stores = 0;
    return true;
}

static void store(TranspositionTable *table, const Entry *entry) {
    lock_acquire(&table->lock);
    insert(table, entry);
    if (table->stores >= STORES_PER_PAGE && table->page_count < table->page_limit &&
        !table->is_out_of_memory)
        table->is_out_of_memory = !grow(table);
    lock_release(&table->lock);
}

bool ttt_tt_init(TranspositionTable *table, const Geometry *geometry, size_t memory,
                 bool is_shared) {
    /* Each page also costs up to two places in the list, and the allocator's header. */
    size_t pages = memory / (sizeof(Page) + 4 * sizeof(Page *));
    size_t most = (size_t)1 << (32 - BUCKET_BITS); /* that the hash can tell apart */
    *table = (TranspositionTable){
        .geometry = geometry, .page_limit = pages < most ? pages : most, .round = 1};
    lock_init(&table->lock, is_shared);
    table->pages = malloc(sizeof(Page *));
    if (table->pages && (table->pages[0] = calloc(1, sizeof(Page))) != NULL)
        table->page_count = 1;
    else
        free(table->pages);
    return table->page_count;
}

void ttt_tt_destroy(TranspositionTable *table) {
    for (size_t i = 0; i < table->page_count; i++)
        free(table->pages[i]);
    free(table->pages);
}

bool ttt_tt_is_out_of_memory(TranspositionTable *table) {
    lock_acquire(&table->lock);
    bool is_out = table->is_out_of_memory;
    lock_release(&table->lock);
    return is_out;
}

/* A win stands if the attacker is given more moves, and a defence if it is given fewer. */
static bool decides(const Entry *entry, int moves_left) {
    if (entry->status == UNSOLVED)
        return false;
    bool attacker_wins = (entry->status == SUCCEEDS) == (entry->mover == ATTACKER);
    return attacker_wins ? entry->moves_left <= moves_left : entry->moves_left >= moves_left;
}

bool ttt_tt_probe(TranspositionTable *table, const Position *position, Orientation orientation,
                  Result *result, ProofNumbers *numbers) {
    int symmetry = orientation.to_canonical;
    Entry wanted = entry_for(table, position, symmetry), found = wanted;

    lock_acquire(&table->lock);
    const Entry *bucket = bucket_of(table, &wanted);
    for (const Entry *entry = bucket; entry < bucket + WAYS && found.status == UNSOLVED; entry++)
        if (has_same_marks(entry, &wanted) &&
            (entry->moves_left == wanted.moves_left || decides(entry, wanted.moves_left)))
            found = *entry;
    lock_release(&table->lock);

    if (found.status == UNSOLVED) {
        *numbers = found.known.numbers;
        return false;
    }
    *result = (Result){free_cells_of(position), found.status == SUCCEEDS, NO_CELL};
    if (found.moves_left == UNLIMITED) /* under a limit, zones mean nothing */
        result->zone = ttt_geometry_preimage(table->geometry, symmetry, found.known.zone);
    if (found.move != NO_CELL)
        result->move =
            (int8_t)lsb(ttt_geometry_preimage(table->geometry, symmetry, bit(found.move)));
    return true;
}

void ttt_tt_store(TranspositionTable *table, const Position *position, Orientation orientation,
                  Result result, uint32_t work) {
    int symmetry = orientation.to_canonical;
    Entry entry = entry_for(table, position, symmetry);
    entry.known.zone = ttt_geometry_image(table->geometry, symmetry, result.zone);
    entry.work = work;
    entry.status = result.mover_succeeds ? SUCCEEDS : FAILS;
    entry.move = result.move;
    if (result.move != NO_CELL)
        entry.move = (int8_t)lsb(ttt_geometry_image(table->geometry, symmetry, bit(result.move)));
    store(table, &entry);
}

void ttt_tt_store_numbers(TranspositionTable *table, const Position *position,
                          Orientation orientation, ProofNumbers numbers, uint32_t work) {
    Entry entry = entry_for(table, position, orientation.to_canonical);
    entry.known.numbers = numbers;
    entry.work = work;
    store(table, &entry);
}
