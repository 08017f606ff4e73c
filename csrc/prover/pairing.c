/* Tabu search for a pairing. Each step stops one of the heaviest open lines, in the way that
 * leaves the least potential, even if that breaks other pairs. Only `holds` says that a defence
 * is found, so the search itself needs no proof. */
#include "prover/pairing.h"

#include <limits.h>
#include <string.h>

#include "prover/plan.h"
#include "prover/popcnt.h"

/* Above this potential, a defence is too rare to be worth a search. */
enum { MAX_POTENTIAL = 3 * FULL_LINE };

/* The steps that a search may take. It gets the most if the defender is to move, because a defence
 * found then saves the most nodes. */
enum { STEPS_WITH_MOVE = 35, STEPS_WITHOUT_MOVE = 9, STEPS_TO_CONCEDE = 5 };

/* A search gets extra steps, in proportion to how far its potential is below CLOSE_POTENTIAL. */
enum { EXTRA_STEPS = 10, CLOSE_POTENTIAL = 45 };

/* Shrinking a zone stops after this many cells have proved necessary. */
enum { MAX_SETBACKS = 2 };

enum { EFFORT_TO_BEGIN = 8 };

typedef struct {
    Hypergraph lines;
    Sizes sizes; /* before any pair */
    bool has_move;
    uint64_t random;
    int effort;
} Search;

static void begin(Search *search, Plan *plan, const Lines *lines) {
    Hypergraph *graph = &search->lines;
    *plan = (Plan){.move = NO_CELL};
    memset(graph->through, 0, sizeof graph->through);
    graph->all = UINT64_MAX >> (MAX_PLAN_LINES - lines->count);
    for (int line = 0; line < lines->count; line++) {
        Bitboard gap = lines->gaps[line];
        while (popcount(gap) > MAX_GAP)
            gap = without_lsb(gap);
        if (popcount(gap) < MAX_GAP)
            plan->sizes.at_most[popcount(gap)] |= bit(line);
        plan->cells |= graph->gaps[line] = gap;
        while (gap)
            graph->through[pop_lsb(&gap)] |= bit(line);
    }
    for (int n = 1; n < MAX_GAP; n++)
        plan->sizes.at_most[n] |= plan->sizes.at_most[n - 1];
    search->sizes = plan->sizes;
    search->random = lines->span;
    search->effort = EFFORT_TO_BEGIN;
}

/* Copies those pairs of a similar position that still block a line. */
static void reuse_pairs(const Hypergraph *lines, Plan *plan, const Pairing *earlier) {
    for (Bitboard cells = earlier->cells & plan->cells; cells;) {
        int one = pop_lsb(&cells), other = earlier->partners[one];
        Bitboard stopped = lines->through[one] & lines->through[other];
        cells &= ~bit(other);
        if (one != other && stopped & open_lines(lines, plan->cover))
            pair(lines, plan, one, other);
    }
}

/* One of the heaviest open lines, at random. */
static int pick_line(Search *search, const Plan *plan) {
    Bitboard open = open_lines(&search->lines, plan->cover), heavy = open;
    for (int n = MAX_GAP; n--;)
        heavy = open & plan->sizes.at_most[n] ? open & plan->sizes.at_most[n] : heavy;
    search->random = search->random * 6364136223846793005u + 1442695040888963407u;
    Bitboard later = heavy & UINT64_MAX << (search->random >> 58);
    return lsb(later ? later : heavy);
}

/* How the lines change if a cell is used for a new pair. */
typedef struct {
    int cell;
    Bitboard reopened; /* those that its old pair stopped */
    Bitboard longer;   /* those through its old partner */
    Bitboard shorter;  /* its own, if it had none */
} CellUse;

static CellUse use_of(const Hypergraph *lines, const Plan *plan, int cell) {
    Bitboard if_paired = (Bitboard)0 - has(plan->pairing.cells, cell);
    Bitboard partners = lines->through[plan->pairing.partners[cell]] & if_paired;
    return (CellUse){cell, partners & lines->through[cell], cell == plan->move ? 0 : partners,
                     lines->through[cell] & ~if_paired};
}

/* Packs a way to block a line into one number. The lowest is the best, and ties are broken at
 * random. */
static int rank_of(const Search *search, int potential, int i, int j) {
    return potential << 10 | (int)(search->random >> (20 + 2 * i + 5 * j) & 15) << 6 | i << 3 | j;
}

/* Stops an open line without the cells of `tabu`, if it can. Returns the cells that it used. */
static Bitboard block_line(const Search *search, Plan *plan, int line, Bitboard tabu) {
    const Hypergraph *lines = &search->lines;
    CellUse uses[MAX_GAP];
    int count = 0, least = INT_MAX;
    for (Bitboard gap = lines->gaps[line] & plan->cells & ~tabu; gap;)
        uses[count++] = use_of(lines, plan, pop_lsb(&gap));

    bool may_move = search->has_move && (plan->move == NO_CELL || !has(tabu, plan->move));
    Bitboard unmoved = plan->move == NO_CELL ? 0 : lines->through[plan->move];
    for (int i = 0; i < count; i++) {
        Sizes sizes = plan->sizes;
        lengthen(&sizes, uses[i].longer);
        shorten(&sizes, uses[i].shorter);
        Cover cover = remove_cover(plan->cover, uses[i].reopened);
        Bitboard through = lines->through[uses[i].cell];

        for (int j = i + 1; j < count; j++) {
            Sizes paired = sizes;
            lengthen(&paired, uses[j].longer);
            shorten(&paired, uses[j].shorter);
            Bitboard open = open_lines(lines, remove_cover(cover, uses[j].reopened));
            open &= ~(through & lines->through[uses[j].cell]);
            int rank = rank_of(search, weight_of(&paired, open), i, j);
            least = rank < least ? rank : least;
        }
        if (may_move) {
            lengthen(&sizes, unmoved);
            Bitboard open = open_lines(lines, remove_cover(cover, unmoved)) & ~through;
            int rank = rank_of(search, weight_of(&sizes, open), i, i);
            least = rank < least ? rank : least;
        }
    }
    if (least == INT_MAX)
        return 0;

    int one = uses[least >> 3 & 7].cell, other = uses[least & 7].cell;
    unpair(lines, plan, one);
    unpair(lines, plan, other);
    if (one == other && plan->move != NO_CELL)
        unpair(lines, plan, plan->move);
    pair(lines, plan, one, other);
    return bit(one) | bit(other);
}

/* Returns true if it finds a plan that holds. Otherwise it leaves the plan with the lowest
 * potential. */
static bool tabu_search(Search *search, Plan *plan, int steps, int extra_steps) {
    Plan best = *plan;
    int least = INT_MAX;
    for (Bitboard tabu = 0;; steps--, search->effort++) {
        int potential = potential_of(&search->lines, plan);
        if (holds(&search->lines, plan, potential))
            return true;
        if (potential < least) {
            least = potential;
            best = *plan;
        }
        int closeness = least < CLOSE_POTENTIAL ? CLOSE_POTENTIAL - least : 0;
        if (steps + extra_steps * closeness / 16 <= 0)
            break;
        tabu = block_line(search, plan, pick_line(search, plan), tabu);
    }
    *plan = best;
    return false;
}

static int lightest(const Search *search, Bitboard cells) {
    int least = INT_MAX;
    while (cells) {
        int cell = pop_lsb(&cells);
        int rank = weight_of(&search->sizes, search->lines.through[cell]) * MAX_CELLS + cell;
        least = rank < least ? rank : least;
    }
    return least % MAX_CELLS;
}

/* Shrinks the zone, by giving the attacker each cell of `avoid` for which a few steps can repair
 * the plan. Returns the cells that the plan still needs: the paired ones, and those on open
 * lines. */
static Bitboard shrink(Search *search, Plan *plan, Bitboard avoid) {
    int setbacks = 0;
    for (Bitboard cells = plan->cells & avoid; cells && setbacks < MAX_SETBACKS;) {
        int cell = lightest(search, cells);
        cells &= ~bit(cell);
        Plan trial = *plan;
        concede(&search->lines, &trial, cell);
        if (tabu_search(search, &trial, STEPS_TO_CONCEDE, 0))
            *plan = trial;
        else
            setbacks++;
    }
    Bitboard needed = plan->pairing.cells;
    for (Bitboard open = open_lines(&search->lines, plan->cover); open;)
        needed |= search->lines.gaps[pop_lsb(&open)];
    return needed & plan->cells;
}

static void describe_failure(const Hypergraph *lines, const Plan *plan, Defence *defence) {
    defence->potential = potential_of(lines, plan) * (FULL_LINE / PLAN_FULL_LINE);
    for (Bitboard open = open_lines(lines, plan->cover); open; open = without_lsb(open)) {
        int weight = weight_of(&plan->sizes, only_lsb(open)) * (FULL_LINE / PLAN_FULL_LINE);
        for (Bitboard gap = lines->gaps[lsb(open)]; gap;)
            defence->weights[pop_lsb(&gap)] += weight;
    }
}

static bool find(const Lines *lines, bool has_move, Bitboard avoid, Pairing *pairing,
                 Defence *defence) {
    Search search;
    Plan plan;
    search.has_move = has_move;
    begin(&search, &plan, lines);
    reuse_pairs(&search.lines, &plan, pairing);

    int steps = has_move ? STEPS_WITH_MOVE : STEPS_WITHOUT_MOVE;
    bool is_found = tabu_search(&search, &plan, steps, EXTRA_STEPS);
    if (is_found)
        defence->zone = shrink(&search, &plan, avoid);
    else
        describe_failure(&search.lines, &plan, defence);
    defence->move = plan.move;
    defence->effort = search.effort;
    *pairing = plan.pairing;
    return is_found;
}

WITH_POPCNT static bool find_with_popcnt(const Lines *lines, bool has_move, Bitboard avoid,
                                         Pairing *pairing, Defence *defence) {
    return find(lines, has_move, avoid, pairing, defence);
}

bool ttt_find_defence(const Lines *lines, bool defender_is_next, Bitboard avoid, Pairing *pairing,
                      Defence *defence) {
    if (lines->count > MAX_PLAN_LINES || lines->potential > MAX_POTENTIAL)
        return false;
    return (has_popcnt() ? find_with_popcnt : find)(lines, defender_is_next, avoid, pairing,
                                                    defence);
}
