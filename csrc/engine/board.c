#include "engine/board.h"

#include <stdlib.h>
#include <string.h>

#include "mnk/random.h"

/* Sets up the track that starts at an edge cell and runs in direction `d`. */
static void init_track(Board *board, const ttt_rules *rules, int track, int d, int cell) {
    board->walls[track] = ~(Bitboard)0;
    for (int place = MARGIN;; place++, cell += rules->steps[d]) {
        board->crossing[cell].track[d] = (uint8_t)track;
        board->crossing[cell].place[d] = (uint8_t)place;
        board->walls[track] ^= bit(place);
        if (!rules->reach[cell][d].ahead)
            return;
    }
}

/* A cell's neighbours are within two steps of it, or three along a track. */
static void find_neighbours(Cells *neighbours, const ttt_rules *rules, int cell) {
    int row = cell / rules->cols, col = cell % rules->cols;
    for (int y = row - 3; y <= row + 3; y++)
        for (int x = col - 3; x <= col + 3; x++) {
            int down = abs(y - row), across = abs(x - col);
            bool is_near = (down < 3 && across < 3) || !down || !across || down == across;
            if (is_near && y >= 0 && y < rules->rows && x >= 0 && x < rules->cols)
                insert(neighbours, y * rules->cols + x);
        }
}

void ttt_board_init(Board *board, const ttt_rules *rules) {
    board->k = rules->k;
    board->exactly = rules->exactly;
    board->shares_spans = !rules->exactly && rules->k <= MARGIN + 1;
    board->size = rules->size;
    board->words = (board->size + 63) / 64;
    board->centre = rules->rows / 2 * rules->cols + rules->cols / 2;
    memcpy(board->step, rules->steps, sizeof board->step);
    /* A mark changes the lines through it and, under `exactly`, those that end next to it. */
    for (int place = 0, radius = rules->k - !rules->exactly; place < MAX_PLACES; place++)
        board->influenced[place] =
            bit(place + radius + 1) - bit(place < radius ? 0 : place - radius);
    for (int cell = 0, tracks = 0; cell < board->size; cell++) {
        find_neighbours(&board->neighbours[cell], rules, cell);
        for (int d = 0; d < DIRECTIONS; d++) {
            ttt_reach reach = rules->reach[cell][d];
            if (!reach.back)
                init_track(board, rules, tracks++, d, cell);
            for (int n = -reach.back; n <= reach.ahead; n++)
                insert(&board->in_line[cell], cell + n * rules->steps[d]);
        }
    }
    ttt_board_load(board, (const uint8_t[TTT_MAX_CELLS]){0}, 0);
    for (int i = 0; i < FEATURES; i++)
        board->feature_offsets.of[i] = (int16_t)-board->features[0][0].of[i];
}

static inline unsigned compute_pattern(const Board *board, const Bitboard *marks, int side,
                                       int place) {
    Track track = track_of(marks, side, board->k, board->exactly);
    return ttt_pattern_at(&track, place, board->k);
}

/* Side 0's pattern, and side 1's above it. */
static unsigned compute_patterns(const Board *board, const Bitboard *marks, int place) {
    return compute_pattern(board, marks, 0, place) | compute_pattern(board, marks, 1, place)
                                                         << PATTERN_BITS;
}

static inline unsigned span_at(Bitboard places, int place) {
    return (unsigned)(places >> (place - MARGIN) & (bit(SPAN) - 1));
}

static inline unsigned look_up_patterns(Board *board, const Bitboard *marks, int place) {
    uint8_t *cached =
        &board->pattern_cache[span_at(marks[0], place) | span_at(marks[1], place) << SPAN];
    if (*cached == 0)
        *cached = (uint8_t)(compute_patterns(board, marks, place) + 1);
    return *cached - 1u;
}

/* A span is the SPAN places around a cell, which index the cache. Under `exactly`, a side's own
 * mark just outside the span spoils only the line that ends next to it, as a block on that end
 * would. So the cache still works, with one look-up for each side. */
static inline unsigned look_up_exact_pattern(Board *board, const Bitboard *marks, int side,
                                             int place) {
    Bitboard own = marks[side] & ~marks[!side];
    Bitboard ends = (own << 1 & bit(place - MARGIN)) | (own >> 1 & bit(place + MARGIN));
    uint8_t *cached =
        &board->pattern_cache[span_at(own, place) | span_at(marks[!side] | ends, place) << SPAN];
    if (*cached == 0)
        *cached = (uint8_t)(compute_pattern(board, marks, side, place) + 1);
    return *cached - 1u;
}

static inline unsigned look_up_exact_patterns(Board *board, const Bitboard *marks, int place) {
    return look_up_exact_pattern(board, marks, 0, place) |
           look_up_exact_pattern(board, marks, 1, place) << PATTERN_BITS;
}

static inline unsigned patterns_at(Board *board, const Bitboard *marks, int place) {
    if (board->shares_spans)
        return look_up_patterns(board, marks, place);
    if (board->k <= MARGIN + 1)
        return look_up_exact_patterns(board, marks, place);
    return compute_patterns(board, marks, place);
}

static inline void update_threat_cells(Board *board, int side, int cell, Traits before,
                                       Traits after) {
    Threat from = threat_in(before), to = threat_in(after);
    if (from == to)
        return;
    toggle(&board->threat_cells[side][from], cell);
    toggle(&board->threat_cells[side][to], cell);
    board->count[side][from]--;
    board->count[side][to]++;
}

static Traits cache_traits(Board *board, unsigned patterns) {
    unsigned kind = 1 + (unsigned)ttt_kind_of(patterns);
    board->kind_urgencies[kind] = ttt_urgency_of(patterns);
    board->kind_features[kind] = ttt_features_of(patterns);
    return board->traits_cache[patterns] = (Traits)(kind << THREAT_BITS | ttt_threat_of(patterns));
}

static inline void set_patterns(Board *board, int side, int cell, unsigned patterns) {
    CellPatterns *cell_patterns = &board->cell_patterns[cell];
    Traits traits = board->traits_cache[patterns];

    if (traits == 0)
        traits = cache_traits(board, patterns);
    update_threat_cells(board, side, cell, cell_patterns->traits[side], traits);
    cell_patterns->patterns[side] = (uint16_t)patterns;
    cell_patterns->traits[side] = traits;
}

static inline void set_direction(Board *board, int cell, int direction, unsigned both) {
    const CellPatterns old = board->cell_patterns[cell];
    int shift = PATTERN_BITS * direction;
    unsigned others = ~((unsigned)PATTERN_MASK << shift);

    set_patterns(board, 0, cell, (old.patterns[0] & others) | (both & PATTERN_MASK) << shift);
    set_patterns(board, 1, cell, (old.patterns[1] & others) | (both >> PATTERN_BITS) << shift);
}

static void hash_in(Key *key, int feature) {
    key->index ^= ttt_random_at(1, (uint64_t)feature);
    key->check ^= ttt_random_at(2, (uint64_t)feature);
}

static void hash_turn(Key *key) { hash_in(key, 2 * TTT_MAX_CELLS); }

static inline void toggle_mark(Board *board, int side, int cell) {
    const Crossing *crossing = &board->crossing[cell];
    for (int i = 0; i < DIRECTIONS; i++)
        board->marks[crossing->track[i]][side] ^= bit(crossing->place[i]);
    toggle(&board->free, cell);
}

static inline void add_mark(Board *board, PlyState *ply, int side, int cell) {
    toggle_mark(board, side, cell);
    board->free_count--;
    hash_in(&ply->key, 2 * cell + side);
    add_all(&ply->nearby, &board->neighbours[cell], board->words);
}

static inline void update_sums(const Board *board, Features *sums, const CellPatterns *from,
                               const CellPatterns *to) {
    for (int side = 0; side < 2; side++) {
        const int16_t *less = board->kind_features[kind_in(from->traits[side])].of;
        const int16_t *more = board->kind_features[kind_in(to->traits[side])].of;
        for (int i = 0; i < FEATURES; i++)
            sums[side].of[i] = (int16_t)(sums[side].of[i] + more[i] - less[i]);
    }
}

void ttt_board_load(Board *board, const uint8_t *cells, int mover) {
    PlyState *root = board->plies;

    *root = (PlyState){.move = PASS};
    board->mover = mover;
    board->ply = 0;
    board->nodes = 0;
    board->free_count = board->size;
    board->free = (Cells){{0}};
    memset(board->cell_patterns, 0, sizeof board->cell_patterns);
    memset(board->threat_cells, 0, sizeof board->threat_cells);
    memset(board->count, 0, sizeof board->count);
    board->features[0][0] = board->features[0][1] = board->feature_offsets;
    for (int track = 0; track < MAX_TRACKS; track++)
        board->marks[track][0] = board->marks[track][1] = board->walls[track];
    if (mover)
        hash_turn(&root->key);

    for (int cell = 0; cell < board->size; cell++) {
        insert(&board->free, cell);
        if (cells[cell])
            add_mark(board, root, cells[cell] - 1, cell);
    }
    FOR_EACH_CELL(cell, &board->free, board->words) {
        const CellPatterns nothing = board->cell_patterns[cell];
        for (int i = 0; i < DIRECTIONS; i++) {
            const Crossing *at = &board->crossing[cell];
            unsigned both = patterns_at(board, board->marks[at->track[i]], at->place[i]);
            set_direction(board, cell, i, both);
        }
        update_sums(board, board->features[0], &nothing, &board->cell_patterns[cell]);
    }
}

void ttt_board_toggle_attacker(Board *board, int attacker) {
    hash_in(&board->plies[0].key, 2 * TTT_MAX_CELLS + 1 + attacker);
}

/* Updates the cells that a new mark affects, and records their old patterns for undo. */
static inline void update_around(Board *board, PlyState *ply, int move) {
    Change *change = &board->changes[ply->changes];

    *change++ = (Change){move, board->cell_patterns[move]};
    set_patterns(board, 0, move, DEAD);
    set_patterns(board, 1, move, DEAD);
    for (int i = 0; i < DIRECTIONS; i++) {
        const Bitboard *track = board->marks[board->crossing[move].track[i]];
        const Bitboard marks[2] = {track[0], track[1]};
        int centre = board->crossing[move].place[i], step = board->step[i];
        Bitboard reach = board->influenced[centre];

        for (Bitboard places = reach & ~(marks[0] | marks[1]); places;) {
            int place = pop_lsb(&places), cell = move + (place - centre) * step;
            *change++ = (Change){cell, board->cell_patterns[cell]};
            set_direction(board, cell, i, patterns_at(board, marks, place));
        }
    }
    ply->changes = (int)(change - board->changes);
}

void ttt_board_play(Board *board, int move) {
    PlyState *ply = &board->plies[++board->ply];

    *ply = ply[-1];
    ply->move = move;
    hash_turn(&ply->key);
    if (move != PASS) {
        add_mark(board, ply, board->mover, move);
        update_around(board, ply, move);
    }
    board->mover ^= 1;
    board->nodes++;
}

void ttt_board_undo(Board *board) {
    const PlyState *ply = &board->plies[board->ply--];

    board->mover ^= 1;
    if (ply->move == PASS)
        return;
    toggle_mark(board, board->mover, ply->move);
    board->free_count++;
    for (int i = ply[-1].changes, end = ply->changes; i < end; i++) {
        const Change *change = &board->changes[i];
        CellPatterns *cell_patterns = &board->cell_patterns[change->cell];
        for (int side = 0; side < 2; side++)
            update_threat_cells(board, side, change->cell, cell_patterns->traits[side],
                                change->before.traits[side]);
        *cell_patterns = change->before;
    }
}

void ttt_board_update_features(Board *board) {
    const PlyState *ply = &board->plies[board->ply];
    Features sums[2];

    memcpy(sums, board->features[board->ply - 1], sizeof sums);
    for (int i = ply[-1].changes; i < ply->changes; i++)
        update_sums(board, sums, &board->changes[i].before,
                    &board->cell_patterns[board->changes[i].cell]);
    memcpy(board->features[board->ply], sums, sizeof sums);
}

int ttt_board_completions(const Board *board, int side, int cell, Cells *found) {
    int count = 0;
    for (int i = 0; i < DIRECTIONS; i++) {
        if (pattern_of(board, side, cell, i) < FOUR)
            continue;
        Track track = track_at(board, side, cell, i);
        int centre = board->crossing[cell].place[i];
        Bitboard places = ttt_completions(&track, centre, board->k);
        for (; places; count++)
            insert(found, cell + (pop_lsb(&places) - centre) * board->step[i]);
    }
    return count;
}
