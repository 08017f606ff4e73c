#include "playout.h"

#include "random.h"
#include "ttt.h"

/* One 64-bit number serves two moves. Several games go in step, so their loads overlap. */
enum { NUMBERS_PER_GAME = 5, LANES = 64, NO_MOVE = 15 };

static inline uint32_t first_slot(uint32_t link) { return link >> 8; }
static inline int move_of(uint32_t link) { return link >> 4 & 15; }
static inline uint32_t slot_count(uint32_t link) { return link & 15; }

/* The product's high half picks the slot, and its low half is still uniform. */
static inline uint32_t follow(const uint32_t *slots, uint32_t link, uint32_t random)
{
    uint64_t product = (uint64_t)random * slot_count(link);
    const uint32_t *slot = slots + 3 * (first_slot(link) + (product >> 32));

    return slot[1 + ((uint32_t)product >= slot[0])];
}

/* Plays LANES games. links[ply][lane] is where each stands after that move. */
static void play_lanes(const uint32_t *slots, uint32_t start, uint64_t key, uint64_t first,
                       uint32_t links[TTT_CELLS][LANES])
{
    uint32_t spare[LANES];

    for (int ply = 0; ply < TTT_CELLS; ply++)
        for (unsigned lane = 0; lane < LANES; lane++) {
            uint32_t random;

            if (ply % 2 == 0) {
                uint64_t place = (first + lane) * NUMBERS_PER_GAME + (unsigned)ply / 2;
                uint64_t number = ttt_random_at(key, place);

                random = (uint32_t)number;
                spare[lane] = (uint32_t)(number >> 32);
            } else {
                random = spare[lane];
            }
            links[ply][lane] = follow(slots, ply ? links[ply - 1][lane] : start, random);
        }
}

void ttt_count_games(const uint32_t *slots, uint32_t start, uint64_t key, uint64_t first,
                     size_t count, uint64_t tally[4])
{
    uint32_t links[TTT_CELLS][LANES];

    for (size_t done = 0; done < count; done += LANES) {
        play_lanes(slots, start, key, first + done, links);
        for (size_t lane = 0; lane < LANES && done + lane < count; lane++)
            tally[first_slot(links[TTT_CELLS - 1][lane])]++;
    }
}

void ttt_record_games(const uint32_t *slots, uint32_t start, uint64_t key, uint64_t first,
                      size_t count, int8_t *moves, int8_t *results)
{
    uint32_t links[TTT_CELLS][LANES];

    for (size_t done = 0; done < count; done += LANES) {
        play_lanes(slots, start, key, first + done, links);
        for (size_t lane = 0; lane < LANES && done + lane < count; lane++) {
            for (int ply = 0; ply < TTT_CELLS; ply++) {
                int move = move_of(links[ply][lane]);

                *moves++ = (int8_t)(move == NO_MOVE ? -1 : move);
            }
            *results++ = (int8_t)first_slot(links[TTT_CELLS - 1][lane]);
        }
    }
}
