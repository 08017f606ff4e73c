/* The games whose moves a Board makes in C. Nothing here knows of Python.
 *
 * To add a game, write its two functions, list it in games.c under the name of its fast path, and
 * add that name to _PATHS_OF_PLAY in ttt/board.py. setup.py lists the C that is linked in.
 */
#ifndef TTT_BOARD_GAMES_H
#define TTT_BOARD_GAMES_H

#include "mnk/rules.h"

enum { TTT_SAME_MOVES = -1 };

/* How a game stands after a move. */
typedef struct {
    int winner; /* or PLAYER_NONE */
    int extra;  /* as in Python's board.extra */
    int line_length;
    int move_count; /* or TTT_SAME_MOVES, if the move left the legal moves as they were */
    int16_t line[TTT_MAX_SIDE];   /* the first full line, if there is one */
    int16_t moves[TTT_MAX_CELLS]; /* the legal moves, rising; none once the game is over */
} ttt_standing;

/* A board is a byte a cell, as in mnk/grid.h. */
typedef struct {
    const char *name;

    /* Whether a move below rules->move_count may be played, in a game that is not over. */
    bool (*is_legal)(const int8_t *cells, int extra, int move);

    /* Fills in a standing whose numbers are all 0, for the board where `cell` was just marked. */
    void (*judge)(const ttt_rules *rules, const int8_t *cells, int cell, ttt_standing *standing);
} ttt_board_game;

/* The game of that name, or NULL. */
const ttt_board_game *ttt_find_board_game(const char *name);

#endif
