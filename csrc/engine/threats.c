#include "engine/threats.h"

/* A VCF search gives up after this many moves, so that no node takes long. */
enum { MAX_VCF_MOVES = 48 };

static const Win NO_WIN = {NO_CELL, 0};

typedef struct {
    Board *board;
    int tries;
    Cells *zone; /* if wanted: the cells where one more defending mark could spoil the win */
} VcfSearch;

static void add_fours(const Board *board, int side, Cells *cells) {
    for (int threat = MAKES_FOUR; threat <= MAKES_FIVE; threat++)
        if (can_make(board, side, (Threat)threat))
            add_all(cells, &board->threat_cells[side][threat], board->words);
}

Win ttt_static_win(const Board *board) {
    int me = board->mover;

    if (can_make(board, me, MAKES_FIVE))
        return (Win){cell_making(board, me, MAKES_FIVE), 1};
    if (can_make(board, !me, MAKES_FIVE))
        return NO_WIN;
    if (can_make(board, me, MAKES_OPEN_FOUR))
        return (Win){cell_making(board, me, MAKES_OPEN_FOUR), 3};
    /* No single mark blocks both threes, so the defender's only hope is to make a four. */
    if (can_make(board, me, MAKES_DOUBLE_THREE) && strongest_threat(board, !me) < MAKES_FOUR)
        return (Win){cell_making(board, me, MAKES_DOUBLE_THREE), 5};
    return NO_WIN;
}

static Win search_vcf(VcfSearch *vcf, int last);

static Win try_four(VcfSearch *vcf, int move) {
    Board *board = vcf->board;
    int me = board->mover, plies = 3;

    if (threat_at(board, me, move) != MAKES_OPEN_FOUR) {
        if (vcf->tries++ >= MAX_VCF_MOVES || board->ply + 2 > TTT_ENGINE_MAX_PLY)
            return NO_WIN;
        ttt_board_play(board, move);
        ttt_board_play(board, cell_making(board, me, MAKES_FIVE));
        plies = search_vcf(vcf, move).plies;
        ttt_board_undo(board);
        ttt_board_undo(board);
        if (plies == 0)
            return NO_WIN;
        plies += 2;
    }
    /* A defender's mark matters if it blocks the attack, or if it would be part of a four by now.
     * One that only spoils a four of the defender's does not change the attack. */
    if (vcf->zone) {
        insert(vcf->zone, move);
        ttt_board_completions(board, me, move, vcf->zone);
        add_fours(board, !me, vcf->zone);
    }
    return (Win){move, plies};
}

static Win search_vcf(VcfSearch *vcf, int last) {
    Board *board = vcf->board;
    int me = board->mover;

    if (can_make(board, !me, MAKES_FIVE)) {
        int block = cell_making(board, !me, MAKES_FIVE);
        if (board->count[!me][MAKES_FIVE] > 1 || threat_at(board, me, block) < MAKES_FOUR)
            return NO_WIN;
        return try_four(vcf, block);
    }
    /* A four seldom leads to a win unless it also makes a three and shares a line with the last
     * four. */
    for (int threat = MAKES_OPEN_FOUR; threat >= MAKES_FOUR_AND_MORE; threat--) {
        if (!can_make(board, me, (Threat)threat))
            continue;
        FOR_EACH_CELL(move, &board->threat_cells[me][threat], board->words) {
            if (threat == MAKES_FOUR_AND_MORE && !contains(cells_in_line(board, last), move))
                continue;
            Win win = try_four(vcf, move);
            if (win.plies)
                return win;
        }
    }
    return vcf->zone ? NO_WIN : ttt_static_win(board);
}

Win ttt_find_vcf(Board *board) {
    Win win = ttt_static_win(board);
    return win.plies ? win : search_vcf(&(VcfSearch){board, 0, NULL}, NO_CELL);
}

/* Each open four must be stopped: on its own cell, or on one of just two that complete it. */
static void stop_open_fours(const Board *board, Cells *defences) {
    int them = !board->mover;

    *defences = board->free;
    FOR_EACH_CELL(cell, &board->threat_cells[them][MAKES_OPEN_FOUR], board->words) {
        Cells stops = {{0}};
        if (ttt_board_completions(board, them, cell, &stops) > 2)
            stops = (Cells){{0}};
        insert(&stops, cell);
        intersect(defences, &stops, board->words);
    }
    add_fours(board, board->mover, defences);
}

int ttt_find_defences(Board *board, Cells *defences) {
    Threat threat = strongest_threat(board, !board->mover);

    if (threat < MAKES_FOUR_AND_MORE)
        return 0;
    if (threat == MAKES_OPEN_FOUR) {
        stop_open_fours(board, defences);
        return 4;
    }
    *defences = (Cells){{0}};
    ttt_board_play(board, PASS);
    Win win = search_vcf(&(VcfSearch){board, 0, defences}, NO_CELL);
    ttt_board_undo(board);
    return win.plies ? win.plies + 1 : 0;
}
