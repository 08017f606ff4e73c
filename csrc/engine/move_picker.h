/* Move ordering: yields a position's moves, with the likeliest best move first. */
#ifndef TTT_ENGINE_MOVE_PICKER_H
#define TTT_ENGINE_MOVE_PICKER_H

#include "engine/board.h"

enum { CELL_BITS = 10, HISTORY_LIMIT = 4096, HISTORY_SCALE = 256 };

/* In units of urgency, of which 12 make a move e times as likely to be the best. */
enum { CONTINUATION_BONUS = 13, KILLER_BONUS = 8 };

/* The history heuristic: how often each side's mark on each cell has recently been the best
 * move. */
typedef int16_t History[2][TTT_MAX_CELLS];

typedef struct {
    int count;
    int32_t ranked[TTT_MAX_CELLS]; /* a priority, with the cell in the bits below it */
} MovePicker;

static inline int urgency_of(const Board *board, int cell) {
    const Traits *traits = board->cell_patterns[cell].traits;
    return board->kind_urgencies[kind_in(traits[board->mover])].as[0] +
           board->kind_urgencies[kind_in(traits[!board->mover])].as[1];
}

/* A move is ranked by its urgency and history. It gets a bonus for sharing a line with its side's
 * last move, and another for being the killer move, which is the latest best move at this ply. */
static inline void list_moves(MovePicker *moves, const Board *board, const Cells *cells,
                              const int16_t *history, int killer) {
    int count = 0, last = board->ply > 0 ? board->plies[board->ply - 1].move : PASS;
    const Cells *continuations = cells_in_line(board, last);

    for (int i = 0; i < board->words; i++)
        for (Bitboard word = cells->word[i]; word;) {
            int cell = 64 * i + pop_lsb(&word);
            int urgency = urgency_of(board, cell) +
                          CONTINUATION_BONUS * contains(continuations, cell) +
                          KILLER_BONUS * (cell == killer);
            int priority = urgency * HISTORY_SCALE + history[cell];
            moves->ranked[count++] = priority * (1 << CELL_BITS) + cell;
        }
    moves->count = count;
}

/* Most nodes need only a few moves, so the list is never sorted. */
static inline int pick_best(MovePicker *moves) {
    if (moves->count == 0)
        return NO_CELL;

    int32_t best = INT32_MIN;
    for (int i = 0; i < moves->count; i++)
        best = moves->ranked[i] > best ? moves->ranked[i] : best;
    int32_t *slot = moves->ranked;
    while (*slot != best)
        slot++;
    *slot = moves->ranked[--moves->count];
    return (int)((uint32_t)best % (1 << CELL_BITS));
}

/* Moves the entry part of the way to its limit, so that older results count for less. */
static inline void update_history(int16_t *history, int bonus) {
    int size = bonus < 0 ? -bonus : bonus;
    *history = (int16_t)(*history + bonus - *history * size / HISTORY_LIMIT);
}

#endif
