#include "engine/exhaustive.h"

#include "engine/threats.h"

/* A live line weighs this much, halved for each mark that it lacks, but never less than 1. */
enum { FULL_LINE_BITS = 12, FULL_LINE = 1 << FULL_LINE_BITS };

/* Of one side's live lines. */
typedef struct {
    int total;
    Cells touched; /* the free cells in one of them, or where a mark would spoil one */
} Potential;

/* Adds the lines in which `cell` is the first free one, so that each is met once. */
static void add_lines_from(const Board *board, int side, int cell, int direction,
                           Potential *potential, int *weights) {
    const Track track = track_at(board, side, cell, direction);
    const int place = board->crossing[cell].place[direction], step = board->step[direction];

    for (Bitboard starts = starts_through(&track, place, board->k); starts;
         starts = without_lsb(starts)) {
        Bitboard line = line_from_first(starts, board->k), gaps = line & ~track.own;
        if (lsb(gaps) != place)
            continue;
        int missing = popcount(gaps), weight = missing < FULL_LINE_BITS ? FULL_LINE >> missing : 1;
        Bitboard span = board->exactly ? line << 1 | line >> 1 : line;
        potential->total += weight;
        for (Bitboard places = span & ~(track.own | track.blocked); places;) {
            int other = pop_lsb(&places), other_cell = cell + (other - place) * step;
            insert(&potential->touched, other_cell);
            weights[other_cell] += has(gaps, other) ? weight : 0;
        }
    }
}

/* Adds to each free cell's weight that of the side's live lines through it. */
static void add_potential(const Board *board, int side, Potential *potential, int *weights) {
    FOR_EACH_CELL(cell, &board->free, board->words)
        for (int direction = 0; direction < DIRECTIONS; direction++)
            if (pattern_of(board, side, cell, direction) != DEAD)
                add_lines_from(board, side, cell, direction, potential, weights);
}

static int heaviest_cell(const Board *board, const int *weights) {
    int heaviest = NO_CELL;
    FOR_EACH_CELL(cell, &board->free, board->words)
        if (heaviest == NO_CELL || weights[cell] > weights[heaviest])
            heaviest = cell;
    return heaviest;
}

static int successful_move(ttt_engine *engine, bool attacking);

static bool succeeds(ttt_engine *engine, int move, bool attacking) {
    Board *board = &engine->board;
    if (board->free_count == 1 || must_stop(engine))
        return !attacking;
    ttt_board_play(board, move);
    int reply = successful_move(engine, !attacking);
    ttt_board_undo(board);
    return reply == NO_CELL;
}

/* A mark that touches no live line only passes the turn, so one such move stands for them all. */
static void list_distinct_moves(MovePicker *moves, const Board *board, const Cells *cells,
                                const Cells *touched, const int *weights) {
    bool has_pass = false;
    moves->count = 0;
    FOR_EACH_CELL(cell, cells, board->words)
        if (contains(touched, cell) || !has_pass) {
            has_pass |= !contains(touched, cell);
            moves->ranked[moves->count++] = weights[cell] * (1 << CELL_BITS) + cell;
        }
}

static int search_moves(ttt_engine *engine, bool attacking) {
    Board *board = &engine->board;
    int attacker = attacking ? board->mover : !board->mover, *weights = engine->weights;
    Potential potential = {0};

    /* Erdos and Selfridge: if the defender is to move and the total is less than a full line, it
     * stays so while the defender takes the heaviest cell. */
    FOR_EACH_CELL(cell, &board->free, board->words)
        weights[cell] = 0;
    add_potential(board, attacker, &potential, weights);
    int heaviest = heaviest_cell(board, weights);
    if (potential.total + (attacking ? weights[heaviest] : 0) < FULL_LINE)
        return attacking ? NO_CELL : heaviest;

    Win win = ttt_find_vcf(board);
    if (win.plies)
        return win.move;
    Cells untried;
    if (!ttt_find_defences(board, &untried))
        untried = board->free;

    MovePicker *moves = &engine->frames[board->ply].moves;
    add_potential(board, !attacker, &potential, weights);
    list_distinct_moves(moves, board, &untried, &potential.touched, weights);
    int move = pick_best(moves);
    while (move != NO_CELL && !succeeds(engine, move, attacking) && !engine->stopped)
        move = pick_best(moves);
    return move;
}

static int successful_move(ttt_engine *engine, bool attacking) {
    Board *board = &engine->board;
    int them = !board->mover;

    Win win = ttt_static_win(board);
    if (win.plies)
        return win.move;
    if (can_make(board, them, MAKES_FIVE)) {
        int block = cell_making(board, them, MAKES_FIVE);
        return board->count[them][MAKES_FIVE] == 1 && succeeds(engine, block, attacking) ? block
                                                                                         : NO_CELL;
    }

    Entry entry = tt_probe(&engine->table, board);
    if (entry.bound != NO_BOUND)
        return entry.move;
    int move = search_moves(engine, attacking);
    if (!engine->stopped)
        tt_store(&engine->table, board, 0, EXACT, move, board->free_count);
    return move;
}

int ttt_exhaustive_move(ttt_engine *engine, bool attacking) {
    Board *board = &engine->board;
    int attacker = attacking ? board->mover : !board->mover;

    ttt_board_toggle_attacker(board, attacker);
    int move = successful_move(engine, attacking);
    ttt_board_toggle_attacker(board, attacker);
    return move;
}
