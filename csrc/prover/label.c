/* Proves the value of many positions, one after another. */
#include "prover/prover.h"

enum { UNKNOWN = 2 };

/* Call this when the last search has finished. It returns the position's value, or else starts the
 * next search and returns UNKNOWN. The first search is for a win, and the second for a draw. */
static int value_or_next_search(ttt_prover *prover, const int8_t *cells, int searches) {
    const Geometry *geometry = &prover->geometry;
    if (searches == 1 && ttt_prover_move(prover) != NO_CELL)
        return 1;
    if (searches == 2)
        return ttt_prover_move(prover) != NO_CELL ? 0 : -1;

    Bitboard x = 0, o = 0;
    for (int cell = popcount(geometry->cells); cell--;) {
        x = x << 1 | (cells[cell] == 1);
        o = o << 1 | (cells[cell] == 2);
    }
    bool x_is_next = popcount(x) == popcount(o);
    Bitboard mine = x_is_next ? x : o, theirs = x_is_next ? o : x;
    if (ttt_geometry_has_line(geometry, theirs))
        return -1;
    if ((x | o) == geometry->cells)
        return 0;
    ttt_prover_start(prover, mine, theirs, searches == 0, UNLIMITED);
    return UNKNOWN;
}

ttt_prover_status ttt_prover_label(ttt_prover *prover, ttt_prover_progress *progress,
                                   const int8_t *cells, int8_t *results, size_t count, int effort) {
    size_t size = (size_t)popcount(prover->geometry.cells);
    uint64_t *spent = &prover->workers[0].analyzer.effort, effort_limit = *spent + (uint64_t)effort;

    for (; progress->done < count; ++*spent) {
        if (*spent >= effort_limit)
            return TTT_PROVING;
        if (progress->searches) {
            ttt_prover_status status = ttt_prover_run(prover, 0, (int)(effort_limit - *spent));
            if (status != TTT_PROVED)
                return status;
        }
        int value =
            value_or_next_search(prover, cells + progress->done * size, progress->searches++);
        if (value != UNKNOWN) {
            results[progress->done++] = (int8_t)value;
            progress->searches = 0;
        }
    }
    return TTT_PROVED;
}
