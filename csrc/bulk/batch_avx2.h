/* checkwin for 32 states at a time. */
#ifndef TTT_BATCH_AVX2_H
#define TTT_BATCH_AVX2_H

#include <stddef.h>
#include <stdint.h>

/* Checks whole blocks of states, and returns how many states it checked. It returns 0 if any is
 * invalid, or on another architecture. The portable loop does the rest. */
size_t ttt_checkwin_avx2(const uint32_t *states, size_t count, int8_t *results);

#endif
