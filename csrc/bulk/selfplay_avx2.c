#include "bulk/selfplay_avx2.h"

#include "bulk/avx2.h"
#include "ttt.h"

#ifdef TTT_X86_64

/* A game's bytes are written with a whole vector, which spills into the next game's place. */
enum { BLOCK = 8, SPILL = 1 };

TTT_AVX2 static inline __m256i is_zero(__m256i words) {
    return _mm256_cmpeq_epi32(words, WORDS(0));
}

/* Narrows eight actions to 32 bits. Anything off the board becomes TTT_CELLS. */
TTT_AVX2 static inline __m256i load_cells(const int64_t *actions) {
    const __m256i lows_then_highs = _mm256_setr_epi32(0, 2, 4, 6, 1, 3, 5, 7);
    __m256i a = _mm256_permutevar8x32_epi32(LOAD(actions), lows_then_highs);
    __m256i b = _mm256_permutevar8x32_epi32(LOAD(actions + 4), lows_then_highs);
    __m256i lows = _mm256_permute2x128_si256(a, b, 0x20);
    __m256i highs = _mm256_permute2x128_si256(a, b, 0x31);

    return _mm256_min_epu32(OR(lows, AND_NOT(is_zero(highs), WORDS(-1))), WORDS(TTT_CELLS));
}

/* 1 where the number of marks is odd, so that O is to move. */
TTT_AVX2 static inline __m256i parity(__m256i states) {
    for (int half = 16; half; half /= 2)
        states = _mm256_xor_si256(states, _mm256_srli_epi32(states, half));
    return AND(states, WORDS(1));
}

/* A player's bit survives in cell i where it holds cells i, i + step and i + 2 * step. */
TTT_AVX2 static inline __m256i runs(__m256i states, int step) {
    return AND3(states, _mm256_srli_epi32(states, 2 * step), _mm256_srli_epi32(states, 4 * step));
}

TTT_AVX2 static inline __m256i has_no_line(__m256i states) {
    __m256i rows = AND(runs(states, 1), WORDS(TTT_CELL(0) | TTT_CELL(3) | TTT_CELL(6)));
    __m256i diagonals = OR(AND(runs(states, 2), WORDS(TTT_CELL(2))), runs(states, 4));

    return is_zero(OR3(rows, runs(states, 3), diagonals));
}

TTT_AVX2 static inline __m256i is_full(__m256i states) {
    return is_zero(AND_NOT(OR(states, _mm256_srli_epi32(states, 1)), WORDS(TTT_X_BITS)));
}

TTT_AVX2 static inline __m256i swap_colours(__m256i states) {
    return OR(_mm256_slli_epi32(AND(states, WORDS(TTT_X_BITS)), 1),
              _mm256_srli_epi32(AND(states, WORDS(TTT_O_BITS)), 1));
}

/* Gives each output byte the byte of the view that holds its bits, and then tests those bits. */
TTT_AVX2 static inline void store_view(uint32_t view, int8_t *observation, int8_t *mask) {
    const __m256i byte_of_bit = _mm256_setr_epi64x(0, 0x0101010101010101, 0x0202, 0);
    const __m256i bit_in_byte = _mm256_set1_epi64x((int64_t)0x8040201008040201);
    const __m128i byte_of_cell = _mm_setr_epi32(0, 0x01010101, 0x02, 0);
    const __m128i cell_in_byte = _mm_set1_epi32((int)0xC0300C03);
    __m256i bits = AND(_mm256_shuffle_epi8(WORDS(view), byte_of_bit), bit_in_byte);
    __m128i cells = _mm_shuffle_epi8(_mm256_castsi256_si128(WORDS(view)), byte_of_cell);
    __m128i is_free = _mm_cmpeq_epi8(_mm_and_si128(cells, cell_in_byte), _mm_setzero_si128());

    STORE(observation, _mm256_min_epu8(bits, BYTES(1)));
    _mm_storeu_si128((__m128i *)mask, _mm_abs_epi8(is_free));
}

TTT_AVX2 static inline void store_flags(int8_t *flags, __m256i ones) {
    __m128i halves =
        _mm_packs_epi32(_mm256_castsi256_si128(ones), _mm256_extracti128_si256(ones, 1));

    _mm_storel_epi64((__m128i *)flags, _mm_packs_epi16(halves, halves));
}

TTT_AVX2 static size_t step_blocks(const uint32_t *states, const int64_t *actions, size_t count,
                                   bool forfeit, struct ttt_steps out) {
    size_t i = 0;

    for (; count - i >= BLOCK + SPILL; i += BLOCK) {
        __m256i before = LOAD(states + i), cells = load_cells(actions + i);
        __m256i shifts = _mm256_slli_epi32(cells, 1), o_moves = parity(before);
        __m256i legal = is_zero(AND(_mm256_srlv_epi32(before, shifts), WORDS(3)));
        __m256i off_board = _mm256_cmpeq_epi32(cells, WORDS(TTT_CELLS));

        if (_mm256_movemask_epi8(OR(off_board, AND_NOT(legal, WORDS(forfeit - 1)))))
            break;
        __m256i mark = _mm256_sllv_epi32(_mm256_add_epi32(WORDS(PLAYER_X), o_moves), shifts);
        __m256i after = OR(before, AND(mark, legal)), no_line = has_no_line(after);
        __m256i continues = AND_NOT(is_full(after), AND(legal, no_line));
        __m256i next = AND(after, continues);
        uint32_t relative_states[BLOCK];

        STORE(out.final_states + i, after);
        STORE(out.states + i, next);
        /* A true comparison is -1, so this is 1 for a win, -1 for an illegal move, else 0. */
        _mm256_storeu_ps(out.rewards + i, _mm256_cvtepi32_ps(_mm256_sub_epi32(no_line, legal)));
        store_flags(out.done + i, AND_NOT(continues, WORDS(1)));
        STORE(relative_states, _mm256_blendv_epi8(next, swap_colours(next), is_zero(o_moves)));
        for (size_t game = i; game < i + BLOCK; game++)
            store_view(relative_states[game - i], out.observations + 2 * TTT_CELLS * game,
                       out.masks + TTT_CELLS * game);
    }
    return i;
}

size_t ttt_step_avx2(const uint32_t *states, const int64_t *actions, size_t count, bool forfeit,
                     struct ttt_steps out) {
    return step_blocks(states, actions, count, forfeit, out);
}

#else

size_t ttt_step_avx2(const uint32_t *states, const int64_t *actions, size_t count, bool forfeit,
                     struct ttt_steps out) {
    (void)states, (void)actions, (void)count, (void)forfeit, (void)out;
    return 0;
}

#endif
