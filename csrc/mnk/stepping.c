#include "mnk/stepping.h"

#include <string.h>

#include "mnk/grid.h"
#include "mnk/stepping_avx2.h"

/* Games are stepped in chunks of about this many cells, which stay in the cache between passes. */
enum { CELLS_PER_CHUNK = 4096 };

/* This defines an observation: all others in the package are made from it or tested against it. On
 * entry, `free_cells` holds the player to move for each cell, so that one vectorised loop serves
 * all games. */
static void observe(const int8_t *restrict cells, size_t count, int8_t *restrict observations,
                    int8_t *restrict free_cells) {
    for (size_t i = 0; i < count; i++) {
        int8_t mover = free_cells[i], other = (int8_t)OTHERPLAYER(mover);
        observations[2 * i] = cells[i] == mover;
        observations[2 * i + 1] = cells[i] == other;
        free_cells[i] = cells[i] == PLAYER_NONE;
    }
}

/* Counts eight cells at a time. No byte of the sum overflows, as it takes one cell in eight. */
static inline int count_marks(const int8_t *cells, int size) {
    static const uint8_t KEEP_LAST[16] = {0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1};
    uint64_t sums = 0, word, keep;
    for (int start = 0; start + 8 <= size; start += 8) {
        memcpy(&word, cells + start, 8);
        sums += (word | word >> 1) & 0x0101010101010101u;
    }
    memcpy(&word, cells + size - 8, 8);
    memcpy(&keep, KEEP_LAST + size % 8, 8);
    sums += (word | word >> 1) & keep;
    sums = (sums + (sums >> 8)) & 0x00FF00FF00FF00FFu;
    return (int)(sums * 0x0001000100010001u >> 48);
}

static inline int mover_after(int marks) { return PLAYER_X + (marks & 1); }

bool ttt_grids_checkwin(const ttt_rules *rules, bool strict, const int8_t *states, size_t count,
                        int8_t *results) {
    for (size_t i = 0; i < count; i++, states += rules->size) {
        results[i] = (int8_t)(strict ? ttt_grid_result : ttt_grid_checkwin)(rules, states);
        if (results[i] < 0)
            return false;
    }
    return true;
}

bool ttt_grids_play(const ttt_rules *rules, const int8_t *states, const int64_t *actions,
                    size_t count, int8_t *next) {
    for (size_t i = 0; i < count; i++, states += rules->size, next += rules->size) {
        int64_t move = actions[i];
        if (move < 0 || move >= rules->move_count || states[move] || ttt_grid_result(rules, states))
            return false;
        int cell = cell_of(rules, states, (int)move);
        memcpy(next, states, (size_t)rules->size);
        next[cell] = (int8_t)mover_after(count_marks(states, rules->size));
    }
    return true;
}

bool ttt_grids_observe(const ttt_rules *rules, const int8_t *states, size_t count,
                       int8_t *observations, int8_t *masks) {
    const size_t size = (size_t)rules->size, width = (size_t)rules->move_count;
    int8_t free_cells[TTT_MAX_CELLS];
    for (size_t i = 0; i < count; i++, states += size, observations += 2 * size, masks += width) {
        int result = ttt_grid_result(rules, states);
        if (result < 0)
            return false;
        memset(free_cells, mover_after(count_marks(states, rules->size)), size);
        observe(states, size, observations, free_cells);
        if (result)
            memset(masks, 0, width);
        else
            memcpy(masks, free_cells, width);
    }
    return true;
}

static bool step_games(const ttt_rules *rules, StepArrays steps, size_t first, size_t stop) {
    const size_t size = (size_t)rules->size, run = CELLS_PER_CHUNK / size;
    int8_t padded[CELLS_PER_CHUNK + 2 * GRID_MARGIN] = {0}, *before = padded + GRID_MARGIN;
    const size_t width = (size_t)rules->move_count;
    int8_t whole_boards[CELLS_PER_CHUNK]; /* under gravity, a mask is only the top row of one */

    for (; first < stop; first += run) {
        const size_t end = first + run < stop ? first + run : stop;
        const size_t start = first * size, length = (end - first) * size;
        int8_t *free_cells = rules->gravity ? whole_boards : steps.masks + start;
        memcpy(before, steps.states + start, length);
        memcpy(steps.next + start, before, length);
        memcpy(steps.final_states + start, before, length);

        for (size_t i = first, offset = start; i < end; i++, offset += size) {
            const int8_t *cells = before + (offset - start);
            uint64_t move = (uint64_t)steps.actions[i];
            if (move >= width || (cells[move] && !steps.forfeit))
                return false;
            int marks = count_marks(cells, rules->size), mover = mover_after(marks);
            size_t cell = (size_t)cell_of(rules, cells, (int)move);
            bool legal = !cells[move];
            bool won = legal && completes_line(rules, cells, (int)cell, mover);

            if (legal)
                steps.final_states[offset + cell] = steps.next[offset + cell] = (int8_t)mover;
            steps.rewards[i] = legal ? won : -1;
            steps.done[i] = !legal || won || marks + 1 == rules->size;
            if (steps.done[i])
                memset(steps.next + offset, 0, size);
            memset(free_cells + (offset - start), OTHERPLAYER(mover), size);
        }
        observe(steps.next + start, length, steps.observations + 2 * start, free_cells);
        for (size_t i = first; rules->gravity && i < end; i++)
            memcpy(steps.masks + i * width, whole_boards + (i - first) * size, width);
    }
    return true;
}

bool ttt_grids_step(const ttt_rules *rules, bool avx2, bool forfeit, size_t count,
                    const int8_t *states, const int64_t *actions, int8_t *observations,
                    int8_t *masks, int8_t *next, float *rewards, int8_t *done,
                    int8_t *final_states) {
    const StepArrays steps = {forfeit, states,  actions, observations, masks,
                              next,    rewards, done,    final_states};
    const size_t margin = margin_games(rules);

    if (!avx2 || count <= 2 * margin)
        return step_games(rules, steps, 0, count);
    return step_games(rules, steps, 0, margin) &&
           step_games(rules, steps, ttt_grids_step_avx2(rules, steps, margin, count - margin),
                      count);
}
