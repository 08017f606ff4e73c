#include "bulk/batch_avx2.h"

#include "bulk/avx2.h"
#include "ttt.h"

#ifdef TTT_X86_64

/* Brings a column of every row down to the lowest two bits. There is no shift of bytes, so the
 * next byte's bits come in at the top; the caller masks them off. */
#define COLUMN(row, column) _mm256_srli_epi16(row, 2 * (column))

enum { BLOCK = 32, ROW_BITS = 6, ROW_MASK = 63, ROW_X_BITS = 0x15 };

/* A row is six bits and so fits a byte: three vectors hold 32 boards. */
typedef struct {
    __m256i top, middle, bottom;
} Rows;

/* Packing saturates, so a bit beyond the board leaves `bottom` above ROW_MASK. */
TTT_AVX2 static inline Rows load_rows(const uint32_t *states) {
    const __m256i one_row = _mm256_set1_epi16(ROW_MASK);
    const __m256i two_rows = WORDS(ROW_MASK << ROW_BITS | ROW_MASK);
    __m256i upper[2], lower[2];

    for (int half = 0; half < 2; half++) {
        __m256i a = LOAD(states + 16 * half), b = LOAD(states + 16 * half + 8);

        upper[half] = _mm256_packs_epi32(AND(a, two_rows), AND(b, two_rows));
        lower[half] = _mm256_packs_epi32(_mm256_srli_epi32(a, 2 * ROW_BITS),
                                         _mm256_srli_epi32(b, 2 * ROW_BITS));
    }
    return (Rows){
        _mm256_packus_epi16(AND(upper[0], one_row), AND(upper[1], one_row)),
        _mm256_packus_epi16(_mm256_srli_epi16(upper[0], ROW_BITS),
                            _mm256_srli_epi16(upper[1], ROW_BITS)),
        _mm256_packus_epi16(lower[0], lower[1]),
    };
}

/* Packing works within 128-bit halves and so shuffles the boards, four at a time. */
TTT_AVX2 static inline __m256i in_order(__m256i bytes) {
    return _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
}

TTT_AVX2 static inline __m256i across(__m256i row) {
    return AND3(row, COLUMN(row, 1), COLUMN(row, 2));
}

TTT_AVX2 static inline __m256i either_bit(__m256i row) {
    return OR(row, _mm256_srli_epi16(row, 1));
}
TTT_AVX2 static inline __m256i both_bits(__m256i row) {
    return AND(row, _mm256_srli_epi16(row, 1));
}

/* Bit 0 for a line of X, bit 1 for a line of O. */
TTT_AVX2 static inline __m256i winners(Rows r) {
    __m256i down = AND3(r.top, r.middle, r.bottom);
    __m256i columns = OR3(down, COLUMN(down, 1), COLUMN(down, 2));
    __m256i rows = OR3(across(r.top), across(r.middle), across(r.bottom));
    __m256i corners = OR(AND(r.top, COLUMN(r.bottom, 2)), AND(COLUMN(r.top, 2), r.bottom));

    return AND(OR3(rows, columns, AND(corners, COLUMN(r.middle, 1))), BYTES(3));
}

TTT_AVX2 static inline __m256i checkwin_branchless(Rows r) {
    const __m256i result_of = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(PLAYER_NONE, PLAYER_X, PLAYER_O, PLAYER_X, /* by winners, with a free cell */
                      DRAW, PLAYER_X, PLAYER_O, PLAYER_X,        /* by winners, when full */
                      0, 0, 0, 0, 0, 0, 0, 0));
    __m256i taken = AND3(either_bit(r.top), either_bit(r.middle), either_bit(r.bottom));
    __m256i full = _mm256_cmpeq_epi8(AND(taken, BYTES(ROW_X_BITS)), BYTES(ROW_X_BITS));

    return _mm256_shuffle_epi8(result_of, OR(winners(r), AND(full, BYTES(4))));
}

TTT_AVX2 static inline __m256i invalid_bits(Rows r) {
    __m256i doubled = OR3(both_bits(r.top), both_bits(r.middle), both_bits(r.bottom));

    return OR(AND(doubled, BYTES(ROW_X_BITS)), AND(r.bottom, BYTES(~ROW_MASK)));
}

TTT_AVX2 static size_t checkwin_blocks(const uint32_t *states, size_t count, int8_t *results) {
    __m256i invalid = _mm256_setzero_si256();
    size_t done = 0;

    for (; count - done >= BLOCK; done += BLOCK) {
        Rows rows = load_rows(states + done);

        invalid = OR(invalid, invalid_bits(rows));
        STORE(results + done, in_order(checkwin_branchless(rows)));
    }
    return _mm256_testz_si256(invalid, invalid) ? done : 0;
}

size_t ttt_checkwin_avx2(const uint32_t *states, size_t count, int8_t *results) {
    return checkwin_blocks(states, count, results);
}

#else

size_t ttt_checkwin_avx2(const uint32_t *states, size_t count, int8_t *results) {
    (void)states, (void)count, (void)results;
    return 0;
}

#endif
