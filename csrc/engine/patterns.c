#include "engine/patterns.h"

/* The live lines through a place that lack the fewest marks, once it is marked. */
typedef struct {
    int count, missing;
    Bitboard gaps[TTT_MAX_SIDE];
} FullestLines;

static inline void find_fullest(FullestLines *fullest, const Track *track, int place, int k) {
    const Bitboard unmarked = ~(track->own | bit(place));
    int count = 0, fewest = k;

    for (Bitboard starts = starts_through(track, place, k); starts; starts = without_lsb(starts)) {
        Bitboard gaps = line_from_first(starts, k) & unmarked;
        int missing = popcount(gaps);
        if (missing < fewest) {
            fewest = missing;
            count = 0;
        }
        if (missing == fewest)
            fullest->gaps[count++] = gaps;
    }
    fullest->count = count;
    fullest->missing = fewest;
}

static Bitboard union_of(const Bitboard *gaps, int count) {
    Bitboard all = 0;
    for (int i = 0; i < count; i++)
        all |= gaps[i];
    return all;
}

static Pattern kind_of_three(const Bitboard *gaps, int count) {
    Bitboard forks = 0;
    for (int i = 1; i < count; i++)
        if (gaps[i] != gaps[i - 1])
            forks |= gaps[i] & gaps[i - 1];
    return more_than_one(forks) ? WIDE_THREE : forks ? OPEN_THREE : THREE;
}

Pattern ttt_pattern_at(const Track *track, int place, int k) {
    FullestLines fullest;
    find_fullest(&fullest, track, place, k);
    const int count = fullest.count;

    if (count == 0)
        return DEAD;
    switch (fullest.missing) {
    case 0:
        return FIVE;
    case 1:
        return more_than_one(union_of(fullest.gaps, count)) ? OPEN_FOUR : FOUR;
    case 2:
        return kind_of_three(fullest.gaps, count);
    case 3:
        return count > 3 ? WIDEST_TWO : (Pattern)(TWO + count - 1);
    default:
        return count > 3 ? WIDE_ONE : count > 1 ? OPEN_ONE : ONE;
    }
}

Bitboard ttt_completions(const Track *track, int place, int k) {
    FullestLines fullest;
    find_fullest(&fullest, track, place, k);
    return fullest.missing == 1 ? union_of(fullest.gaps, fullest.count) : 0;
}

void ttt_sort_patterns(Pattern *sorted, unsigned patterns) {
    for (int i = 0; i < DIRECTIONS; i++, patterns >>= PATTERN_BITS) {
        int place = i;
        for (; place > 0 && (unsigned)sorted[place - 1] > (patterns & PATTERN_MASK); place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = (Pattern)(patterns & PATTERN_MASK);
    }
}

/* The combinatorial number system leaves no gaps, so a table of kinds is small enough to cache. */
int ttt_kind_of(unsigned patterns) {
    Pattern sorted[DIRECTIONS];
    ttt_sort_patterns(sorted, patterns);
    int a = (int)sorted[0], b = (int)sorted[1], c = (int)sorted[2], d = (int)sorted[3];
    return a + b * (b + 1) / 2 + c * (c + 1) * (c + 2) / 6 + d * (d + 1) * (d + 2) * (d + 3) / 24;
}

Threat ttt_threat_of(unsigned patterns) {
    int count[PATTERNS] = {0};
    for (int i = 0; i < DIRECTIONS; i++, patterns >>= PATTERN_BITS)
        count[patterns & PATTERN_MASK]++;
    int open_threes = count[OPEN_THREE] + count[WIDE_THREE];

    if (count[FIVE])
        return MAKES_FIVE;
    if (count[OPEN_FOUR] || count[FOUR] > 1)
        return MAKES_OPEN_FOUR;
    if (count[FOUR])
        return open_threes ? MAKES_FOUR_THREE : count[THREE] ? MAKES_FOUR_AND_MORE : MAKES_FOUR;
    return open_threes > 1 ? MAKES_DOUBLE_THREE : open_threes ? MAKES_OPEN_THREE : MAKES_NO_THREAT;
}
