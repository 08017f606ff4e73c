/* Ultimate tic-tac-toe: the known counts of games, and every fast path on random games. */
#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "bulk/cpu.h"
#include "mnk/random.h"
#include "ultimate/moves.h"
#include "ultimate/position.h"
#include "ultimate/ultimate.h"

#ifndef DEPTH /* -DDEPTH=8 checks every count */
#define DEPTH 6
#endif

static uint64_t perft(const Position *position, int depth) {
    uint8_t moves[GRID_CELLS];
    int count = list_moves(position, moves);
    uint64_t games = depth == 1 ? (uint64_t)count : 0;

    for (int i = 0; i < count && depth > 1; i++) {
        Position after = *position;

        if (play_move(&after, moves[i]) == IN_PLAY)
            games += perft(&after, depth - 1);
    }
    return games;
}

static int minimax(const Position *position) {
    uint8_t moves[GRID_CELLS];
    int count = list_moves(position, moves), best = -TTT_ENGINE_WIN;

    for (int i = 0; i < count; i++) {
        Position after = *position;
        Result result = play_move(&after, moves[i]);
        int score = result == IN_PLAY               ? -minimax(&after)
                    : result == DRAWN               ? 0
                    : (int)result == 1 + after.side ? -TTT_ENGINE_WIN
                                                    : TTT_ENGINE_WIN;

        score -= (score > 0) - (score < 0);
        best = score > best ? score : best;
    }
    return best;
}

typedef struct {
    ttt_search_result result;
    uint64_t most_nodes;
} Budget;

static int within_budget(void *context) {
    const Budget *budget = context;

    return budget->result.nodes < budget->most_nodes ? 500 : 0;
}

static unsigned open_cells(const Position *position) {
    unsigned count = 0;

    for (int board = 0; board < 9; board++)
        count += count_places(free_places(position, board));
    return count;
}

static void check_searches(const ttt_ultimate_board *board, const Position *position,
                           ttt_ultimate_solver *solver, ttt_ultimate_engine *engine) {
    bool is_endgame = open_cells(position) <= 10;
    Budget budget = {.most_nodes = is_endgame ? UINT64_MAX : 1500};
    ttt_search_result *result = &budget.result;
    int score = is_endgame ? minimax(position) : 0;

    ttt_ultimate_solve(solver, board, score, within_budget, &budget, result);
    assert(!is_endgame || result->score == score);
    ttt_ultimate_solve(solver, board, score + 1, within_budget, &budget, result);
    assert(!is_endgame || result->score == score);

    budget.most_nodes = 1500; /* more than the smallest tree holds */
    ttt_ultimate_search(engine, board, 1, within_budget, &budget, result);
    assert(result->moves > 0 && result->line[0] == result->ranking[0]);
    assert(ttt_ultimate_is_legal(board->cells, board->extra, result->ranking[0]));
    if (is_endgame && result->score > TTT_ENGINE_PROVED)
        assert(score >= result->score);
    if (is_endgame && result->score < -TTT_ENGINE_PROVED)
        assert(score <= result->score);
}

/* Replays a game of the playouts through the board's move and the stepper. */
static void check_game(uint64_t number, bool most_boards, ttt_ultimate_solver *solver,
                       ttt_ultimate_engine *engine) {
    ttt_ultimate_board board = {.mover = 1, .most_boards = most_boards};
    int8_t result, state[82] = {0}, next[82], last[82], planes[162], mask[81], done = 0;
    int16_t moves[GRID_CELLS];
    uint64_t tally[4] = {0};

    ttt_ultimate_play_games(&board, 7, number, 1, tally, moves, &result);
    for (int ply = 0; !done; ply++) {
        Position position =
            ttt_ultimate_position(board.cells, board.mover, board.extra, most_boards);
        int64_t cell = moves[ply];
        ttt_standing standing = {0};
        int legal = 0;
        float reward;

        if (ply % 4 == 0 || open_cells(&position) <= 10)
            check_searches(&board, &position, solver, engine);
        assert(cell >= 0 && ttt_ultimate_is_legal(board.cells, board.extra, (int)cell));
        board.cells[cell] = (int8_t)board.mover;
        (most_boards ? ttt_ultimate_judge_most_boards
                     : ttt_ultimate_judge_drawn)(NULL, board.cells, (int)cell, &standing);
        assert(ttt_ultimate_step(most_boards, false, 1, state, &cell, planes, mask, next, &reward,
                                 &done, last));
        assert(!memcmp(last, board.cells, GRID_CELLS) && last[GRID_CELLS] == standing.extra);
        assert(done == !standing.move_count);
        assert(!done || result == (standing.winner ? standing.winner : DRAWN));
        assert(reward == (!standing.winner ? 0.f : standing.winner == board.mover ? 1.f : -1.f));
        ttt_ultimate_observe(most_boards, 1, last, planes, mask);
        for (int move = 0; move < GRID_CELLS; move++)
            if (mask[move])
                assert(standing.moves[legal++] == move);
        assert(legal == standing.move_count);
        memcpy(state, next, sizeof state);
        board.mover = 3 - board.mover, board.extra = standing.extra;
    }
}

int main(void) {
    static const uint64_t known[] = {81, 720, 6336, 55080, 473256, 4020960, 33782544, 281067408};
    const Position empty = {.next = ANY_BOARD};

    for (int depth = 1; depth <= DEPTH; depth++)
        assert(perft(&empty, depth) == known[depth - 1]);
    for (int variant = 0; variant < 4; variant++) {
        bool most_boards = variant & 1, avx2 = variant & 2 && ttt_cpu_has_avx2();
        ttt_ultimate_solver *solver = ttt_ultimate_solver_new(variant & 2 ? 0 : 1 << 20, avx2);
        ttt_ultimate_engine *engine = ttt_ultimate_engine_new(0, avx2);

        assert(solver && engine);
        for (uint64_t game = 0; game < 8; game++)
            check_game(8 * (uint64_t)variant + game, most_boards, solver, engine);
        ttt_ultimate_solver_free(solver);
        ttt_ultimate_engine_free(engine);
    }
    puts("ultimate: ok");
    return 0;
}
