/* What a mark on a free cell would make. The names are gomoku's, but hold for any k: a four lacks
 * one mark of a full line, a three lacks two, a two lacks three, and a one lacks more. Only live
 * lines count: those that could still win. */
#ifndef TTT_ENGINE_PATTERNS_H
#define TTT_ENGINE_PATTERNS_H

#include "engine/engine.h"
#include "mnk/bitboard.h"

enum { DIRECTIONS = TTT_DIRECTIONS, PATTERN_BITS = 4, PATTERN_MASK = 15 };

/* In one direction. Ones and twos are graded by the number of lines that they could fill. */
typedef enum {
    DEAD,
    ONE,
    OPEN_ONE,
    WIDE_ONE,
    TWO,
    OPEN_TWO,
    WIDE_TWO,
    WIDEST_TWO,
    THREE,
    OPEN_THREE, /* one cell makes it an open four */
    WIDE_THREE, /* several do */
    FOUR,
    OPEN_FOUR, /* two cells complete it */
    FIVE,
    PATTERNS
} Pattern;

/* In all four directions together. */
typedef enum {
    MAKES_NO_THREAT,
    MAKES_OPEN_THREE,
    MAKES_DOUBLE_THREE,
    MAKES_FOUR,
    MAKES_FOUR_AND_MORE, /* and a three that is not open */
    MAKES_FOUR_THREE,
    MAKES_OPEN_FOUR, /* or two fours */
    MAKES_FIVE,
    THREATS
} Threat;

/* The number of unordered pairs of patterns, and of unordered sets of four. Each such set is a
 * "kind" of cell. */
enum {
    PATTERN_PAIRS = PATTERNS * (PATTERNS + 1) / 2,
    KINDS = PATTERN_PAIRS * (PATTERNS + 2) * (PATTERNS + 3) / 12
};

/* The places of a track, as one side sees them. A line that starts on a `spoiled` place has one of
 * the side's own marks just beyond an end, where the rules let no overline win. */
typedef struct {
    Bitboard own, blocked, spoiled;
} Track;

/* The first places of the live lines through a free `place`. */
static inline Bitboard starts_through(const Track *track, int place, int k) {
    Bitboard unblocked = ~track->blocked,
             starts = bit(place + 1) - bit(place < k ? 0 : place - k + 1);
    int length = 1;
    for (; 2 * length < k; length *= 2)
        unblocked &= unblocked >> length;
    return starts & unblocked & unblocked >> (k - length) & ~track->spoiled;
}

static inline Bitboard line_from_first(Bitboard starts, int k) {
    return (only_lsb(starts) << k) - only_lsb(starts);
}

/* The place is free. */
Pattern ttt_pattern_at(const Track *track, int place, int k);

/* The places that would complete a line after a mark on `place`. */
Bitboard ttt_completions(const Track *track, int place, int k);

/* These take a cell's four patterns, PATTERN_BITS each. */
void ttt_sort_patterns(Pattern *sorted, unsigned patterns);
int ttt_kind_of(unsigned patterns);
Threat ttt_threat_of(unsigned patterns);

#endif
