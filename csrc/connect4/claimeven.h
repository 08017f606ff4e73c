/* Allis's claimeven rule, extended. It gives a bound, without search, for the side that has just
 * moved (the follower), which answers each move of the other side (the leader) in the same column.
 *
 * The follower claims every second free cell, counting down from the top of each column, and the
 * leader gets the cell below each claim. Where a column's lowest free cell is left over, the leader
 * may have that too, and the follower answers with another such cell. So there must be an even
 * number of those. If there is not, the follower needs a threat on a cell that it would not claim,
 * and in that column counts down from there instead: the game cannot go past that cell.
 */
#ifndef TTT_CONNECT4_CLAIMEVEN_H
#define TTT_CONNECT4_CLAIMEVEN_H

#include "connect4/position.h"

enum { NO_BOUND = -MAX_MARKS };

typedef struct {
    Bitboard claims;
    Bitboard beyond;      /* the cells above a claim that wins, which nobody gets */
    Bitboard refutations; /* empty if the plan can be followed, and the leader then gets no line */
} Claimeven;

/* `position` has the leader to move. It has no branch, so that it can be vectorised. */
INLINE Claimeven claimeven(Shape shape, Position position) {
    const int across = shape.rows + 1;
    Bitboard free = shape.cells ^ position.taken, later = free ^ playable(shape, position.taken);
    Bitboard theirs = position.mine ^ position.taken, is_odd = mask_if(position.free & 1);

    Bitboard odd_threat = only_lsb(position.their_threats & later & ~shape.even) & is_odd;
    Bitboard its_top = (shape.cells + odd_threat) & ~shape.cells;
    Bitboard claims = (shape.even ^ (its_top - (its_top >> shape.rows))) & later;
    Bitboard beyond = above(shape, position.their_threats & claims);
    Bitboard leader = position.mine | (free & ~claims & ~beyond);

    /* The leader cannot complete a line that lies above all the claims of one of the follower's
     * horizontal lines. If that horizontal line already has a mark at one end, the same holds for a
     * line that starts one column further on. */
    Bitboard horizontal = line_starts(shape, theirs | claims, across);
    int to_end = (shape.k - 1) * across % 64; /* a line that would wrap has no start */
    horizontal |= (horizontal & theirs) << across | (horizontal & theirs >> to_end) >> across;
    Bitboard too_late = above(shape, horizontal);
    Bitboard lines = line_starts(shape, leader, 1) |
                     (line_starts(shape, leader, across - 1) & ~(too_late << (shape.k - 1))) |
                     (line_starts(shape, leader, across) & ~too_late) |
                     (line_starts(shape, leader, across + 1) & ~too_late);
    return (Claimeven){claims, beyond, lines | (odd_threat ? 0 : is_odd)};
}

/* The least that the follower scores, or NO_BOUND. */
INLINE int claimeven_bound(Shape shape, Position position) {
    Claimeven plan = claimeven(shape, position);
    if (plan.refutations)
        return NO_BOUND;
    if (plan.beyond)
        return 1 + popcount(plan.beyond) / 2;
    return has_line(shape, (position.mine ^ position.taken) | plan.claims);
}

#endif
