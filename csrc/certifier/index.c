#include "certifier/index.h"

#include <stdlib.h>

enum { WAYS = 4 };

typedef struct {
    Bitboard own, zone;
    uint32_t number; /* 0 in an empty entry */
    uint16_t tag;    /* more of the key */
    int8_t move;
    uint8_t priority; /* the binary digits of its cost, plus 1 */
} Entry;

typedef struct Bucket {
    Entry entries[WAYS];
} Bucket;

static Entry *entries_for(const Index *index, uint64_t key) {
    return index->buckets[(key >> 16) % index->bucket_count].entries;
}

bool ttt_index_init(Index *index, const Geometry *geometry, uint64_t entries, size_t memory) {
    size_t most = memory / sizeof(Bucket);
    index->geometry = geometry;
    index->bucket_count = 1 + (entries / WAYS < most ? (size_t)(entries / WAYS) : most);
    index->buckets = calloc(index->bucket_count, sizeof(Bucket));
    return index->buckets != NULL;
}

void ttt_index_destroy(Index *index) { free(index->buckets); }

bool ttt_index_probe(const Index *index, uint64_t key, Bitboard mine, Bitboard theirs,
                     bool player_to_move, Writer *writer, Answer *answer) {
    const Geometry *geometry = index->geometry;
    const Entry *entries = entries_for(index, key);
    for (const Entry *entry = entries; entry < entries + WAYS; entry++) {
        if (!entry->number || entry->tag != (uint16_t)key ||
            (entry->move != NO_CELL && !player_to_move))
            continue;
        for (int symmetry = 0; symmetry < geometry->symmetry_count; symmetry++) {
            Bitboard own = ttt_geometry_image(geometry, symmetry, entry->own);
            Bitboard move = ttt_geometry_image(geometry, symmetry, cell_or_none(entry->move));
            if (own & ~(mine | move))
                continue;
            Bitboard zone = ttt_geometry_image(geometry, symmetry, entry->zone);
            if ((zone | move) & theirs)
                continue;
            answer->move = move ? lsb(move) : NO_CELL;
            answer->lemma = symmetry ? ttt_write_mirror(writer, own, zone, symmetry, entry->number)
                                     : (Lemma){own, zone, entry->number};
            return true;
        }
    }
    return false;
}

void ttt_index_store(Index *index, uint64_t key, Answer answer, uint32_t cost) {
    Entry *entries = entries_for(index, key), *cheapest = entries;
    for (Entry *entry = entries; entry < entries + WAYS; entry++)
        cheapest = entry->priority < cheapest->priority ? entry : cheapest;
    uint8_t priority = 1;
    for (; cost; cost /= 2)
        priority++;
    Lemma lemma = answer.lemma;
    *cheapest =
        (Entry){lemma.own, lemma.zone, lemma.number, (uint16_t)key, (int8_t)answer.move, priority};
}
