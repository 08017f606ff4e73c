#include "mnk/games.h"

#include <string.h>

#include "mnk/bitboard.h"
#include "mnk/lookahead.h"
#include "mnk/random.h"

/* A track is a whole row, column or diagonal. All tracks share one array, and these are the offsets
 * at which each direction begins. */
enum { SIDE = TTT_MAX_SIDE };
enum { COLUMNS = SIDE, FALLING = 2 * SIDE, RISING = 4 * SIDE, TRACKS = 6 * SIDE };

typedef struct {
    uint8_t row, col;
} Coordinates;

/* Random playouts need only the free cells and each side's marks. As in rotated bitboards, every
 * track has a word of its own. */
typedef struct {
    uint32_t tracks[2][TRACKS];
    Coordinates free_cells[TTT_MAX_CELLS];
} TrackBoard;

enum { MAX_COLUMNS = 16 }; /* under gravity, on three rows */

typedef struct {
    uint8_t next_bit, end_bit, move;
} OpenColumn;

/* Under gravity each side has one bitboard. Its bits run up each column in turn, with a spare bit
 * above each. */
typedef struct {
    Bitboard marks[2];
    int open_count;
    OpenColumn open[MAX_COLUMNS];
} GravityBoard;

/* The board from which every game starts. */
typedef struct {
    const ttt_rules *rules;
    int mover, free_count;
    TrackBoard board;
    GravityBoard columns;
    Lookahead lookahead;
} StartPosition;

/* Returns the bits at which k marks in a row begin, when neighbours are `step` bits apart. */
static inline Bitboard run_starts(Bitboard marks, int k, int step) {
    int length = 1;
    for (; 2 * length < k; length *= 2)
        marks &= marks >> length * step;
    return marks & marks >> (k - length) * step;
}

/* An overline contains several runs of k, which begin at neighbouring bits. */
static inline Bitboard without_overlines(Bitboard starts) {
    return starts & ~(starts << 1 | starts >> 1);
}

/* Adds a mark to one side's tracks, and returns whether it makes a line. */
static inline bool mark_tracks(uint32_t *tracks, Coordinates place, int k, bool exactly) {
    const int row = place.row, col = place.col;
    uint64_t across = tracks[row] |= 1u << col, down = tracks[COLUMNS + col] |= 1u << row;
    uint64_t falling = tracks[FALLING + SIDE + row - col] |= 1u << row;
    uint64_t rising = tracks[RISING + row + col] |= 1u << row;

    /* Two tracks share a word, with a gap between. */
    Bitboard straight = run_starts(across << 32 | down, k, 1);
    Bitboard slanted = run_starts(falling << 32 | rising, k, 1);
    return (straight | slanted) &&
           (!exactly || (without_overlines(straight) | without_overlines(slanted)));
}

static inline int grid_playout(const StartPosition *start, int k, uint64_t key, int16_t *moves) {
    const int cols = start->rules->cols;
    const bool exactly = start->rules->exactly;
    TrackBoard board;
    memcpy(board.tracks, start->board.tracks, sizeof board.tracks);
    memcpy(board.free_cells, start->board.free_cells,
           (size_t)start->free_count * sizeof(Coordinates));

    int mover = start->mover;
    for (uint64_t left = (uint64_t)start->free_count; left; left--, mover = OTHERPLAYER(mover)) {
        Coordinates *drawn = &board.free_cells[(ttt_random_at(key, left) >> 32) * left >> 32];
        Coordinates place = *drawn;
        *drawn = board.free_cells[left - 1];
        if (moves)
            *moves++ = (int16_t)(place.row * cols + place.col);
        if (mark_tracks(board.tracks[mover - 1], place, k, exactly))
            return mover;
    }
    return DRAW;
}

static inline int gravity_playout(const StartPosition *start, int k, uint64_t key, int16_t *moves) {
    const int height = start->rules->rows + 1;
    const bool is_wide = start->rules->cols >= k; /* if not, a shift sideways could pass 63 */
    GravityBoard columns = start->columns;
    int mover = start->mover;
    Bitboard own = columns.marks[mover - 1], other = columns.marks[2 - mover];

    for (uint64_t left = (uint64_t)start->free_count; left; left--, mover = OTHERPLAYER(mover)) {
        size_t drawn = (ttt_random_at(key, left) >> 32) * (uint64_t)columns.open_count >> 32;
        Bitboard marks = own | bit(columns.open[drawn].next_bit++), runs = run_starts(marks, k, 1);
        if (moves)
            *moves++ = columns.open[drawn].move;
        for (int step = height - 1; is_wide && step <= height + 1; step++)
            runs |= run_starts(marks, k, step);
        if (runs)
            return mover;
        if (columns.open[drawn].next_bit == columns.open[drawn].end_bit)
            columns.open[drawn] = columns.open[--columns.open_count];
        own = other, other = marks;
    }
    return DRAW;
}

/* With the usual lengths as constants, the compiler unrolls the loops. */
static int random_playout(const StartPosition *start, uint64_t key, int16_t *moves) {
    const int k = start->rules->k;
    if (start->rules->gravity)
        return k == 4 ? gravity_playout(start, 4, key, moves)
                      : gravity_playout(start, k, key, moves);
    return k == 5 ? grid_playout(start, 5, key, moves) : grid_playout(start, k, key, moves);
}

static int lookahead_playout(const StartPosition *start, const struct ttt_skill *skills,
                             uint64_t key, int16_t *moves) {
    Lookahead lookahead;
    ttt_lookahead_copy(&lookahead, &start->lookahead, start->rules);
    int mover = start->mover;
    for (uint64_t left = (uint64_t)start->free_count; left; left--, mover = OTHERPLAYER(mover)) {
        int move = ttt_lookahead_choose(&lookahead, start->rules, mover, &skills[mover - 1],
                                        ttt_random_at(key, left));
        int cell = cell_of(start->rules, lookahead.cells, move);
        if (moves)
            *moves++ = (int16_t)move;
        if (wins_on(&lookahead, start->rules, cell, mover))
            return mover;
        ttt_lookahead_mark(&lookahead, start->rules, cell, mover);
    }
    return DRAW;
}

static GravityBoard gravity_board_of(const ttt_rules *rules, const int8_t *cells) {
    GravityBoard columns = {0};
    for (int move = 0; move < rules->cols; move++) {
        int next_bit = move * (rules->rows + 1), end_bit = next_bit + rules->rows;
        for (int cell = rules->size - rules->cols + move; cell >= 0 && cells[cell];
             cell -= rules->cols)
            columns.marks[cells[cell] - 1] |= bit(next_bit++);
        if (next_bit < end_bit)
            columns.open[columns.open_count++] =
                (OpenColumn){(uint8_t)next_bit, (uint8_t)end_bit, (uint8_t)move};
    }
    return columns;
}

static void init_start(StartPosition *start, const int8_t *cells) {
    const ttt_rules *rules = start->rules;
    memset(start->board.tracks, 0, sizeof start->board.tracks);
    ttt_lookahead_init(&start->lookahead, rules);
    start->free_count = 0;
    if (rules->gravity)
        start->columns = gravity_board_of(rules, cells);
    for (int cell = 0; cell < rules->size; cell++) {
        Coordinates place = {(uint8_t)(cell / rules->cols), (uint8_t)(cell % rules->cols)};
        if (cells[cell]) {
            mark_tracks(start->board.tracks[cells[cell] - 1], place, rules->k, false);
            ttt_lookahead_mark(&start->lookahead, rules, cell, cells[cell]);
        } else {
            start->board.free_cells[start->free_count++] = place;
        }
    }
}

static bool is_random(const struct ttt_skill *skill) {
    return !skill->exponent && skill->win_chance <= 0 && skill->block_chance <= 0;
}

void ttt_play_games(const ttt_rules *rules, const int8_t *cells, int mover,
                    const struct ttt_skill *skills, uint64_t key, uint64_t first, size_t count,
                    uint64_t *tally, int16_t *moves, int8_t *results) {
    const bool at_random = is_random(&skills[0]) && is_random(&skills[1]);
    StartPosition start;
    start.rules = rules;
    start.mover = mover;
    init_start(&start, cells);
    const size_t width = (size_t)start.free_count;
    if (moves)
        memset(moves, -1, count * width * sizeof *moves);

    for (size_t i = 0; i < count; i++) {
        uint64_t own_key = ttt_random_at(key, first + i);
        int16_t *own_moves = moves ? moves + i * width : NULL;
        int result = at_random ? random_playout(&start, own_key, own_moves)
                               : lookahead_playout(&start, skills, own_key, own_moves);
        tally[result]++;
        if (results)
            results[i] = (int8_t)result;
    }
}

void ttt_choose_moves(const ttt_rules *rules, const struct ttt_skill *skill, const int8_t *states,
                      const uint64_t *keys, size_t count, int64_t *moves) {
    Lookahead empty;
    ttt_lookahead_init(&empty, rules);

    for (size_t i = 0; i < count; i++, states += rules->size) {
        Lookahead lookahead;
        ttt_lookahead_copy(&lookahead, &empty, rules);
        int mover = PLAYER_X;
        for (int cell = 0; cell < rules->size; cell++)
            if (states[cell]) {
                ttt_lookahead_mark(&lookahead, rules, cell, states[cell]);
                mover = OTHERPLAYER(mover);
            }
        moves[i] = ttt_lookahead_choose(&lookahead, rules, mover, skill, keys[i]);
    }
}
