#include "mnk/rules.h"

#include "mnk/minmax.h"

static const int DOWN[TTT_DIRECTIONS] = {0, 1, 1, 1}, RIGHT[TTT_DIRECTIONS] = {1, 0, -1, 1};

/* How many steps of -1, 0 or 1 stay on a side of the board. */
static int steps_to_edge(int place, int step, int side) {
    return step > 0 ? side - 1 - place : step < 0 ? place : TTT_MAX_SIDE;
}

static uint8_t reach_of(const ttt_rules *rules, int row, int col, int down, int right) {
    int to_edge =
        min_int(steps_to_edge(row, down, rules->rows), steps_to_edge(col, right, rules->cols));
    return (uint8_t)min_int(to_edge, rules->k - 1);
}

void ttt_rules_init(ttt_rules *rules) {
    const int rows = rules->rows, cols = rules->cols;
    rules->size = rows * cols;
    rules->move_count = rules->gravity ? cols : rules->size;
    for (int d = 0; d < TTT_DIRECTIONS; d++) {
        rules->steps[d] = DOWN[d] * cols + RIGHT[d];
        for (int row = 0, cell = 0; row < rows; row++)
            for (int col = 0; col < cols; col++, cell++) {
                rules->reach[cell][d].back = reach_of(rules, row, col, -DOWN[d], -RIGHT[d]);
                rules->reach[cell][d].ahead = reach_of(rules, row, col, DOWN[d], RIGHT[d]);
            }
    }
}
