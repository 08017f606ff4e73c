#include "engine/search.h"

#include <string.h>

#include "engine/threats.h"
#include "mnk/minmax.h"

/* The futility margin for each ply of depth, and one ply in the units of reductions. */
enum { FUTILITY_MARGIN = 25, REDUCTION_UNIT = 42 };

static bool is_win(int score) { return score > PROVED; }
static bool is_loss(int score) { return score < -PROVED; }
static int win_in(const Board *board, int plies) { return WIN - board->ply - plies; }

/* Four times the binary logarithm, roughly. */
static int log_of(int number) {
    int log = 0;
    for (number *= 4; number >= 8; number /= 2)
        log += 4;
    return log + number - 4;
}

int ttt_evaluate(const Board *board) {
    int me = board->mover;
    const Features *features = board->features[board->ply];
    return ttt_network_evaluate(
        (const Features *[]){&features[me], &features[!me]},
        (Threat[]){strongest_threat(board, me), strongest_threat(board, !me)});
}

void ttt_update_pv(ttt_engine *engine, int move) {
    Frame *frame = &engine->frames[engine->board.ply];
    const PrincipalVariation *rest = &frame[1].best;

    frame->best.moves[0] = (int16_t)move;
    memcpy(frame->best.moves + 1, rest->moves, (size_t)rest->length * sizeof *rest->moves);
    frame->best.length = rest->length + 1;
}

static int score_of_win(ttt_engine *engine, Win win) {
    PrincipalVariation *best = &engine->frames[engine->board.ply].best;
    best->moves[0] = (int16_t)win.move;
    best->length = 1;
    return win_in(&engine->board, win.plies);
}

static bool is_tt_cutoff(Entry entry, int alpha, int beta, int depth) {
    bool is_deep = entry.depth >= depth && beta - alpha == 1;
    if (entry.bound & LOWER_BOUND && entry.score >= beta)
        return is_deep || is_win(entry.score);
    if (entry.bound & UPPER_BOUND && entry.score <= alpha)
        return is_deep || is_loss(entry.score);
    return false;
}

static int search(ttt_engine *engine, int alpha, int beta, int depth);

/* Late move reductions: the later a move comes in the order, the shallower its first search. */
static int reduction(int rank, int extra_reduction, int depth, bool is_pv) {
    int plies = (log_of(rank + 1) * log_of(depth) + 24 + extra_reduction) / REDUCTION_UNIT;
    return max_int(0, min_int(plies - is_pv, depth - 1));
}

/* Principal variation search: every move after the first is tried with a null window. */
int ttt_search_move(ttt_engine *engine, int move, int rank, int extra_reduction, int alpha,
                    int beta, int depth) {
    Board *board = &engine->board;
    int score = alpha + 1;

    ttt_board_play(board, move);
    if (rank > 0) {
        int less = reduction(rank, extra_reduction, depth, beta - alpha > 1);
        if (less > 0)
            score = -search(engine, -alpha - 1, -alpha, depth - 1 - less);
        if (score > alpha)
            score = -search(engine, -alpha - 1, -alpha, depth - 1);
    }
    if (rank == 0 || (score > alpha && score < beta))
        score = -search(engine, -beta, -alpha, depth - 1);
    ttt_board_undo(board);
    return score;
}

typedef struct {
    int alpha, beta, depth;
    int best, best_move, rank, top_urgency;
} Node;

/* Move count pruning. It waits until some move is not known to lose, so a loss stays a proof. */
static bool should_prune(const Node *node) {
    int enough = node->depth * (node->depth + 28) / 8;
    return node->best >= node->beta || (node->rank >= enough && !is_loss(node->best));
}

/* A move is reduced more if it is far less urgent than another. An open three is reduced less. A
 * four is reduced more, since most fours only delay the result, and the VCF search finds those that
 * win. */
static int extra_reduction_of(const Board *board, Node *node, int move) {
    int urgency = urgency_of(board, move);
    Threat threat = threat_at(board, board->mover, move);
    int plies = (threat >= MAKES_FOUR) - (threat == MAKES_OPEN_THREE);

    node->top_urgency = max_int(node->top_urgency, urgency);
    return (node->top_urgency - urgency) / 4 + plies * REDUCTION_UNIT;
}

static void try_move(ttt_engine *engine, Node *node, int move) {
    Board *board = &engine->board;
    int score = ttt_search_move(engine, move, node->rank++, extra_reduction_of(board, node, move),
                                node->alpha, node->beta, node->depth);
    int bonus = min_int(12 * node->depth * node->depth, HISTORY_LIMIT / 4);

    node->best = max_int(node->best, score);
    update_history(&engine->history[board->mover][move], score > node->alpha ? bonus : -bonus / 4);
    if (score > node->alpha) {
        node->alpha = score;
        node->best_move = engine->frames[board->ply].killer = move;
        ttt_update_pv(engine, move);
    }
}

static void try_moves(ttt_engine *engine, Node *node, const Cells *cells) {
    Board *board = &engine->board;
    Frame *frame = &engine->frames[board->ply];
    MovePicker *moves = &frame->moves;

    if (should_prune(node))
        return;
    list_moves(moves, board, cells, engine->history[board->mover], frame->killer);
    while (moves->count > 0 && !should_prune(node) && !engine->stopped)
        try_move(engine, node, pick_best(moves));
}

/* Tries the table's move, then the cells near a mark, and the rest only if all of those lose. */
static void try_all(ttt_engine *engine, Node *node, Cells *untried, int first) {
    Board *board = &engine->board;

    if (first != NO_CELL && contains(untried, first)) {
        toggle(untried, first);
        try_move(engine, node, first);
    }
    Cells nearby = *untried;
    intersect(&nearby, &board->plies[board->ply].nearby, board->words);
    try_moves(engine, node, &nearby);
    if (is_loss(node->best)) {
        subtract(untried, &nearby, board->words);
        try_moves(engine, node, untried);
    }
}

/* Futility pruning and razoring: a position this far outside the window is not worth a search. */
static bool is_futile(int eval, int alpha, int beta, int depth) {
    if (beta - alpha > 1 || is_loss(beta) || is_win(alpha))
        return false;
    return eval - FUTILITY_MARGIN * depth >= beta ||
           eval + 110 + 3 * FUTILITY_MARGIN * depth * depth < alpha;
}

/* A forced block costs no depth. */
static int search_block(ttt_engine *engine, int alpha, int beta, int depth) {
    Board *board = &engine->board;
    int them = !board->mover, block = cell_making(board, them, MAKES_FIVE);

    if (board->count[them][MAKES_FIVE] > 1)
        return -win_in(board, 2);
    ttt_board_play(board, block);
    int score = -search(engine, -beta, -alpha, depth);
    ttt_board_undo(board);
    ttt_update_pv(engine, block);
    return score;
}

static int search(ttt_engine *engine, int alpha, int beta, int depth) {
    Board *board = &engine->board;
    int them = !board->mover;

    engine->frames[board->ply].best.length = 0;
    if (board->free_count == 0 || must_stop(engine))
        return 0;

    Win win = ttt_static_win(board);
    if (win.plies)
        return score_of_win(engine, win);
    ttt_board_update_features(board);
    if (board->ply >= TTT_ENGINE_MAX_PLY - 1)
        return ttt_evaluate(board);
    if (can_make(board, them, MAKES_FIVE))
        return search_block(engine, alpha, beta, depth);

    /* At the horizon an open three still gets one answer, and then only fours are followed. */
    int eval = ttt_evaluate(board);
    if (depth < 0 || (depth == 0 && !can_make(board, them, MAKES_OPEN_FOUR))) {
        if (eval < beta && (win = ttt_find_vcf(board)).plies)
            return score_of_win(engine, win);
        return eval;
    }

    Entry entry = tt_probe(&engine->table, board);
    if (is_tt_cutoff(entry, alpha, beta, depth))
        return entry.score;
    if (entry.bound == NO_BOUND && (win = ttt_find_vcf(board)).plies) {
        int score = score_of_win(engine, win);
        tt_store(&engine->table, board, score, LOWER_BOUND, win.move, depth);
        return score;
    }

    /* Under a threat, all moves but the defences are known to lose. */
    Cells untried;
    int plies_to_lose = ttt_find_defences(board, &untried);
    if (!plies_to_lose) {
        if (is_futile(eval, alpha, beta, depth))
            return eval;
        untried = board->free;
    } else if (depth > 0)
        depth++; /* a defence costs no depth, since games are lost to long series of threats */

    /* Internal iterative reduction: a position with no move in the table is unlikely to matter. */
    if (entry.move == NO_CELL && depth >= 3)
        depth--;

    int at_worst = min_int(-win_in(board, max_int(plies_to_lose, 2)), beta - 1);
    Node node = {alpha, beta, depth, at_worst, entry.move, 0, -WIN};
    try_all(engine, &node, &untried, entry.move);
    if (!engine->stopped) {
        Bound bound = node.best >= beta ? LOWER_BOUND : node.best > alpha ? EXACT : UPPER_BOUND;
        tt_store(&engine->table, board, node.best, bound, node.best_move, depth);
    }
    return node.best;
}
