/* Sets of up to 64 cells, or of up to 64 lines: bit i stands for member i. */
#ifndef TTT_BITS_H
#define TTT_BITS_H

#include <stdbool.h>
#include <stdint.h>

/* The index of the lowest member of a set that is not empty. */
#ifdef _MSC_VER
#include <intrin.h>
static inline int first_of(uint64_t set) {
    unsigned long index;
    if (_BitScanForward(&index, (unsigned long)set))
        return (int)index;
    _BitScanForward(&index, (unsigned long)(set >> 32));
    return (int)index + 32;
}
#else
static inline int first_of(uint64_t set) { return __builtin_ctzll(set); }
#endif

static inline uint64_t bit(int index) { return (uint64_t)1 << index; }
static inline bool has(uint64_t set, int index) { return (set >> index) & 1; }
static inline uint64_t only_first(uint64_t set) { return set & (~set + 1); }
static inline uint64_t but_first(uint64_t set) { return set & (set - 1); }
static inline bool several(uint64_t set) { return but_first(set) != 0; }

static inline int pop_first(uint64_t *set) {
    int index = first_of(*set);
    *set = but_first(*set);
    return index;
}

/* Sums neighbouring fields of 1, 2 and 4 bits, then all eight bytes at once. */
static inline int size_of(uint64_t set) {
    set -= (set >> 1) & 0x5555555555555555u;
    set = (set & 0x3333333333333333u) + ((set >> 2) & 0x3333333333333333u);
    set = (set + (set >> 4)) & 0x0F0F0F0F0F0F0F0Fu;
    return (int)((set * 0x0101010101010101u) >> 56);
}

#endif
