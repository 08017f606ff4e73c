/* The exact search: a null-window negamax with a transposition table. */
#include <stdlib.h>

#include "mnk/random.h"
#include "ultimate/network.h"
#include "ultimate/ultimate.h"

enum { WIN = 100 }; /* less the plies that are left, so that a score fits a byte */
enum { NO_MOVE = 0xFF, FIRST_TABLE_SIZE = 1 << 12 };
enum { CELLS_WORTH_ORDERING = 10 }; /* with fewer, the network costs more than it saves */

/* The key is the whole position, so a collision of hashes cannot mislead. */
typedef struct {
    uint64_t own, other; /* the marks on the first seven boards */
    uint64_t rest;       /* those on the other two, the next board, and then the fields below */
} Entry;

enum { KEY_BITS = 40, LOWER_SHIFT = 40, UPPER_SHIFT = 48, MOVE_SHIFT = 56 };

struct ttt_ultimate_solver {
    UltimateNetwork network;
    Entry *table;
    size_t size,
        most_size; /* in entries. The table grows with the search, so a small one is quick */
    uint64_t stores;

    ttt_node_callback *callback;
    void *context;
    ttt_search_result *result;
    uint64_t allowed_nodes;
    bool is_stopped;
};

ttt_ultimate_solver *ttt_ultimate_solver_new(size_t memory, bool avx2) {
    ttt_ultimate_solver *solver = calloc(1, sizeof *solver);

    if (!solver)
        return NULL;
    solver->most_size = 64;
    while (solver->most_size <= memory / sizeof(Entry) / 3) /* growing takes half as much again */
        solver->most_size *= 2;
    solver->size = solver->most_size < FIRST_TABLE_SIZE ? solver->most_size : FIRST_TABLE_SIZE;
    solver->table = calloc(solver->size, sizeof(Entry));
    if (!solver->table) {
        free(solver);
        return NULL;
    }
    ttt_ultimate_network_init(&solver->network, avx2);
    return solver;
}

void ttt_ultimate_solver_free(ttt_ultimate_solver *solver) {
    free(solver->table);
    free(solver);
}

/* The next board counts from 1, so that no key is that of an empty entry. */
static Entry key_of(const Position *position) {
    const uint16_t *own = position->marks[position->side],
                   *other = position->marks[!position->side];
    Entry key = {0, 0, position->next + 1u};

    for (int board = 0; board < 7; board++) {
        key.own = key.own << 9 | own[board];
        key.other = key.other << 9 | other[board];
    }
    for (int board = 7; board < 9; board++)
        key.rest = (key.rest << 9 | own[board]) << 9 | other[board];
    return key;
}

static uint64_t key_part(uint64_t rest) { return rest & (bit(KEY_BITS) - 1); }

static Entry *tt_slot(const ttt_ultimate_solver *solver, const Entry *key) {
    uint64_t hash = ttt_random_at(ttt_random_at(key->own, key_part(key->rest)), key->other);

    return &solver->table[hash & (solver->size - 1)];
}

static void tt_probe(const ttt_ultimate_solver *solver, const Entry *key, int *lower, int *upper,
                     int *move) {
    const Entry *entry = tt_slot(solver, key);

    if (entry->own == key->own && entry->other == key->other &&
        key_part(entry->rest) == key->rest) {
        *lower = (int)(entry->rest >> LOWER_SHIFT & 0xFF) - WIN;
        *upper = (int)(entry->rest >> UPPER_SHIFT & 0xFF) - WIN;
        *move = (int)(entry->rest >> MOVE_SHIFT);
    }
}

/* Where memory has run out, the table simply stays as it is. */
static void tt_grow(ttt_ultimate_solver *solver) {
    Entry *old = solver->table, *larger = calloc(2 * solver->size, sizeof(Entry));
    size_t old_size = solver->size;

    if (!larger) {
        solver->most_size = old_size;
        return;
    }
    solver->table = larger, solver->size = 2 * old_size;
    for (size_t i = 0; i < old_size; i++)
        if (old[i].rest)
            *tt_slot(solver, &old[i]) = old[i];
    free(old);
}

static void tt_store(ttt_ultimate_solver *solver, Entry key, int lower, int upper, int move) {
    if (++solver->stores > solver->size && solver->size < solver->most_size)
        tt_grow(solver);
    key.rest |= (uint64_t)(lower + WIN) << LOWER_SHIFT | (uint64_t)(upper + WIN) << UPPER_SHIFT |
                (uint64_t)move << MOVE_SHIFT;
    *tt_slot(solver, &key) = key;
}

static bool may_go_on(ttt_ultimate_solver *solver) {
    if (!solver->is_stopped && solver->result->nodes >= solver->allowed_nodes) {
        int more = solver->callback(solver->context);

        solver->is_stopped = more <= 0;
        solver->allowed_nodes = solver->result->nodes + (uint64_t)more;
    }
    solver->result->nodes++;
    return !solver->is_stopped;
}

static int sign(int score) { return (score > 0) - (score < 0); }

/* The score of a move, given that of the position after it. */
static int from_child(int score) { return sign(score) - score; }

/* The child's target, which it reaches just if the move falls short of the mover's own target. */
static int child_target(int target) {
    return target > 1 ? -target : target < 0 ? 2 - target : !target;
}

static int winning_move(const Position *position) {
    int side = position->side;

    for (Bitboard boards = playable_boards(position) & completions(position->won[side]); boards;) {
        int board = pop_lsb(&boards);
        unsigned places = completions(position->marks[side][board]) & free_places(position, board);

        if (places)
            return board << 4 | lsb(places);
    }
    return NO_MOVE;
}

static void order_moves(ttt_ultimate_solver *solver, const Position *position, uint8_t *moves,
                        int count, int first) {
    int32_t estimates[GRID_CELLS];
    unsigned free_cells = 0;

    for (int board = 0; board < 9; board++)
        free_cells += count_places(free_places(position, board));
    if (free_cells >= CELLS_WORTH_ORDERING && count > 1)
        ttt_ultimate_evaluate(&solver->network, position, moves, count, estimates);
    else
        for (int i = 0; i < count; i++) /* a move that lets the opponent play anywhere comes last */
            estimates[i] = !has(position->closed, moves[i] & 15);

    for (int i = 0; i < count; i++) {
        uint8_t move = moves[i];
        int32_t estimate = move == first ? INT32_MAX : estimates[i];
        int j = i;

        for (; j > 0 && estimates[j - 1] < estimate; j--)
            moves[j] = moves[j - 1], estimates[j] = estimates[j - 1];
        moves[j] = move, estimates[j] = estimate;
    }
}

/* Returns a lower bound of at least `target`, or else an upper bound below it. At the root, which
 * gives `best_move`, a lower bound always comes from a move. */
static int search(ttt_ultimate_solver *solver, const Position *position, int target,
                  int *best_move) {
    int side = position->side, move = winning_move(position), lower, upper, best = -WIN, count;
    uint8_t moves[GRID_CELLS];
    Entry key;

    if (!may_go_on(solver))
        return 0;
    if (move != NO_MOVE) {
        if (best_move)
            *best_move = move;
        return WIN - 1;
    }

    /* Step 1: what is known already. */
    key = key_of(position);
    lower = could_win(position, !side) ? 1 - WIN : 0;
    upper = could_win(position, side) ? WIN - 1 : 0;
    tt_probe(solver, &key, &lower, &upper, &move);
    if (!best_move && (lower >= target || upper < target))
        return lower >= target ? lower : upper;

    /* Step 2: try the moves, the likeliest first, until one reaches the target. */
    count = list_moves(position, moves);
    order_moves(solver, position, moves, count, move);
    for (int i = 0; i < count && (i == 0 || best < target); i++) {
        Position after = *position;
        Result result = play_move(&after, moves[i]);
        int score = result == DRAWN ? 0 : (int)result == 1 + side ? WIN - 1 : 1 - WIN;

        if (result == IN_PLAY)
            score = from_child(search(solver, &after, child_target(target), NULL));
        if (solver->is_stopped)
            return 0;
        if (score > best)
            best = score, move = moves[i];
    }

    /* Step 3: keep the new bound. */
    if (best >= target)
        lower = best > lower ? best : lower;
    else
        upper = best < upper ? best : upper;
    tt_store(solver, key, lower, upper, move);
    if (best_move)
        *best_move = move;
    return best;
}

void ttt_ultimate_solve(ttt_ultimate_solver *solver, const ttt_ultimate_board *board, int target,
                        ttt_node_callback *callback, void *context, ttt_search_result *result) {
    Position position =
        ttt_ultimate_position(board->cells, board->mover, board->extra, board->most_boards);
    const int offset = TTT_ENGINE_WIN - WIN;
    int move = NO_MOVE, score;

    /* No game is so long that its score is near 0, so such a target asks only who wins. */
    if (abs(target) > offset + 1)
        target -= sign(target) * offset;
    else
        target = target > 0;
    solver->callback = callback, solver->context = context, solver->result = result;
    solver->allowed_nodes = result->nodes = 0;
    solver->is_stopped = false;
    score = search(solver, &position, target, &move);
    result->moves = result->plies = !solver->is_stopped;
    if (!solver->is_stopped) {
        result->score = score + sign(score) * offset;
        result->ranking[0] = result->line[0] = (int16_t)cell_of_move(move);
    }
}
