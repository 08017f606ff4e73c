/* A depth-first search for whether the mover scores a target: alpha-beta with a null window.
 *
 * A draw scores 0. A win scores 1, and 1 more for each move that the winner has to spare. A loss
 * is the negative. A position is *decided* by a bound on its score: a lower one that reaches the
 * target, or an upper one that falls short. Only non-losing moves are played, so no mover here can
 * win at once.
 */
#include "bulk/avx2.h"
#include "connect4/claimeven.h"
#include "connect4/move_order.h"
#include "connect4/solver.h"

enum {
    SHARED_PLIES = 20,   /* this near the root, workers keep out of each other's way */
    NODES_PER_POLL = 512 /* between a worker's checks for the others' results */
};

/* A loop over this many columns has no branch, so that the compiler can vectorise it. */
INLINE int lanes_of(Shape shape) { return (shape.cols + 3) & ~3; }

/* The `column` matters only at the root, and only if it reaches the target. */
INLINE bool decide(Frame *frame, int column, int bound) {
    frame->best = bound;
    frame->order[0] = (uint8_t)column;
    frame->tried = frame->count = 1;
    return true;
}

/* Looks for a move that needs no search, because every reply loses or claimeven reaches the
 * target. */
INLINE bool find_static_cutoff(Shape shape, const ttt_connect4 *restrict solver,
                               Frame *restrict frame, Bitboard moves) {
    const Position position = frame->position;
    Bitboard wins = 0, holds = 0;
    for (int col = 0; col < lanes_of(shape); col++) {
        Bitboard move = moves & solver->columns[col];
        Position next = play_move(shape, position, move);
        frame->threats[col] = next.their_threats;
        wins |= non_losing_moves(shape, next.taken, next.their_threats) ? 0 : move;
        holds |= claimeven(shape, next).refutations ? 0 : move;
    }
    if (wins)
        return decide(frame, column_of(shape, wins), (position.free - 1) / 2);
    if (frame->target > (position.free - 3) / 2 && position.free > 2) /* no later win will do */
        return decide(frame, 0, (position.free - 3) / 2);
    for (; holds; holds = without_lsb(holds)) {
        int col = column_of(shape, holds);
        int bound =
            claimeven_bound(shape, make_move(position, only_lsb(holds), frame->threats[col]));
        if (bound >= frame->target)
            return decide(frame, col, bound);
    }
    return false;
}

/* Decides a frame statically or from the table, if it can. Otherwise it orders the moves. */
INLINE bool expand(Shape shape, const ttt_connect4 *solver, Frame *frame, Bitboard moves) {
    const Position position = frame->position;
    const Buckets *table = &solver->tt.current;
    Bitboard key = key_of(shape, position.mine ^ position.taken, position.taken);
    Bitboard image = mirrored(shape, key);
    for (Bitboard rest = moves; rest; rest = without_lsb(rest)) {
        int col = column_of(shape, rest), across = (shape.cols - 1 - 2 * col) * (shape.rows + 1);
        frame->hashes[col] = canonical_hash(key + only_lsb(rest), image + bit(lsb(rest) + across));
        prefetch(bucket_for(table, frame->hashes[col]));
    }

    /* This work hides the latency of the prefetches. */
    if (find_static_cutoff(shape, solver, frame, moves))
        return true;
    MoveFeatures features;
    for (int col = 0; col < lanes_of(shape); col++)
        find_move_features(shape, position, moves & solver->columns[col], frame->threats[col], col,
                           &features);

    int scores[MAX_COLUMNS], count = 0;
    frame->best = NO_BOUND;
    for (Bitboard rest = moves; rest; rest = without_lsb(rest)) {
        int col = column_of(shape, rest), bound;
        if (tt_probe(table, frame->hashes[col], 1 - frame->target, &bound)) {
            if (-bound >= frame->target)
                return decide(frame, col, -bound);
            frame->best = -bound > frame->best ? -bound : frame->best;
            continue;
        }
        int place = count++, score = move_score(shape, &features, col);
        for (; place && scores[place - 1] < score; place--) {
            scores[place] = scores[place - 1];
            frame->order[place] = frame->order[place - 1];
        }
        scores[place] = score;
        frame->order[place] = (uint8_t)col;
    }
    frame->tried = frame->deferred = 0;
    frame->count = count;
    return !count;
}

/* Plays out forced moves, and then sets up a frame for the position that they reach. Returns
 * whether that is decided already. A `hash` of 0 is yet to be worked out. */
INLINE bool enter(Shape shape, const ttt_connect4 *solver, Frame *frame, Position position,
                  uint64_t hash, int target, uint64_t *nodes) {
    const Buckets *table = &solver->tt.current;
    Bitboard moves;
    for (frame->sign = -1;; frame->sign = -frame->sign, target = 1 - target) {
        ++*nodes;
        moves = non_losing_moves(shape, position.taken, position.their_threats);
        int least = -((position.free - 2) / 2), most = (position.free - 1) / 2;
        if (!moves)
            return decide(frame, 0, -(position.free / 2));
        if (least >= target || most < target)
            return decide(frame, 0, most < target ? most : least);
        if (more_than_one(moves))
            break;
        position = play_move(shape, position, moves);
        int bound = claimeven_bound(shape, position);
        if (bound >= target)
            return decide(frame, 0, bound);
        hash = 0;
    }
    frame->hash = hash ? hash : hash_of(shape, position);
    if (tt_probe(table, frame->hash, target, &frame->best))
        return true;
    frame->position = position;
    frame->target = target;
    frame->nodes_before = *nodes;
    if (!expand(shape, solver, frame, moves))
        return false;
    tt_store(table, frame->hash, target, frame->best, 0);
    return true;
}

INLINE AtomicWord *busy_slot(ttt_connect4 *solver, uint64_t hash) {
    return &solver->busy[hash >> (64 - BUSY_BITS)];
}

/* As in ABDADA: every worker searches the first move, and then leaves until last each move that
 * another is searching. */
static void defer_busy_moves(ttt_connect4 *solver, Frame *frame) {
    uint8_t *next = &frame->order[frame->tried];
    int waiting = frame->count - frame->tried;
    for (; frame->tried && frame->deferred < waiting; frame->deferred++) {
        uint8_t col = *next;
        if (load_relaxed(busy_slot(solver, frame->hashes[col])) != frame->hashes[col])
            break;
        for (int i = 1; i < waiting; i++)
            next[i - 1] = next[i];
        next[waiting - 1] = col;
    }
    store_relaxed(busy_slot(solver, frame->hashes[*next]), frame->hashes[*next]);
}

/* Returns the first frame that another worker has decided, or else `current`. */
static Frame *first_decided_frame(const ttt_connect4 *solver, Worker *worker, Frame *current) {
    for (Frame *frame = worker->frames + 1; frame < current; frame++) {
        int bound;
        if (tt_probe(&solver->tt.current, frame->hash, frame->target, &bound)) {
            decide(frame, 0, bound);
            return frame;
        }
    }
    return current;
}

INLINE void search(Shape shape, ttt_connect4 *solver, Worker *worker, int allowed) {
    uint64_t nodes = load_relaxed(&worker->nodes), last = nodes + (uint64_t)allowed,
             next_poll = nodes;
    const bool is_parallel = solver->worker_count > 1;
    Frame *const root = worker->frames;

    Frame *frame = root + worker->depth;
    for (;;) {
        if (frame->best >= frame->target || frame->tried == frame->count) {
            tt_store(&solver->tt.current, frame->hash, frame->target, frame->best,
                     nodes - frame->nodes_before);
            if (frame == root) {
                answer(solver, root->best >= root->target ? root->order[root->tried - 1] : -1,
                       root->best);
                break;
            }
            frame--;
        } else if (nodes >= next_poll) {
            if (nodes >= last || load_relaxed(&solver->answer))
                break;
            next_poll =
                is_parallel && nodes + NODES_PER_POLL < last ? nodes + NODES_PER_POLL : last;
            frame = is_parallel ? first_decided_frame(solver, worker, frame) : frame;
            continue;
        } else {
            if (is_parallel && root->position.free - frame->position.free < SHARED_PLIES)
                defer_busy_moves(solver, frame);
            int col = frame->order[frame->tried++];
            Bitboard move = playable(shape, frame->position.taken) & solver->columns[col];
            if (!enter(shape, solver, frame + 1,
                       make_move(frame->position, move, frame->threats[col]), frame->hashes[col],
                       1 - frame->target, &nodes)) {
                frame++;
                continue;
            }
        }
        int score = frame[1].sign * frame[1].best;
        frame->best = score > frame->best ? score : frame->best;
    }
    worker->depth = (int)(frame - root);
    store_relaxed(&worker->nodes, nodes);
}

/* The root is never decided without a move, as other positions may be. */
static void start_root(const ttt_connect4 *solver, Worker *worker) {
    const Shape shape = solver->shape;
    const Position root = solver->root;
    uint64_t nodes = load_relaxed(&worker->nodes);
    worker->frames[0] = (Frame){root, hash_of(shape, root), nodes, .target = solver->target};
    expand(shape, solver, worker->frames, non_losing_moves(shape, root.taken, root.their_threats));
    worker->depth = 0;
    store_relaxed(&worker->nodes, nodes + 1);
}

INLINE bool is_standard(Shape shape) { return shape.rows == 6 && shape.cols == 7 && shape.k == 4; }

#ifdef TTT_X86_64
TTT_AVX2 FLATTEN static void search_avx2(ttt_connect4 *solver, Worker *worker, int nodes) {
    if (is_standard(solver->shape))
        search(shape_of(6, 7, 4), solver, worker, nodes);
    else
        search(shape_of(solver->shape.rows, solver->shape.cols, 4), solver, worker, nodes);
}
#endif

/* The search is compiled once for any shape, and again for those that matter most. */
void ttt_connect4_search(ttt_connect4 *solver, Worker *worker, int nodes) {
    if (worker->depth < 0)
        start_root(solver, worker);
#ifdef TTT_X86_64
    if (solver->has_avx2 && solver->shape.k == 4) {
        search_avx2(solver, worker, nodes);
        return;
    }
#endif
    if (is_standard(solver->shape))
        search(shape_of(6, 7, 4), solver, worker, nodes);
    else
        search(solver->shape, solver, worker, nodes);
}
