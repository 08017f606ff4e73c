/* The transposition table: what earlier searches found out about a position. */
#ifndef TTT_ENGINE_TRANSPOSITIONS_H
#define TTT_ENGINE_TRANSPOSITIONS_H

#include "engine/board.h"

typedef enum { NO_BOUND, UPPER_BOUND, LOWER_BOUND, EXACT } Bound;

typedef struct {
    uint64_t check;
    int16_t score, move, depth;
    uint8_t bound, age;
} Entry;

typedef struct {
    Entry *entries;
    size_t bucket_count; /* a power of two */
    uint8_t age;         /* counts the searches */
} TranspositionTable;

/* The table counts a win's plies from its own position, and the search counts from the root. */
static inline int16_t adjust_win_score(int score, int plies) {
    int gain = score > TTT_ENGINE_PROVED ? plies : score < -TTT_ENGINE_PROVED ? -plies : 0;
    return (int16_t)(score + gain);
}

static inline Entry *bucket_for(const TranspositionTable *table, const Board *board) {
    return &table->entries[2 * (board->plies[board->ply].key.index & (table->bucket_count - 1))];
}

static inline Entry tt_probe(const TranspositionTable *table, const Board *board) {
    const Entry *bucket = bucket_for(table, board);
    for (int i = 0; i < 2; i++)
        if (bucket[i].check == board->plies[board->ply].key.check && bucket[i].bound != NO_BOUND) {
            Entry entry = bucket[i];
            entry.score = adjust_win_score(entry.score, -board->ply);
            return entry;
        }
    return (Entry){.move = NO_CELL};
}

/* A bucket's first entry keeps this search's deepest result, and its second the newest. */
static inline void tt_store(TranspositionTable *table, const Board *board, int score, Bound bound,
                            int move, int depth) {
    Entry *bucket = bucket_for(table, board);
    uint64_t check = board->plies[board->ply].key.check;
    bool keeps_first = bucket->check != check && bucket->age == table->age && bucket->depth > depth;

    bucket[keeps_first] = (Entry){check,          adjust_win_score(score, board->ply),
                                  (int16_t)move,  (int16_t)depth,
                                  (uint8_t)bound, table->age};
}

#endif
