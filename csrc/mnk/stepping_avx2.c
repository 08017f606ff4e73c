#include "mnk/stepping_avx2.h"

#include <string.h>

#include "bulk/avx2.h"
#include "mnk/bitboard.h"
#include "mnk/grid.h"

#ifdef TTT_X86_64

enum { VECTOR = 32, SMALL = 2 * VECTOR, PREFETCH_DISTANCE = 512 };

/* The cells for which a comparison came out true. */
TTT_AVX2 static inline Bitboard movemask(__m256i comparison) {
    return (uint32_t)_mm256_movemask_epi8(comparison);
}

TTT_AVX2 static inline __m256i equals(__m256i cells, __m256i mark) {
    return _mm256_cmpeq_epi8(cells, mark);
}

TTT_AVX2 static inline __m256i mask_of(__m256i cells) { return _mm256_subs_epu8(BYTES(1), cells); }

/* Writes the observation of 32 cells, or only of the first 16, after a move by the owner of
 * `mark`. */
TTT_AVX2 static inline void store_planes(int8_t *planes, __m256i cells, __m256i mark, bool all) {
    cells = _mm256_permute4x64_epi64(cells, 0xD8); /* as unpacking keeps to each half */
    __m256i movers = _mm256_abs_epi8(equals(cells, mark));
    __m256i followers = _mm256_min_epu8(AND_NOT(mark, cells), BYTES(1));
    STORE(planes, _mm256_unpacklo_epi8(followers, movers));
    if (all)
        STORE(planes + VECTOR, _mm256_unpackhi_epi8(followers, movers));
}

/* Large batches spend most of their time waiting for the memory that they write. A prefetch never
 * faults, even past the end of an array. */
static inline void prefetch(const int8_t *place) {
    _mm_prefetch((const char *)((uintptr_t)place + PREFETCH_DISTANCE), _MM_HINT_T0);
}

/* Up to 64 cells, a board is two vectors. Its lines are sought in a bitboard, which is copied to a
 * lane for each direction. */
TTT_AVX2 static size_t step_small(const ttt_rules *rules, StepArrays steps, size_t i, size_t end) {
    const size_t size = (size_t)rules->size, width = (size_t)rules->move_count;
    const int k = rules->k, cols = rules->cols;
    const bool gravity = rules->gravity;
    const Bitboard board = ~(Bitboard)0 >> (SMALL - size);
    Bitboard first_column = 0, line_starts[TTT_DIRECTIONS] = {0};
    int8_t numbers[SMALL] = {0};
    for (int cell = 0; cell < rules->size; cell++) {
        numbers[cell] = (int8_t)cell;
        for (int d = 0; d < TTT_DIRECTIONS; d++)
            line_starts[d] |= (Bitboard)(rules->reach[cell][d].ahead == k - 1) << cell;
    }
    for (int cell = 0; cell < rules->size; cell += cols)
        first_column |= bit(cell);
    const __m256i shifts = _mm256_cvtepi32_epi64(_mm_loadu_si128((const __m128i *)rules->steps));

    for (size_t offset = i * size; i < end; i++, offset += size) {
        const int8_t *cells = steps.states + offset;
        const uint64_t move = (uint64_t)steps.actions[i];
        if (move >= width)
            return i;
        __m256i low = LOAD(cells), low_is_free = equals(low, BYTES(PLAYER_NONE));
        __m256i high = LOAD(cells + VECTOR), high_is_free = equals(high, BYTES(PLAYER_NONE));
        Bitboard empty = board & (movemask(low_is_free) | movemask(high_is_free) << VECTOR);
        int left = (int)_mm_popcnt_u64(empty), mover = PLAYER_X + (((int)size - left) & 1);
        int cell = (int)move;
        if (gravity)
            cell += cols * ((int)_mm_popcnt_u64(empty >> move & first_column) - 1);

        /* An illegal move names no free cell, and so marks none. */
        const __m256i mark = BYTES(mover), place = BYTES(cell);
        low = OR(low, AND3(low_is_free, equals(LOAD(numbers), place), mark));
        high = OR(high, AND3(high_is_free, equals(LOAD(numbers + VECTOR), place), mark));
        STORE(steps.final_states + offset, low);
        STORE(steps.final_states + offset + VECTOR, high);

        Bitboard marks = movemask(equals(low, mark)) | movemask(equals(high, mark)) << VECTOR;
        __m256i own = _mm256_set1_epi64x((int64_t)marks), runs = AND(own, LOAD(line_starts));
        for (int length = 1; length < k; length++)
            runs = AND(runs, own = _mm256_srlv_epi64(own, shifts));
        const bool has_run = !_mm256_testz_si256(runs, runs), legal = has(empty, (int)move);
        steps.rewards[i] = 0, steps.done[i] = false;
        if (has_run || left == 1 || !legal) {
            if (!legal && !steps.forfeit)
                return i;
            bool won = legal && has_run &&
                       (!rules->exactly || ttt_completes_exactly(rules, cells, cell, mover));
            if (won || left == 1 || !legal) {
                steps.rewards[i] = legal ? won : -1, steps.done[i] = true;
                low = high = BYTES(PLAYER_NONE);
            }
        }

        STORE(steps.next + offset, low);
        STORE(steps.next + offset + VECTOR, high);
        STORE(steps.masks + i * width, mask_of(low));
        if (width > VECTOR)
            STORE(steps.masks + i * width + VECTOR, mask_of(high));
        store_planes(steps.observations + 2 * offset, low, mark, true);
        store_planes(steps.observations + 2 * (offset + VECTOR), high, mark, 2 * size > 3 * VECTOR);
    }
    return end;
}

/* A larger board, which has no gravity, is written out as it was. Then one cell is changed. */
TTT_AVX2 static size_t step_large(const ttt_rules *rules, StepArrays steps, size_t i, size_t end) {
    const size_t size = (size_t)rules->size;

    for (size_t offset = i * size; i < end; i++, offset += size) {
        const int8_t *cells = steps.states + offset;
        const uint64_t cell = (uint64_t)steps.actions[i];
        if (cell >= size || (cells[cell] && !steps.forfeit))
            return i;
        int8_t *next = steps.next + offset, *final_state = steps.final_states + offset;
        int8_t *mask = steps.masks + offset, *planes = steps.observations + 2 * offset;

        size_t left = 0, start = 0;
        Bitboard empty = 0;
        for (; start < size; start += VECTOR) {
            __m256i some = LOAD(cells + start);
            left += (size_t)_mm_popcnt_u64(empty = movemask(equals(some, BYTES(PLAYER_NONE))));
            prefetch(next + start), prefetch(final_state + start);
            prefetch(mask + start), prefetch(planes + 2 * start);
            STORE(next + start, some);
            STORE(final_state + start, some);
            STORE(mask + start, mask_of(some));
        }
        left -= (size_t)_mm_popcnt_u64(empty >> (size + VECTOR - start));
        int mover = PLAYER_X + (int)((size - left) & 1);
        for (start = 0; start < size; start += VECTOR)
            store_planes(planes + 2 * start, LOAD(cells + start), BYTES(mover), true);

        bool legal = !cells[cell], won = legal && completes_line(rules, cells, (int)cell, mover);
        bool done = !legal || won || left == 1;
        steps.rewards[i] = legal ? won : -1, steps.done[i] = done;
        if (legal) {
            next[cell] = final_state[cell] = (int8_t)mover;
            mask[cell] = 0, planes[2 * cell + 1] = 1;
        }
        if (done)
            memset(next, 0, size), memset(mask, 1, size), memset(planes, 0, 2 * size);
    }
    return end;
}

size_t ttt_grids_step_avx2(const ttt_rules *rules, StepArrays steps, size_t first, size_t end) {
    return (rules->size <= SMALL ? step_small : step_large)(rules, steps, first, end);
}

#else

size_t ttt_grids_step_avx2(const ttt_rules *rules, StepArrays steps, size_t first, size_t end) {
    (void)rules, (void)steps, (void)end;
    return first;
}

#endif
