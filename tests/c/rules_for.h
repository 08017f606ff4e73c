#ifndef TESTS_RULES_FOR_H
#define TESTS_RULES_FOR_H

#include "mnk/rules.h"

/* The result is valid until the next call. */
static inline const ttt_rules *variant_for(int rows, int cols, int k, bool exactly) {
    static ttt_rules rules;
    rules = (ttt_rules){.rows = rows, .cols = cols, .k = k, .exactly = exactly};
    ttt_rules_init(&rules);
    return &rules;
}

static inline const ttt_rules *rules_for(int rows, int cols, int k) {
    return variant_for(rows, cols, k, false);
}

static inline const ttt_rules *cube_rules(int n) {
    static ttt_rules rules;
    rules = (ttt_rules){.rows = n * n, .cols = n, .k = n, .layers = n};
    ttt_rules_init(&rules);
    return &rules;
}

#endif
