#include "prover/lines.h"

#include "prover/popcnt.h"

/* The starts of the lines in one direction that lie within `usable` and are worth listing. */
static Bitboard live_starts(const Direction *direction, int k, Bitboard usable, Bitboard marks) {
    Bitboard starts = starts_within(direction, k, usable);
    Bitboard followed = starts & (starts >> direction->step);
    if (!followed)
        return starts;

    /* Two neighbouring lines differ in one cell each. If one of those cells is marked, its line is
     * completed no later than the other line, which can therefore be dropped. */
    Bitboard far_end_marked = marks >> (k * direction->step);
    Bitboard next_is_enough = followed & far_end_marked;
    Bitboard this_is_enough = followed & marks & ~far_end_marked;
    return starts & ~next_is_enough & ~(this_is_enough << direction->step);
}

static void find(Lines *lines, const Geometry *geometry, Bitboard usable, Bitboard free_cells,
                 int moves) {
    int count = 0, potential = 0;
    Bitboard span = 0, wins = 0, threats = 0, forks = 0;

    for (int d = 0; d < geometry->direction_count; d++) {
        const Direction *direction = &geometry->directions[d];
        Bitboard starts = live_starts(direction, geometry->k, usable, usable & ~free_cells);
        Bitboard own_span = 0;
        while (starts) {
            Bitboard line = direction->pattern << pop_lsb(&starts);
            Bitboard gap = line & free_cells;
            int missing = popcount(gap);
            if (missing > moves)
                continue;
            lines->gaps[count] = gap;
            lines->weights[count++] = FULL_LINE >> missing;
            potential += FULL_LINE >> missing;
            own_span |= line;
            wins |= missing == 1 ? gap : 0;
            forks |= missing == 2 ? gap & threats : 0;
            threats |= missing == 2 ? gap : 0;
        }
        span |= lines->spans[d] = own_span;
    }
    lines->count = count;
    lines->potential = potential;
    lines->span = span;
    lines->wins = wins;
    lines->threats = threats;
    lines->forks = forks;
}

WITH_POPCNT static void find_with_popcnt(Lines *lines, const Geometry *geometry, Bitboard usable,
                                         Bitboard free_cells, int moves) {
    find(lines, geometry, usable, free_cells, moves);
}

void ttt_lines_find(Lines *lines, const Geometry *geometry, Bitboard usable, Bitboard free_cells,
                    int moves) {
    (has_popcnt() ? find_with_popcnt : find)(lines, geometry, usable, free_cells, moves);
}

Bitboard ttt_lines_fork_cells(const Lines *lines, int fork) {
    Bitboard cells = 0;
    for (int i = 0; i < lines->count; i++)
        if (lines->weights[i] == FULL_LINE / 4 && has(lines->gaps[i], fork))
            cells |= lines->gaps[i];
    return cells;
}
