#include "connect4/solver.h"

#include <stdlib.h>

#include "bulk/cpu.h"

enum { NODES_PER_BUCKET = 6 }; /* with more, the table must grow */

ttt_connect4 *ttt_connect4_new(const ttt_rules *rules, size_t memory, int workers) {
    size_t size = sizeof(ttt_connect4) + (size_t)workers * sizeof(Worker);
    ttt_connect4 *solver = calloc(1, size);
    if (!solver || !ttt_connect4_tt_init(&solver->tt, memory > size ? memory - size : 0)) {
        free(solver);
        return NULL;
    }
    solver->shape = shape_of(rules->rows, rules->cols, rules->k);
    for (int col = 0; col < rules->cols; col++)
        solver->columns[col] = column_cells(solver->shape, col);
    solver->has_avx2 = ttt_cpu_has_avx2();
    solver->worker_count = workers;
    return solver;
}

void ttt_connect4_free(ttt_connect4 *solver) {
    ttt_connect4_tt_destroy(&solver->tt);
    free(solver);
}

static void start_search(ttt_connect4 *solver, Position root, int target) {
    const Shape shape = solver->shape;
    solver->root = root;
    solver->target = target;
    for (int i = 0; i < solver->worker_count; i++)
        solver->workers[i].depth = -1;
    store_relaxed(&solver->answer, 0);

    /* The main search assumes that the game lasts at least two more moves. */
    Bitboard moves = playable(shape, root.taken), wins = moves & root.my_threats;
    if (wins || !non_losing_moves(shape, root.taken, root.their_threats)) {
        int score = wins ? (root.free + 1) / 2 : -(root.free / 2);
        answer(solver, score >= target ? column_of(shape, wins ? wins : moves) : -1, score);
    }
}

void ttt_connect4_start(ttt_connect4 *solver, uint64_t mine, uint64_t theirs, bool attacking,
                        int moves) {
    uint8_t cells[MAX_MARKS];
    for (int cell = 0; cell < MAX_MARKS; cell++)
        cells[cell] = (uint8_t)(has(mine, cell) + 2 * has(theirs, cell));
    Position root = position_of(solver->shape, cells, 1);
    int spare = (root.free + attacking) / 2 - moves; /* of the attacker's moves */
    spare = spare > 0 ? spare : 0;
    start_search(solver, root, attacking ? 1 + spare : -spare);
}

bool ttt_connect4_run(ttt_connect4 *solver, int worker, int nodes) {
    if (!load_relaxed(&solver->answer))
        ttt_connect4_search(solver, &solver->workers[worker], nodes);
    return load_relaxed(&solver->answer) != 0;
}

int ttt_connect4_move(const ttt_connect4 *solver) {
    return (int)(load_relaxed(&solver->answer) & 255) - 1;
}

uint64_t ttt_connect4_nodes(const ttt_connect4 *solver) {
    uint64_t nodes = 0;
    for (int i = 0; i < solver->worker_count; i++)
        nodes += load_relaxed(&solver->workers[i].nodes);
    return nodes;
}

bool ttt_connect4_must_grow(const ttt_connect4 *solver) {
    const TranspositionTable *tt = &solver->tt;
    return tt->old.bucket_count ||
           (tt->current.bucket_count < tt->max_buckets &&
            ttt_connect4_nodes(solver) > NODES_PER_BUCKET * tt->current.bucket_count);
}

bool ttt_connect4_grow(ttt_connect4 *solver) { return ttt_connect4_tt_grow(&solver->tt); }

/* Starts a position's next search: first for a win, then for a draw. Returns false, with the result
 * set, if no more are needed. */
static bool start_next_search(ttt_connect4 *solver, int searches, const uint8_t *cells,
                              int8_t *result) {
    const Shape shape = solver->shape;
    if (searches) {
        int bound = (int)(load_relaxed(&solver->answer) >> 8) - MAX_MARKS;
        *result = (int8_t)((bound > 0) - (bound < 0));
        if (searches == 2 || bound)
            return false;
        start_search(solver, solver->root, 0);
        return true;
    }
    Position root = position_of(shape, cells, 1);
    if (popcount(root.taken) & 1)
        root = position_of(shape, cells, 2);
    *result = has_line(shape, root.mine ^ root.taken) ? -1 : 0;
    if (*result || !root.free)
        return false;
    start_search(solver, root, 1);
    return true;
}

bool ttt_connect4_label(ttt_connect4 *solver, ttt_connect4_progress *progress, const int8_t *cells,
                        int8_t *results, size_t count, int nodes) {
    const size_t size = (size_t)(solver->shape.rows * solver->shape.cols);
    while (progress->done < count && nodes > 0) {
        uint64_t before = ttt_connect4_nodes(solver);
        if (progress->searches && !ttt_connect4_run(solver, 0, nodes))
            return false;
        nodes -= 1 + (int)(ttt_connect4_nodes(solver) - before);
        size_t i = progress->done;
        const uint8_t *marks = (const uint8_t *)cells + i * size;
        if (!start_next_search(solver, progress->searches++, marks, results + i))
            *progress = (ttt_connect4_progress){i + 1, 0};
    }
    return progress->done == count;
}
