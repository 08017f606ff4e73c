/* A position of ultimate tic-tac-toe. ttt/variants/ultimate.py defines the game.
 *
 * Nine bits hold a set of places: the cells of one small board, or the small boards of the large
 * one. Each search counts its moves as 16 * small board + place, and Python's as cells of the grid.
 */
#ifndef TTT_ULTIMATE_POSITION_H
#define TTT_ULTIMATE_POSITION_H

#include <stdbool.h>
#include <stdint.h>

#include "mnk/bitboard.h"

enum { ALL_PLACES = 0x1FF, ANY_BOARD = 9, GRID_CELLS = 81 };

/* For each set of places. */
typedef struct {
    uint16_t completions; /* the other places that would each complete a line */
    uint8_t count;
    bool has_line;
} PlaceFacts;

extern const PlaceFacts ttt_place_facts[ALL_PLACES + 1];
extern const uint64_t ttt_listed_places[ALL_PLACES + 1]; /* four bits each, the lowest first */

static inline bool has_line(unsigned places) { return ttt_place_facts[places].has_line; }
static inline unsigned count_places(unsigned places) { return ttt_place_facts[places].count; }
static inline unsigned completions(unsigned places) { return ttt_place_facts[places].completions; }

static inline int nth_place(unsigned places, unsigned n) {
    return (int)(ttt_listed_places[places] >> 4 * n & 15);
}

/* The sides are 0 for X and 1 for O. The marks on a closed board no longer matter, so a won board
 * is filled with its winner's marks, and a drawn one with both sides'. */
typedef struct {
    uint16_t marks[2][9];
    uint16_t won[2], closed; /* sets of small boards */
    uint8_t next;            /* the small board where the mover must play, or ANY_BOARD */
    uint8_t side;            /* to move */
    uint8_t most_boards;
    uint8_t unused; /* so that there is no padding for memcmp to see */
} Position;

typedef enum { IN_PLAY, X_WON, O_WON, DRAWN } Result; /* the codes of checkwin */

static inline int cell_of_move(int move) {
    int board = move >> 4, place = move & 15;

    return board / 3 * 27 + board % 3 * 3 + place / 3 * 9 + place % 3;
}

static inline int move_of_cell(int cell) {
    int row = cell / 9, col = cell % 9;

    return (row / 3 * 3 + col / 3) << 4 | (row % 3 * 3 + col % 3);
}

static inline unsigned free_places(const Position *position, int board) {
    return ALL_PLACES ^ (position->marks[0][board] | position->marks[1][board]);
}

/* A row of the grid crosses a band of three small boards, and takes three places from each. */
static inline unsigned free_in_row(const Position *position, int band, int row) {
    unsigned cols = 0;

    for (int i = 0; i < 3; i++)
        cols |= (free_places(position, 3 * band + i) >> 3 * row & 7) << 3 * i;
    return cols;
}

static inline unsigned playable_boards(const Position *position) {
    return position->next == ANY_BOARD ? ALL_PLACES ^ position->closed : 1u << position->next;
}

/* Closes a small board if `side` has a line on it, or if it is full. Returns whether it did. */
static inline bool close_if_decided(Position *position, int board, int side) {
    bool is_won = has_line(position->marks[side][board]);

    if (!is_won && free_places(position, board))
        return false;
    position->marks[side][board] = ALL_PLACES;
    position->marks[!side][board] = is_won ? 0 : ALL_PLACES;
    position->won[side] |= (uint16_t)((unsigned)is_won << board);
    position->closed |= (uint16_t)(1u << board);
    return true;
}

static inline Result result_of(const Position *position) {
    unsigned x_boards, o_boards;

    if (has_line(position->won[0]))
        return X_WON;
    if (has_line(position->won[1]))
        return O_WON;
    if (position->closed != ALL_PLACES)
        return IN_PLAY;
    x_boards = count_places(position->won[0]), o_boards = count_places(position->won[1]);
    if (!position->most_boards || x_boards == o_boards)
        return DRAWN;
    return x_boards > o_boards ? X_WON : O_WON;
}

/* Makes a legal move. */
static inline Result play_move(Position *position, int move) {
    int board = move >> 4, place = move & 15, side = position->side;
    bool closes;

    position->marks[side][board] |= (uint16_t)(1u << place);
    closes = close_if_decided(position, board, side);
    position->next = (uint8_t)(position->closed >> place & 1 ? ANY_BOARD : place);
    position->side = (uint8_t)!side;
    return closes ? result_of(position) : IN_PLAY;
}

/* Returns how many moves an unfinished position has. */
static inline int list_moves(const Position *position, uint8_t *moves) {
    int count = 0;

    for (Bitboard boards = playable_boards(position); boards;) {
        int board = pop_lsb(&boards);

        for (Bitboard places = free_places(position, board); places;)
            moves[count++] = (uint8_t)(board << 4 | pop_lsb(&places));
    }
    return count;
}

/* The same as cells of the grid, rising. */
static inline int list_cells(const Position *position, int16_t *cells) {
    int count = 0;

    if (position->next != ANY_BOARD) {
        for (Bitboard places = free_places(position, position->next); places;)
            cells[count++] = (int16_t)cell_of_move(position->next << 4 | pop_lsb(&places));
        return count;
    }
    for (int row = 0; row < 9; row++)
        for (Bitboard cols = free_in_row(position, row / 3, row % 3); cols;)
            cells[count++] = (int16_t)(9 * row + pop_lsb(&cols));
    return count;
}

/* Whether the side could still win, if the other side helped. */
static inline bool could_win(const Position *position, int side) {
    unsigned hopes = 0;

    for (int board = 0; board < 9; board++)
        hopes |= (unsigned)has_line(ALL_PLACES ^ position->marks[!side][board]) << board;
    if (position->most_boards && count_places(hopes) > count_places(position->won[!side]))
        return true;
    return has_line(hopes);
}

/* Copies one small board from the cells of the grid, and returns whether it is closed. */
static inline bool read_small_board(Position *position, const int8_t *cells, int board) {
    const int8_t *corner = cells + cell_of_move(board << 4);
    unsigned x = 0, o = 0;

    for (int place = 0; place < 9; place++) {
        unsigned mark = (unsigned)corner[place / 3 * 9 + place % 3];

        x |= (mark & 1) << place, o |= (mark >> 1 & 1) << place;
    }
    position->marks[0][board] = (uint16_t)x, position->marks[1][board] = (uint16_t)o;
    return close_if_decided(position, board, !has_line(x) && has_line(o));
}

/* Each cell holds 0, 1 or 2, the mover is 1 or 2, and `extra` is as Python's board has it. */
Position ttt_ultimate_position(const int8_t *cells, int mover, int extra, bool most_boards);

#endif
