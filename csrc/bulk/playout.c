#include "bulk/playout.h"

#include "mnk/random.h"
#include "ttt.h"

/* One 64-bit number serves two moves, and the ninth move is forced. LANES games are played in
 * lockstep: enough for their loads to overlap, and few enough for compilers to unroll the loops. */
enum { NUMBERS_PER_GAME = 4, LANES = 16, LAST_PLY = TTT_CELLS - 1, NO_MOVE = 15 };

static inline uint32_t first_slot(uint32_t link) { return link >> 8; }
static inline int move_of(uint32_t link) { return link >> 4 & 15; }
static inline uint32_t slot_count(uint32_t link) { return link & 15; }

/* The product's high half picks the slot, and its low half is still uniform. */
static inline uint32_t sample_link(const uint32_t *slots, uint32_t link, uint32_t random) {
    uint64_t product = (uint64_t)random * slot_count(link);
    const uint32_t *slot = slots + 3 * (first_slot(link) + (product >> 32));

    /* Below the threshold the difference wraps. Compilers turn a comparison into a branch. */
    return slot[2 - (((uint64_t)(uint32_t)product - slot[0]) >> 63)];
}

/* Plays LANES games. links[ply][lane] is where each stands after that move.
 * It is not static, because GCC would inline it, and then make code that is a fifth slower. */
void ttt_play_lanes(const uint32_t *slots, uint32_t start, uint64_t key, uint64_t first,
                    uint32_t links[TTT_CELLS][LANES]) {
    uint32_t randoms[2 * NUMBERS_PER_GAME][LANES];

    for (unsigned lane = 0; lane < LANES; lane++)
        for (unsigned pair = 0; pair < NUMBERS_PER_GAME; pair++) {
            uint64_t number = ttt_random_at(key, (first + lane) * NUMBERS_PER_GAME + pair);

            randoms[2 * pair][lane] = (uint32_t)number;
            randoms[2 * pair + 1][lane] = (uint32_t)(number >> 32);
        }

    for (int lane = 0; lane < LANES; lane++)
        links[0][lane] = sample_link(slots, start, randoms[0][lane]);
    for (int ply = 1; ply < LAST_PLY; ply++)
        for (int lane = 0; lane < LANES; lane++)
            links[ply][lane] = sample_link(slots, links[ply - 1][lane], randoms[ply][lane]);
    for (int lane = 0; lane < LANES; lane++)
        links[LAST_PLY][lane] = slots[3 * first_slot(links[LAST_PLY - 1][lane]) + 1];
}

static void record_lanes(uint32_t links[TTT_CELLS][LANES], size_t lanes, int8_t *moves,
                         int8_t *results) {
    for (size_t lane = 0; lane < lanes; lane++) {
        for (int ply = 0; ply < TTT_CELLS; ply++) {
            int move = move_of(links[ply][lane]);

            *moves++ = (int8_t)(move == NO_MOVE ? -1 : move);
        }
        *results++ = (int8_t)first_slot(links[LAST_PLY][lane]);
    }
}

void ttt_play_policy_games(const uint32_t *slots, uint32_t start, uint64_t key, uint64_t first,
                           size_t count, uint64_t tally[4], int8_t *moves, int8_t *results) {
    uint32_t links[TTT_CELLS][LANES];

    for (size_t done = 0; done < count; done += LANES) {
        size_t lanes = count - done < LANES ? count - done : LANES;

        ttt_play_lanes(slots, start, key, first + done, links);
        for (size_t lane = 0; lane < lanes; lane++)
            tally[first_slot(links[LAST_PLY][lane])]++;
        if (moves)
            record_lanes(links, lanes, moves + done * TTT_CELLS, results + done);
    }
}
