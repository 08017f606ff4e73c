/* A word that any thread may read or write at any time, with relaxed memory order. */
#ifndef TTT_CONNECT4_ATOMIC_H
#define TTT_CONNECT4_ATOMIC_H

#include <stdint.h>

#ifdef _MSC_VER /* whose <stdatomic.h> is experimental */
#include <intrin.h>
typedef volatile __int64 AtomicWord;
static inline uint64_t load_relaxed(const AtomicWord *word) {
    return (uint64_t)__iso_volatile_load64(word);
}
static inline void store_relaxed(AtomicWord *word, uint64_t to) {
    __iso_volatile_store64(word, (__int64)to);
}
#if defined(_M_X64) || defined(_M_IX86)
static inline void prefetch(const AtomicWord *word) {
    _mm_prefetch((const char *)word, _MM_HINT_T0);
}
#else
static inline void prefetch(const AtomicWord *word) { __prefetch((const void *)word); }
#endif
#else
typedef uint64_t AtomicWord;
static inline uint64_t load_relaxed(const AtomicWord *word) {
    return __atomic_load_n(word, __ATOMIC_RELAXED);
}
static inline void store_relaxed(AtomicWord *word, uint64_t to) {
    __atomic_store_n(word, to, __ATOMIC_RELAXED);
}
static inline void prefetch(const AtomicWord *word) { __builtin_prefetch(word); }
#endif

#endif
