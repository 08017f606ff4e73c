/* SplitMix64 (Steele, Lea and Flood), which can jump straight to any place in its stream. */
#ifndef TTT_RANDOM_H
#define TTT_RANDOM_H

#include <stdint.h>

static inline uint64_t ttt_random_at(uint64_t key, uint64_t index) {
    uint64_t bits = key + index * 0x9E3779B97F4A7C15u;

    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9u;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBu;
    return bits ^ bits >> 31;
}

#endif
