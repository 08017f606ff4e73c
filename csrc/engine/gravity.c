/* Alpha-beta with iterative deepening, and a static evaluation at the horizon.
 *
 * No move is pruned unless it loses at once, so a won or lost score is a proof. Inside the search,
 * such a score counts the cells that the win leaves free, so it does not depend on the ply at which
 * a position is reached.
 */
#include "engine/gravity.h"

#include <stdlib.h>

#include "connect4/claimeven.h"
#include "connect4/features.h"
#include "mnk/random.h"
#include "prover/popcnt.h"

enum { WIN = TTT_ENGINE_WIN - MAX_MARKS, TEMPO = 100, MAX_EVALUATION = 4000 };

typedef struct {
    Bitboard key;
    int16_t lower, upper;
    int8_t depth, column;
} Entry;

struct ttt_gravity_engine {
    Shape shape;
    ttt_node_callback *callback;
    void *context;
    ttt_search_result *result;
    uint64_t node_limit;
    bool stopped;
    uint64_t size;
    Entry table[];
};

typedef struct {
    Position next;
    int column, score;
} RankedMove;

ttt_gravity_engine *ttt_gravity_engine_new(const ttt_rules *rules, size_t memory) {
    size_t size = memory / sizeof(Entry);
    size = size < 1 ? 1 : size < 1u << 26 ? size : 1u << 26;
    ttt_gravity_engine *engine = calloc(1, sizeof *engine + size * sizeof(Entry));
    if (engine) {
        engine->shape = shape_of(rules->rows, rules->cols, rules->k);
        engine->size = size;
    }
    return engine;
}

void ttt_gravity_engine_free(ttt_gravity_engine *engine) { free(engine); }

/* One side's share of the evaluation, in log odds, for the side that has just moved. The weights
 * were fitted to the solver's values of positions on 6x7. */
INLINE int side_score(Shape shape, Position position, bool has_last_move) {
    Features features = features_of(shape, position);
    int twos = has_last_move ? 65 * popcount(features.twos)
                             : 30 * popcount(features.twos) + 100 * popcount(features.parity_twos);
    return 125 * popcount(features.threats) +
           70 * popcount(features.threats & features.parity_threats) +
           20 * popcount(features.lines) + twos;
}

/* For the mover. */
INLINE int evaluate(Shape shape, Position position) {
    Position passed = make_move(position, 0, position.my_threats);
    bool has_last_move = position.free & 1;
    int lead = TEMPO + side_score(shape, passed, has_last_move) -
               side_score(shape, position, !has_last_move);
    return abs(lead) < MAX_EVALUATION ? lead : lead > 0 ? MAX_EVALUATION : -MAX_EVALUATION;
}

static Entry *entry_for(ttt_gravity_engine *engine, Bitboard key) {
    return &engine->table[(key * 0x9E3779B97F4A7C15u >> 32) * engine->size >> 32];
}

/* One step of insertion sort: moves the element at `place` in front of those with lower scores. */
static void sort_into_place(RankedMove *ranked, int place) {
    RankedMove move = ranked[place];
    for (; place && ranked[place - 1].score < move.score; place--)
        ranked[place] = ranked[place - 1];
    ranked[place] = move;
}

INLINE int rank_moves_inline(Shape shape, Position position, Bitboard moves, int first,
                             RankedMove *ranked) {
    int count = 0;
    for (; moves; moves = without_lsb(moves), count++) {
        Position next = play_move(shape, position, only_lsb(moves));
        int column = column_of(shape, moves);
        ranked[count] = (RankedMove){next, column, column == first ? WIN : -evaluate(shape, next)};
        sort_into_place(ranked, count);
    }
    return count;
}

WITH_POPCNT static int rank_moves_with_popcnt(Shape shape, Position position, Bitboard moves,
                                              int first, RankedMove *ranked) {
    return rank_moves_inline(shape, position, moves, first, ranked);
}

/* Lists `moves` with the one in column `first` in front, and the rest by their evaluation. */
static int rank_moves(Shape shape, Position position, Bitboard moves, int first,
                      RankedMove *ranked) {
    return has_popcnt() ? rank_moves_with_popcnt(shape, position, moves, first, ranked)
                        : rank_moves_inline(shape, position, moves, first, ranked);
}

static bool must_stop(ttt_gravity_engine *engine) {
    if (!engine->stopped && engine->result->nodes >= engine->node_limit) {
        int more = engine->callback(engine->context);
        engine->node_limit = engine->result->nodes + (uint64_t)more;
        engine->stopped = more <= 0;
    }
    return engine->stopped;
}

static int search(ttt_gravity_engine *engine, Position position, int alpha, int beta, int depth);

/* After the first move, a null window shows most others to be no better. */
static int search_move(ttt_gravity_engine *engine, const RankedMove *move, bool is_first, int alpha,
                       int beta, int depth) {
    if (!is_first) {
        int score = -search(engine, move->next, -alpha - 1, -alpha, depth);
        if (score <= alpha || score >= beta)
            return score;
    }
    return -search(engine, move->next, -beta, -alpha, depth);
}

/* The mover cannot win at once. Once the search is stopped, the score means nothing. */
static int search(ttt_gravity_engine *engine, Position position, int alpha, int beta, int depth) {
    const Shape shape = engine->shape;
    if (must_stop(engine))
        return 0;
    engine->result->nodes++;
    Bitboard moves = non_losing_moves(shape, position.taken, position.their_threats);
    if (!moves)
        return position.free < 2 ? 0 : -(WIN + position.free - 2);

    /* Claimeven may hold the mover to a draw, or beat it. */
    int bound = claimeven_bound(shape, position), ceiling = bound ? TTT_ENGINE_WIN : 0;
    if (bound > 0)
        return -(WIN + 2 * (bound - 1) + (position.free & 1));
    if (ceiling <= alpha)
        return ceiling;
    if (!more_than_one(moves)) /* which costs no depth */
        depth++;
    if (depth <= 0) {
        int score = evaluate(shape, position);
        return score < ceiling ? score : ceiling;
    }

    Bitboard key = position.mine + position.taken + shape.bottom;
    Entry *entry = entry_for(engine, key);
    bool is_known = entry->key == key;
    if (is_known && entry->depth >= depth && (entry->lower >= beta || entry->upper <= alpha))
        return entry->lower >= beta ? entry->lower : entry->upper;

    RankedMove ranked[MAX_COLUMNS];
    int count = rank_moves(shape, position, moves, is_known ? entry->column : -1, ranked);
    int best = -TTT_ENGINE_WIN, column = ranked[0].column;
    for (int i = 0; i < count && best < beta && best < ceiling; i++) {
        int lower_bound = best > alpha ? best : alpha;
        int score = search_move(engine, &ranked[i], i == 0, lower_bound, beta, depth - 1);
        column = score > lower_bound ? ranked[i].column : column;
        best = score > best ? score : best;
    }
    best = best < ceiling ? best : ceiling;
    if (!engine->stopped)
        *entry =
            (Entry){key, (int16_t)(best > alpha ? best : -TTT_ENGINE_WIN),
                    (int16_t)(best < beta ? best : TTT_ENGINE_WIN), (int8_t)depth, (int8_t)column};
    return best;
}

/* Sets the result from the root's moves. The principal variation is read from the table. */
static void write_result(ttt_gravity_engine *engine, const RankedMove *ranked, int count,
                         int score) {
    const Shape shape = engine->shape;
    ttt_search_result *result = engine->result;
    Position position = ranked[0].next;
    int plies_to_fill = MAX_MARKS - (position.free + 1);
    result->score = abs(score) < TTT_ENGINE_PROVED ? score
                    : score > 0                    ? score + plies_to_fill
                                                   : score - plies_to_fill;
    for (result->moves = 0; result->moves < count; result->moves++)
        result->ranking[result->moves] = (int16_t)ranked[result->moves].column;

    result->line[0] = result->ranking[0];
    for (result->plies = 1; abs(result->score) < TTT_ENGINE_WIN - 2;) {
        Bitboard key = position.mine + position.taken + shape.bottom;
        const Entry *entry = entry_for(engine, key);
        if (entry->key != key)
            break;
        result->line[result->plies++] = entry->column;
        Bitboard move = playable(shape, position.taken) & column_cells(shape, entry->column);
        position = play_move(shape, position, move);
    }
}

void ttt_gravity_engine_search(ttt_gravity_engine *engine, const uint8_t *cells, int mover,
                               uint64_t seed, ttt_node_callback *callback, void *context,
                               ttt_search_result *result) {
    const Shape shape = engine->shape;
    const Position root = position_of(shape, cells, mover);
    engine->callback = callback, engine->context = context, engine->result = result;
    engine->node_limit = result->nodes = 0;
    engine->stopped = false;

    RankedMove ranked[MAX_COLUMNS];
    Bitboard legal = playable(shape, root.taken), wins = legal & root.my_threats;
    Bitboard moves = non_losing_moves(shape, root.taken, root.their_threats);
    if (wins || !moves) {
        Bitboard blocks = legal & root.their_threats;
        rank_moves(shape, root, only_lsb(wins ? wins : blocks ? blocks : legal), -1, ranked);
        write_result(engine, ranked, 1, wins ? WIN + root.free - 1 : -(WIN + root.free - 2));
        return;
    }

    int count = rank_moves(shape, root, moves, -1, ranked), score = ranked[0].score;
    for (int i = 0; i < count; i++) {
        ranked[i].score = 16 * ranked[i].score + (int)(ttt_random_at(seed, (uint64_t)i) % 16);
        sort_into_place(ranked, i);
    }
    write_result(engine, ranked, count, score);
    for (int depth = 0; depth < root.free && abs(score) < TTT_ENGINE_PROVED; depth++) {
        int best = -TTT_ENGINE_WIN;
        for (int i = 0; i < count; i++) {
            int found = search_move(engine, &ranked[i], i == 0, best, TTT_ENGINE_WIN, depth);
            if (engine->stopped)
                return;
            if (found > best) {
                ranked[i].score = ranked[0].score + 1;
                sort_into_place(ranked, i);
                best = found;
                /* One lost move does not lose the position. */
                if (best > -TTT_ENGINE_PROVED)
                    write_result(engine, ranked, count, best);
            }
        }
        write_result(engine, ranked, count, score = best);
    }
}
