/* These are not named `min` and `max`, which Microsoft's stdlib.h defines as macros. */
#ifndef TTT_MINMAX_H
#define TTT_MINMAX_H

static inline int min_int(int a, int b) { return a < b ? a : b; }
static inline int max_int(int a, int b) { return a > b ? a : b; }

static inline int clamp(int number, int low, int high) {
    return number < low ? low : number > high ? high : number;
}

#endif
