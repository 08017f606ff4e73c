/* A candidate defence (see pairing.h), stored so that a few instructions can change it and weigh
 * it.
 *
 * Here a Bitboard can also be a set of lines. The defender's own move counts as a cell that is
 * paired with itself, and it blocks every line through that cell.
 */
#ifndef TTT_PLAN_H
#define TTT_PLAN_H

#include "prover/pairing.h"

/* A line that lacks more than MAX_GAP cells is cut short, which only makes it harder to stop.
 * One that lacks n weighs PLAN_FULL_LINE / 2^n. */
enum { MAX_PLAN_LINES = 64, MAX_GAP = 5, PLAN_FULL_LINE = 1 << MAX_GAP };

/* The attacker's lines. */
typedef struct {
    Bitboard all;
    Bitboard gaps[MAX_PLAN_LINES];
    Bitboard through[MAX_CELLS]; /* the lines through each cell */
} Hypergraph;

/* How many cells each line lacks that are neither paired nor conceded. */
typedef struct {
    Bitboard at_most[MAX_GAP];
} Sizes;

/* How many pairs stop each line, as the two bits of a number. With the move, it is 3 at most. */
typedef struct {
    Bitboard low, high;
} Cover;

typedef struct {
    Sizes sizes;
    Cover cover;
    Bitboard cells; /* those not conceded */
    int move;       /* or NO_CELL */
    Pairing pairing;
} Plan;

static inline void shorten(Sizes *sizes, Bitboard lines) {
    for (int n = 0; n < MAX_GAP - 1; n++)
        sizes->at_most[n] |= sizes->at_most[n + 1] & lines;
    sizes->at_most[MAX_GAP - 1] |= lines;
}

static inline void lengthen(Sizes *sizes, Bitboard lines) {
    for (int n = MAX_GAP - 1; n > 0; n--)
        sizes->at_most[n] &= sizes->at_most[n - 1] | ~lines;
    sizes->at_most[0] &= ~lines;
}

static inline int weight_of(const Sizes *sizes, Bitboard lines) {
    int weight = 0;
    for (int n = 0; n < MAX_GAP; n++)
        weight = 2 * weight + popcount(lines & sizes->at_most[n]);
    return weight + popcount(lines);
}

static inline Cover add_cover(Cover cover, Bitboard lines) {
    return (Cover){cover.low ^ lines, cover.high ^ (cover.low & lines)};
}

static inline Cover remove_cover(Cover cover, Bitboard lines) {
    return (Cover){cover.low ^ lines, cover.high ^ (~cover.low & lines)};
}

/* The lines that no pair stops. */
static inline Bitboard open_lines(const Hypergraph *lines, Cover cover) {
    return lines->all & ~(cover.low | cover.high);
}

static inline int potential_of(const Hypergraph *lines, const Plan *plan) {
    return weight_of(&plan->sizes, open_lines(lines, plan->cover));
}

/* Whether the potential stays below PLAN_FULL_LINE after any move of the attacker. A move doubles
 * the weight of the lines through its cell. */
static inline bool holds(const Hypergraph *lines, const Plan *plan, int potential) {
    if (potential >= PLAN_FULL_LINE || 2 * potential < PLAN_FULL_LINE)
        return potential < PLAN_FULL_LINE;
    Bitboard open = open_lines(lines, plan->cover);
    for (Bitboard cells = plan->cells & ~plan->pairing.cells; cells;)
        if (potential + weight_of(&plan->sizes, open & lines->through[pop_lsb(&cells)]) >=
            PLAN_FULL_LINE)
            return false;
    return true;
}

/* Both cells must be unpaired, and not conceded. */
static inline void pair(const Hypergraph *lines, Plan *plan, int one, int other) {
    plan->pairing.cells |= bit(one) | bit(other);
    plan->pairing.partners[one] = (uint8_t)other;
    plan->pairing.partners[other] = (uint8_t)one;
    plan->cover = add_cover(plan->cover, lines->through[one] & lines->through[other]);
    shorten(&plan->sizes, lines->through[one]);
    if (one == other)
        plan->move = one;
    else
        shorten(&plan->sizes, lines->through[other]);
}

/* Breaks a cell's pair, if it has one. */
static inline void unpair(const Hypergraph *lines, Plan *plan, int one) {
    if (!has(plan->pairing.cells, one))
        return;
    int other = plan->pairing.partners[one];
    plan->pairing.cells &= ~(bit(one) | bit(other));
    plan->cover = remove_cover(plan->cover, lines->through[one] & lines->through[other]);
    lengthen(&plan->sizes, lines->through[one]);
    if (one == other)
        plan->move = NO_CELL;
    else
        lengthen(&plan->sizes, lines->through[other]);
}

/* Lets the attacker have a cell. */
static inline void concede(const Hypergraph *lines, Plan *plan, int cell) {
    unpair(lines, plan, cell);
    plan->cells &= ~bit(cell);
    shorten(&plan->sizes, lines->through[cell]);
}

#endif
