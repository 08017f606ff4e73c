/* What the processor can do, asked at run time so that one binary runs everywhere. */
#ifndef TTT_CPU_H
#define TTT_CPU_H

#include <stdbool.h>

#if defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#define TTT_X86_64
#endif

/* MSVC takes any intrinsic anywhere; gcc and clang want each function marked. */
#if defined(__GNUC__) || defined(__clang__)
#define TTT_AVX2 __attribute__((target("avx2")))
#else
#define TTT_AVX2
#endif

bool ttt_cpu_has_avx2(void);

#endif
