/* The root of the search: iterative deepening, until the callback stops it or the result is
 * proved. */
#include <stdlib.h>
#include <string.h>

#include "engine/exhaustive.h"
#include "engine/threats.h"
#include "mnk/random.h"

enum { ASPIRATION_WINDOW = 25 };

ttt_engine *ttt_engine_new(const ttt_rules *rules, size_t memory) {
    ttt_engine *engine = calloc(1, sizeof *engine);
    if (!engine)
        return NULL;

    size_t bucket_count = 1;
    while (2 * bucket_count <= memory / (2 * sizeof(Entry)))
        bucket_count *= 2;
    engine->table = (TranspositionTable){calloc(2 * bucket_count, sizeof(Entry)), bucket_count, 0};
    if (!engine->table.entries) {
        free(engine);
        return NULL;
    }
    ttt_board_init(&engine->board, rules);
    return engine;
}

void ttt_engine_free(ttt_engine *engine) {
    free(engine->table.entries);
    free(engine);
}

static void rank_first(ttt_search_result *result, int rank) {
    int16_t move = result->ranking[rank];
    memmove(result->ranking + 1, result->ranking, (size_t)rank * sizeof move);
    result->ranking[0] = move;
}

/* Ranks the cells by urgency, and breaks ties at random. */
static void rank_moves(ttt_engine *engine, const Cells *cells, uint64_t seed) {
    Board *board = &engine->board;
    MovePicker *moves = &engine->frames[0].moves;
    int16_t noise[TTT_MAX_CELLS];

    for (int cell = 0; cell < board->size; cell++)
        noise[cell] = (int16_t)(ttt_random_at(seed, (uint64_t)cell) % HISTORY_SCALE);
    list_moves(moves, board, cells, noise, NO_CELL);
    while (moves->count > 0)
        engine->result->ranking[engine->result->moves++] = (int16_t)pick_best(moves);
}

static Cells single_cell(int cell) {
    Cells cells = {{0}};
    insert(&cells, cell);
    return cells;
}

/* Returns the moves that are worth a search, and gives the result its first score. */
static Cells root_moves(Board *board, ttt_search_result *result) {
    int them = !board->mover;
    Win win = ttt_find_vcf(board);

    result->score = win.plies ? WIN - win.plies : ttt_evaluate(board);
    if (win.plies)
        return single_cell(win.move);
    if (can_make(board, them, MAKES_FIVE))
        return single_cell(cell_making(board, them, MAKES_FIVE));

    Cells defences;
    if (!ttt_find_defences(board, &defences))
        return board->free;
    if (next_cell(&defences, NO_CELL, board->words) != NO_CELL)
        return defences;
    return board
        ->threat_cells[them][MAKES_OPEN_FOUR]; /* all is lost, but one of them can be stopped */
}

static void set_best_move(ttt_engine *engine, int rank, int score) {
    ttt_search_result *result = engine->result;
    const PrincipalVariation *best = &engine->frames[0].best;

    ttt_update_pv(engine, result->ranking[rank]);
    /* A cutoff leaves only a prefix of the principal variation, which should not replace the
     * whole. */
    size_t bytes = (size_t)best->length * sizeof *best->moves;
    if (abs(score) > PROVED || best->length > result->plies ||
        memcmp(result->line, best->moves, bytes)) {
        memcpy(result->line, best->moves, bytes);
        result->plies = best->length;
    }
    result->score = score;
    rank_first(result, rank);
}

/* A move that is not known to lose is better than one that is. */
static void prefer_untried_move(ttt_search_result *result, int rank) {
    rank_first(result, rank);
    result->line[0] = result->ranking[0];
    result->plies = 1;
}

static int search_root(ttt_engine *engine, int alpha, int beta, int depth) {
    ttt_search_result *result = engine->result;
    const Cells *nearby = &engine->board.plies[0].nearby;
    int best = -WIN, before = result->score;

    for (int rank = 0; rank < result->moves && best < beta && best < PROVED; rank++) {
        int move = result->ranking[rank];
        if (best > -PROVED && !contains(nearby, move))
            continue;
        int score = ttt_search_move(engine, move, rank, 0, alpha, beta, depth);
        if (engine->stopped) {
            if (rank > 0 && best < -PROVED)
                prefer_untried_move(result, rank);
            break;
        }
        best = score > best ? score : best;
        if (score > alpha) {
            alpha = score;
            /* One losing move does not make the position lost. */
            set_best_move(engine, rank, score > -PROVED ? score : before);
        }
    }
    return best;
}

/* Searches a narrow window around the last score, and widens it until the score falls inside. */
static void aspiration_search(ttt_engine *engine, int depth) {
    int score = engine->result->score, window = depth < 4 ? 2 * WIN : ASPIRATION_WINDOW;
    int alpha = score - window, beta = score + window;

    for (;; window *= 2) {
        alpha = alpha < -PROVED ? -WIN : alpha;
        beta = beta > PROVED ? WIN : beta;
        score = search_root(engine, alpha, beta, depth);
        if (engine->stopped)
            return;
        if (score <= alpha)
            alpha = score - window;
        else if (score >= beta && score < PROVED)
            beta = score + window;
        else
            break;
    }
    engine->result->score = score;
}

static void start_search(ttt_engine *engine, ttt_node_callback *callback, void *context,
                         ttt_search_result *result) {
    engine->callback = callback;
    engine->context = context;
    engine->result = result;
    engine->node_limit = 0;
    engine->stopped = false;
    engine->table.age++;
    memset(engine->history, 0, sizeof engine->history);
    *result = (ttt_search_result){.plies = 1};
}

void ttt_engine_search(ttt_engine *engine, const uint8_t *cells, int mover, uint64_t seed,
                       ttt_node_callback *callback, void *context, ttt_search_result *result) {
    Board *board = &engine->board;

    start_search(engine, callback, context, result);
    ttt_board_load(board, cells, mover - 1);
    Cells moves = root_moves(board, result);
    rank_moves(engine, &moves, seed);
    /* On the empty board no cell is near a mark, so only the first is tried. */
    for (int rank = 0; board->free_count == board->size && rank < result->moves; rank++)
        if (result->ranking[rank] == board->centre)
            rank_first(result, rank);
    result->line[0] = result->ranking[0];

    /* Reductions hide moves, so even a small game is searched well past its length. */
    int max_depth = 2 * board->free_count < MAX_DEPTH ? 2 * board->free_count : MAX_DEPTH;
    for (int depth = 1; depth <= max_depth && !engine->stopped; depth++)
        if (abs(result->score) < PROVED)
            aspiration_search(engine, depth);
    result->nodes = board->nodes;
}

void ttt_engine_solve(ttt_engine *engine, const uint8_t *cells, int mover, uint64_t seed,
                      ttt_node_callback *callback, void *context, ttt_search_result *result) {
    Board *board = &engine->board;

    start_search(engine, callback, context, result);
    ttt_board_load(board, cells, mover - 1);
    int move = ttt_exhaustive_move(engine, true), score = WIN;
    if (move == NO_CELL) {
        move = ttt_exhaustive_move(engine, false);
        score = move == NO_CELL ? -WIN : 0;
    }
    if (move == NO_CELL) {
        Cells moves = root_moves(board, result);
        rank_moves(engine, &moves, seed);
        move = result->ranking[0];
    }
    result->ranking[0] = result->line[0] = (int16_t)move;
    result->moves = result->plies = !engine->stopped;
    result->score = engine->stopped ? 0 : score;
    result->nodes = board->nodes;
}

void ttt_engine_patterns(ttt_engine *engine, const uint8_t *cells, int mover, uint16_t *patterns,
                         uint8_t *threats) {
    Board *board = &engine->board;

    ttt_board_load(board, cells, mover - 1);
    for (int row = 0; row < 2; row++) {
        int side = board->mover ^ row;
        threats[row] = (uint8_t)strongest_threat(board, side);
        for (int cell = 0; cell < board->size; cell++)
            *patterns++ = board->cell_patterns[cell].patterns[side];
    }
}
