/* The 3x3 core over arrays.
 *
 * Each function returns false if any input is bad, and its output is then meaningless. Checking
 * on the way costs less than a pass of its own. Inputs and outputs must not overlap.
 */
#ifndef TTT_BATCH_H
#define TTT_BATCH_H

/* cffi reads this header. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The entry of a look-up table for a state that has no answer. */
enum { TTT_REFUSED = -128 };

/* Pass `avx2` only if ttt_cpu_has_avx2(). */
bool ttt_batch_checkwin(const uint32_t *states, size_t count, int8_t *results, bool avx2);

/* answers[i] = table[states[i]], in a table of TTT_STATES entries. */
bool ttt_batch_lookup8(const int8_t *table, const uint32_t *states, size_t count, int8_t *answers);
bool ttt_batch_lookup32(const int32_t *table, const uint32_t *states, size_t count,
                        int32_t *answers);

/* Between `count` states and nine cells for each. */
bool ttt_batch_pack(const int8_t *cells, size_t count, uint32_t *states);
bool ttt_batch_unpack(const uint32_t *states, size_t count, int8_t *cells);

#endif
