/* Forced wins, and the moves that may stop them. All results here are exact. A VCF (victory by
 * continuous fours) is a win in which every move of the attacker threatens to complete a line.
 *
 * Under `exactly` a mark can spoil its owner's lines, and having to move can lose. So this code
 * never assumes that a mark helps its owner. It assumes only that a mark cannot affect an opposing
 * line that it is not on, and that a VCF which was played out on the board can be played again.
 */
#ifndef TTT_ENGINE_THREATS_H
#define TTT_ENGINE_THREATS_H

#include "engine/board.h"

/* A first move, and the plies to a full line against the defence that was expected. */
typedef struct {
    int move, plies;
} Win;

/* The mover's win by a five, an open four or a double three. `plies` is 0 if there is none. */
Win ttt_static_win(const Board *board);

/* As ttt_static_win, but it also searches for a VCF. */
Win ttt_find_vcf(Board *board);

/* If the other side threatens a VCF, returns the plies that it would take from here, and writes the
 * only moves that may stop it. Otherwise it returns 0. Neither side may have a win in one. */
int ttt_find_defences(Board *board, Cells *defences);

#endif
