/* Random games. The n-th move is counted in rising order of cells, as Python's legal_moves are. */
#include "mnk/random.h"
#include "ultimate/position.h"
#include "ultimate/ultimate.h"

static unsigned below(uint64_t random, unsigned count) {
    return (unsigned)((random >> 32) * count >> 32);
}

/* Returns which of three groups holds member `*n`, and makes `*n` count from that group's start. */
static unsigned group_of(unsigned *n, unsigned first_size, unsigned second_size) {
    unsigned past_first = *n >= first_size, past_second = *n >= first_size + second_size;

    *n -= past_first * first_size + past_second * second_size;
    return past_first + past_second;
}

static int random_move_anywhere(const Position *position, uint64_t random) {
    unsigned sizes[3], rows[3], n, band, row, col;

    for (int i = 0; i < 3; i++)
        sizes[i] = count_places(free_places(position, 3 * i)) +
                   count_places(free_places(position, 3 * i + 1)) +
                   count_places(free_places(position, 3 * i + 2));
    n = below(random, sizes[0] + sizes[1] + sizes[2]);
    band = group_of(&n, sizes[0], sizes[1]);
    for (int i = 0; i < 3; i++)
        rows[i] = free_in_row(position, (int)band, i);
    row = group_of(&n, count_places(rows[0]), count_places(rows[1]));
    col = (unsigned)nth_place(rows[row], n);
    return (int)((3 * band + col / 3) << 4 | (3 * row + col % 3));
}

static inline int random_move(const Position *position, uint64_t random) {
    unsigned free;

    if (position->next == ANY_BOARD)
        return random_move_anywhere(position, random);
    free = free_places(position, position->next);
    return position->next << 4 | nth_place(free, below(random, count_places(free)));
}

/* Each move waits for the one before it, so several games take turns to keep the processor busy. */
enum { LANES = 4 };

typedef struct {
    Position position;
    uint64_t key;
    size_t game, plies;
} Lane;

void ttt_ultimate_play_games(const ttt_ultimate_board *start, uint64_t key, uint64_t first,
                             size_t count, uint64_t *tally, int16_t *moves, int8_t *results) {
    Position root =
        ttt_ultimate_position(start->cells, start->mover, start->extra, start->most_boards);
    Lane lanes[LANES];
    size_t width = 0, begun = 0, busy = 0;

    for (int cell = 0; cell < GRID_CELLS; cell++)
        width += !start->cells[cell];
    for (size_t i = 0; moves && i < count * width; i++)
        moves[i] = -1;
    for (; begun < count && busy < LANES; begun++)
        lanes[busy++] = (Lane){root, ttt_random_at(key, first + begun), begun, 0};
    while (busy) {
        for (Lane *lane = lanes; lane < lanes + busy; lane++) {
            int move = random_move(&lane->position, ttt_random_at(lane->key, ++lane->plies));
            Result result = play_move(&lane->position, move);

            if (moves)
                moves[lane->game * width + lane->plies - 1] = (int16_t)cell_of_move(move);
            if (result == IN_PLAY)
                continue;
            tally[result]++;
            if (results)
                results[lane->game] = (int8_t)result;
            if (begun < count)
                *lane = (Lane){root, ttt_random_at(key, first + begun), begun, 0}, begun++;
            else
                *lane = lanes[--busy];
        }
    }
}
