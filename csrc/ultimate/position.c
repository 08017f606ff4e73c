#include "ultimate/position.h"

/* The compiler works out both tables. In octal, each digit of a line is one row. */
#define EACH_LINE(f, p)                                                                            \
    (f(p, 0007) | f(p, 0070) | f(p, 0700) | f(p, 0111) | f(p, 0222) | f(p, 0444) | f(p, 0124) |    \
     f(p, 0421))
#define GAP(p, line) ((line) & ~(p))
#define IS_FULL(p, line) (GAP(p, line) == 0)
#define LAST_GAP(p, line) (GAP(p, line) & (GAP(p, line) - 1) ? 0 : GAP(p, line))
#define COUNT(p) (((p) * 0x8040201ull >> 3 & 0x111111111ull) % 15)
#define LISTED(p, place)                                                                           \
    ((uint64_t)((p) >> (place) & 1) * (place) << 4 * COUNT((p) % (1u << (place))))

#define FACTS(p) {EACH_LINE(LAST_GAP, p), COUNT(p), EACH_LINE(IS_FULL, p)},
#define LIST(p)                                                                                    \
    LISTED(p, 1) | LISTED(p, 2) | LISTED(p, 3) | LISTED(p, 4) | LISTED(p, 5) | LISTED(p, 6) |      \
        LISTED(p, 7) | LISTED(p, 8),

/* Each of these adds an octal digit to the number. */
#define FOR_8(f, p) f(p##0) f(p##1) f(p##2) f(p##3) f(p##4) f(p##5) f(p##6) f(p##7)
#define FOR_64(f, p)                                                                               \
    FOR_8(f, p##0)                                                                                 \
    FOR_8(f, p##1)                                                                                 \
    FOR_8(f, p##2) FOR_8(f, p##3) FOR_8(f, p##4) FOR_8(f, p##5) FOR_8(f, p##6) FOR_8(f, p##7)
#define FOR_512(f)                                                                                 \
    FOR_64(f, 00)                                                                                  \
    FOR_64(f, 01)                                                                                  \
    FOR_64(f, 02) FOR_64(f, 03) FOR_64(f, 04) FOR_64(f, 05) FOR_64(f, 06) FOR_64(f, 07)

const PlaceFacts ttt_place_facts[] = {FOR_512(FACTS)};
const uint64_t ttt_listed_places[] = {FOR_512(LIST)};

Position ttt_ultimate_position(const int8_t *cells, int mover, int extra, bool most_boards) {
    Position position = {.side = (uint8_t)(mover - 1), .most_boards = most_boards};

    for (int board = 0; board < 9; board++)
        read_small_board(&position, cells, board);
    position.next = (uint8_t)(extra ? extra - 1 : ANY_BOARD);
    return position;
}
