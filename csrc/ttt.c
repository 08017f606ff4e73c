#include "ttt.h"

enum { CENTRE = 4, LINE_COUNT = 8, NO_CELL = -1 };

/* In octal each digit is one row of the board, with the top row last. */
static const int LINES[LINE_COUNT] = {0007, 0070, 0700, 0111, 0222, 0444, 0124, 0421};

/* The free cells that gain 2 when a cell is occupied. The original has two slips: cell 1 names 8
 * for 7, and cell 2 names 5 for 4. They stay, because "classic" means move for move the same. */
static const char *const FAVOURED[TTT_CELLS] = {
    "123468", "0248", "015568", "0456", "01235678", "2348", "023478", "1468", "024567",
};

/* The mask of the cells that hold `player`. */
static int cells_of(uint32_t state, int player) {
    uint32_t differs = state ^ (uint32_t)player * TTT_X_BITS;
    uint32_t cells = ~(differs | differs >> 1) & TTT_X_BITS;

    /* Close the gaps between the bits, doubling the step each time. */
    cells = (cells | cells >> 1) & 0x13333;
    cells = (cells | cells >> 2) & 0x10F0F;
    cells = (cells | cells >> 4) & 0x100FF;
    return (int)((cells | cells >> 8) & 0x1FF);
}

static int first_line(int cells) {
    for (int i = 0; i < LINE_COUNT; i++)
        if ((cells & LINES[i]) == LINES[i])
            return LINES[i];
    return 0;
}

int checkwin_player(uint32_t state, int player) {
    return first_line(cells_of(state, player));
}

int checkwin(uint32_t state) {
    if (checkwin_player(state, PLAYER_X))
        return PLAYER_X;
    if (checkwin_player(state, PLAYER_O))
        return PLAYER_O;
    return cells_of(state, PLAYER_NONE) ? PLAYER_NONE : DRAW;
}

void ttt_priority_grid(uint32_t state, int scores[TTT_CELLS]) {
    for (int cell = 0; cell < TTT_CELLS; cell++)
        scores[cell] = cell == CENTRE;

    for (int cell = 0; cell < TTT_CELLS; cell++) {
        if (GETPLAYER(state, cell) == PLAYER_NONE)
            continue;
        for (const char *digit = FAVOURED[cell]; *digit; digit++)
            if (GETPLAYER(state, *digit - '0') == PLAYER_NONE)
                scores[*digit - '0'] += 2;
    }
}

static int winning_cell(uint32_t state, int player) {
    int own = cells_of(state, player);

    for (int cell = 0; cell < TTT_CELLS; cell++)
        if (GETPLAYER(state, cell) == PLAYER_NONE && first_line(own | 1 << cell))
            return cell;
    return NO_CELL;
}

static int favourite_cell(uint32_t state) {
    int scores[TTT_CELLS];
    int best = CENTRE, best_score = -1;

    ttt_priority_grid(state, scores);
    for (int cell = 0; cell < TTT_CELLS; cell++)
        if (GETPLAYER(state, cell) == PLAYER_NONE && scores[cell] > best_score) {
            best = cell;
            best_score = scores[cell];
        }
    return best;
}

int ttt_ai_move(uint32_t state, int player) {
    int cell = winning_cell(state, player);

    if (cell == NO_CELL)
        cell = winning_cell(state, OTHERPLAYER(player));
    return cell == NO_CELL ? favourite_cell(state) : cell;
}
