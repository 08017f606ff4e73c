#include "prover/threats.h"

#include <string.h>

#include "prover/popcnt.h"

/* A higher limit on states leaves the prover fewer nodes, but makes each of them slower. */
enum { MAX_STATES = 1024, HASH_BITS = 12 };

/* A position that some threats and their blocks lead to. */
typedef struct {
    Bitboard own, other; /* the cells that each side may use, as in Position */
    Bitboard threats;    /* includes every cell on which a mark would be a threat */
    int16_t parent;
    int8_t move;   /* the threat that led here */
    int8_t forced; /* the cell on which the other side threatens to win, or NO_CELL */
    int8_t moves_left;
} State;

/* The search is breadth first, so these are its queue. */
typedef struct {
    int count;
    State states[MAX_STATES];
    uint16_t slots[1 << HASH_BITS]; /* a hash table of indexes into `states` */
} Queue;

/* Returns the free cells of a side's lines through `cell` that lack exactly so many marks. */
static inline Bitboard gaps_through(const Geometry *geometry, int cell, Bitboard usable,
                                    Bitboard free_cells, int missing) {
    Bitboard gaps = 0;
    for (const Bitboard *line = geometry->lines_through[cell]; *line; line++)
        gaps |= (!(*line & ~usable) & (popcount(*line & free_cells) == missing)) ? *line : 0;
    return gaps & free_cells;
}

/* Independent threats reach the same state in any order, and it is searched only once. */
static inline void push_if_new(Queue *queue, State state) {
    uint64_t hash = (state.own * 0x9E3779B97F4A7C15u + state.other) * 0xD6E8FEB86659FD93u;
    uint16_t *slot = &queue->slots[hash >> (64 - HASH_BITS)];
    if (queue->states[*slot].own == state.own && queue->states[*slot].other == state.other)
        return;
    *slot = (uint16_t)queue->count;
    queue->states[queue->count++] = state;
}

/* Follows a win back from its last move, which makes the threats `wins`. */
static ThreatWin trace_back(const Geometry *geometry, const Queue *queue, const State *state,
                            int move, Bitboard wins) {
    Bitboard zone = wins | bit(move) | (queue->states->own & ~state->own) |
                    (queue->states->other & ~state->other);
    for (;; move = state->move, state = &queue->states[state->parent]) {
        /* One more mark must not give the other side a win in one, which it would play instead. */
        Lines lines;
        Bitboard other = state->other & ~bit(move);
        ttt_lines_find(&lines, geometry, other, other & state->own, 2);
        zone |= lines.threats;
        if (state == queue->states)
            return (ThreatWin){move, zone, queue->count};
    }
}

static ThreatWin search(const Geometry *geometry, State root) {
    Queue queue;
    memset(queue.slots, 0, sizeof queue.slots);
    queue.states[0] = root;
    queue.count = 1;

    for (int next = 0; next < queue.count && queue.states[next].moves_left >= 2; next++) {
        const State *state = &queue.states[next];
        Bitboard moves = state->forced == NO_CELL ? state->threats : bit(state->forced);
        while (moves) {
            int move = pop_lsb(&moves);
            Bitboard other = state->other & ~bit(move), free_cells = state->own & other;
            Bitboard wins = gaps_through(geometry, move, state->own, free_cells, 1);
            if (more_than_one(wins))
                return trace_back(geometry, &queue, state, move, wins);
            if (!wins || queue.count == MAX_STATES)
                continue;

            Bitboard own = state->own & ~wins;
            free_cells &= ~wins;
            Bitboard losses = gaps_through(geometry, lsb(wins), other, free_cells, 1);
            Bitboard threats = gaps_through(geometry, move, own, free_cells, 2);
            if (!more_than_one(losses))
                push_if_new(&queue, (State){own, other, (state->threats & free_cells) | threats,
                                            (int16_t)next, (int8_t)move,
                                            (int8_t)(losses ? lsb(losses) : NO_CELL),
                                            (int8_t)(state->moves_left - 1)});
        }
    }
    return (ThreatWin){NO_CELL, 0, queue.count};
}

WITH_POPCNT static ThreatWin search_with_popcnt(const Geometry *geometry, State root) {
    return search(geometry, root);
}

ThreatWin ttt_find_threat_win(const Geometry *geometry, const Position *position,
                              const Lines lines[2], int side) {
    Bitboard losses = lines[!side].wins;
    State root = {.own = position->usable[side],
                  .other = position->usable[!side],
                  .threats = lines[side].threats,
                  .forced = (int8_t)(losses ? lsb(losses) : NO_CELL),
                  .moves_left = (int8_t)position->moves_left};
    return (has_popcnt() ? search_with_popcnt : search)(geometry, root);
}
