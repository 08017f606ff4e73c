/* Depth-first proof-number search (df-pn), by workers that share one tree.
 *
 * A node's proof number estimates the work needed to prove that its mover succeeds, and its
 * disproof number the work to prove that it fails. A worker stays below the cheapest child until
 * that child's numbers pass their thresholds. The numbers only choose where to search: every result
 * comes from `ttt_analyze` or from other results.
 *
 * A worker holds the tree's lock except while it analyzes a position, which is most of the time.
 */
#include "prover/prove.h"

#include <float.h>
#include <stdlib.h>

#include "prover/prover.h"

/* The 1 + epsilon trick: the search leaves a child once it costs this many times its best
 * sibling. */
static const float THRESHOLD_FACTOR[2] = {[ATTACKER] = 3.0f, [DEFENDER] = 1.1f};

/* The initial proof and disproof numbers of a defender's move, at even odds. */
static const float DEFENCE_PROOF_COST = 1.6f, DEFENCE_DISPROOF_COST = 3.0f;

/* A child's cost is multiplied by this while another worker is searching it. */
static const float VIRTUAL_LOSS = 1000.0f;

/* An unsolved node's numbers go into the transposition table once it has cost this many nodes. */
enum { MIN_WORK_TO_STORE = 8 };

/* The proof number of the next untried move, which grows as the better moves are used up. */
static float cost_of_untried(const Node *node) {
    if (!node->untried)
        return FLT_MAX;
    float odds = node->analysis.evaluation.odds, rank = (float)(node->tried + 1);
    return (node->analysis.position.mover == ATTACKER ? 1 / odds : odds * DEFENCE_PROOF_COST) *
           rank * rank;
}

/* The mover succeeds if any move does, and fails only if all of them do. */
static void update_numbers(Node *node) {
    float odds = node->analysis.evaluation.odds;
    float per_move =
        node->analysis.position.mover == ATTACKER ? odds : DEFENCE_DISPROOF_COST / odds;
    if (!node->untried && !node->children)
        return; /* its last moves are being analyzed */

    ProofNumbers numbers = {cost_of_untried(node), per_move * (float)popcount(node->untried)};
    for (const Node *child = node->children; child; child = child->sibling) {
        if (child->numbers.disproof < numbers.proof)
            numbers.proof = child->numbers.disproof;
        numbers.disproof += child->numbers.proof;
    }
    node->numbers = numbers;
}

/* Moves that mirror each other have the same result, so one of each kind is enough. */
static Bitboard distinct_moves(const Geometry *geometry, const Analysis *analysis) {
    Bitboard moves = analysis->moves;
    for (Bitboard symmetries = analysis->orientation.symmetries; symmetries;) {
        int symmetry = pop_lsb(&symmetries);
        for (Bitboard rest = moves; rest; rest = without_lsb(rest)) {
            Bitboard image = ttt_geometry_image(geometry, symmetry, only_lsb(rest));
            if (image < only_lsb(rest) && image & analysis->moves)
                moves &= ~only_lsb(rest);
        }
    }
    return moves;
}

/* NULL if memory ran out. */
static Node *new_node(ttt_prover *prover, const Analysis *analysis, int move) {
    Node *node = ttt_tree_new_node(&prover->tree);
    if (!node) {
        prover->status = TTT_PROVER_OUT_OF_MEMORY;
        return NULL;
    }
    node->analysis = *analysis;
    node->move = (uint8_t)move;
    node->work = 1;
    node->tried = 0;
    node->untried = distinct_moves(&prover->geometry, analysis);
    node->unrefuted = free_cells_of(&analysis->position);
    node->zone = node->analyzing = 0;
    node->numbers = analysis->numbers;
    if (node->numbers.proof <= 0)
        update_numbers(node);
    return node;
}

static void push(Worker *worker, Node *node, ProofNumbers thresholds, Bitboard avoid) {
    worker->path[worker->depth++] = (Frame){node, thresholds, avoid, worker->nodes};
    ttt_tree_enter(node);
}

/* Takes the last node off the path, and credits it with the work done there. */
static void pop(ttt_prover *prover, Worker *worker) {
    const Frame *frame = &worker->path[--worker->depth];
    uint64_t work = frame->node->work + (worker->nodes - frame->nodes_on_entry);
    frame->node->work = work < UINT32_MAX ? (uint32_t)work : UINT32_MAX;
    ttt_tree_leave(&prover->tree, frame->node);
}

/* Discards a subtree, after backing out any workers that are in it. */
static void abandon(ttt_prover *prover, Node *node, int depth) {
    for (Worker *worker = prover->workers; node->workers; worker++)
        while (worker->depth > depth && worker->path[depth].node == node)
            pop(prover, worker);
    ttt_tree_discard(&prover->tree, node);
}

/* Drops a failed move, with every move outside its zone or outside a mirror image of that. */
static void refute(ttt_prover *prover, Node *node, int depth, int move, Bitboard zone) {
    /* Zones do not allow for a limit on moves, which extra marks would help to meet. */
    if (is_limited(&node->analysis.position))
        zone = free_cells_of(&node->analysis.position) & ~bit(move);

    node->zone |= zone;
    node->unrefuted &= zone;
    for (Bitboard symmetries = node->analysis.orientation.symmetries; symmetries;) {
        Bitboard image = ttt_geometry_image(&prover->geometry, pop_lsb(&symmetries), zone);
        node->zone |= image;
        node->unrefuted &= image;
    }

    node->untried &= node->unrefuted;
    node->analyzing &= node->unrefuted;
    for (Node **link = &node->children; *link;) {
        Node *child = *link;
        if (has(node->unrefuted, child->move)) {
            link = &child->sibling;
        } else {
            *link = child->sibling;
            abandon(prover, child, depth + 1);
        }
    }
}

/* Passes the result on the position after `move` up the path, as far as it decides anything. */
static void backpropagate(ttt_prover *prover, Worker *worker, int move, Result result) {
    while (worker->depth) {
        const Frame *frame = &worker->path[worker->depth - 1];
        Node *node = frame->node;
        const Analysis *analysis = &node->analysis;

        if (result.mover_succeeds) {
            refute(prover, node, worker->depth - 1, move, result.zone);
            if (node->untried || node->children || node->analyzing)
                return;
            result = failure(ttt_zone_of_failure(&prover->geometry, analysis, node->zone,
                                                 node->unrefuted, frame->avoid));
        } else {
            result = success(move, result.zone | bit(move));
        }

        pop(prover, worker);
        ttt_tt_store(&prover->table, &analysis->position, analysis->orientation, result,
                     node->work);
        result.zone |= analysis->twins;
        move = node->move;
    }
    prover->result = result;
    prover->status = TTT_PROVED;
}

static Bitboard avoid_below(const Frame *frame) {
    const Node *node = frame->node;
    bool has_choice =
        node->analysis.position.mover == ATTACKER && more_than_one(node->analysis.moves);
    return has_choice ? node->unrefuted & node->analysis.moves : frame->avoid;
}

static int best_untried(const Node *node) {
    int best = 0;
    for (Bitboard moves = node->untried; moves;) {
        int move = pop_lsb(&moves), key = node->analysis.evaluation.scores[move] * MAX_CELLS + move;
        best = key > best ? key : best;
    }
    return best % MAX_CELLS;
}

static void expand_next_move(ttt_prover *prover, Worker *worker, const Frame *frame) {
    Node *node = frame->node;
    int move = best_untried(node), depth = worker->depth;
    node->untried &= ~bit(move);
    node->analyzing |= bit(move);
    node->tried++;
    worker->nodes++;

    Position position = make_move(node->analysis.position, move);
    Bitboard avoid = avoid_below(frame);
    Result result;
    Analysis analysis;
    analysis.pairing = node->analysis.pairing;
    lock_release(&prover->lock);
    bool is_decided = ttt_analyze(&worker->analyzer, position, avoid, &analysis, &result);
    lock_acquire(&prover->lock);

    /* Meanwhile another worker may have decided the move, the node or the whole search. */
    if (prover->status != TTT_PROVING || worker->depth != depth || !has(node->analyzing, move))
        return;
    node->analyzing &= ~bit(move);
    if (is_decided) {
        node->analysis.pairing =
            analysis.pairing; /* what held against one move may against the next */
        result.zone |= analysis.twins;
        backpropagate(prover, worker, move, result);
        return;
    }
    Node *child = new_node(prover, &analysis, move);
    if (child) {
        child->sibling = node->children;
        node->children = child;
    }
}

static void enter(ttt_prover *prover, Worker *worker, const Frame *frame, Node *child,
                  float second_best) {
    const Analysis *analysis = &child->analysis;
    Result result;
    ProofNumbers stored;
    /* Another order of moves may have decided the child since it was last entered. */
    if (child->work > 1 && ttt_tt_probe(&prover->table, &analysis->position, analysis->orientation,
                                        &result, &stored)) {
        result.zone |= analysis->twins;
        backpropagate(prover, worker, child->move, result);
        return;
    }
    float factor = THRESHOLD_FACTOR[frame->node->analysis.position.mover];
    bool has_close_sibling = second_best < frame->thresholds.proof / factor;
    ProofNumbers thresholds = {
        frame->thresholds.disproof - (frame->node->numbers.disproof - child->numbers.proof),
        has_close_sibling ? second_best * factor : frame->thresholds.proof,
    };
    push(worker, child, thresholds, avoid_below(frame));
}

/* Workers spread out where every move will probably have to be refuted. Where one good move is
 * enough they stay together, and spread out further down. */
static float cost_of_child(const Node *node, const Node *child) {
    bool is_taken = child->workers && node->numbers.disproof < node->numbers.proof;
    return is_taken ? child->numbers.disproof * VIRTUAL_LOSS : child->numbers.disproof;
}

static void step(ttt_prover *prover, Worker *worker) {
    if (!worker->depth)
        push(worker, prover->root, (ProofNumbers){FLT_MAX, FLT_MAX}, 0);
    const Frame *frame = &worker->path[worker->depth - 1];
    Node *node = frame->node;
    update_numbers(node);

    /* A worker never leaves a node without having analyzed something, or it could go in circles. */
    bool exceeds_threshold = node->numbers.proof > frame->thresholds.proof ||
                             node->numbers.disproof > frame->thresholds.disproof;
    if (exceeds_threshold && worker->nodes > frame->nodes_on_entry) {
        pop(prover, worker);
        if (node->work >= MIN_WORK_TO_STORE)
            ttt_tt_store_numbers(&prover->table, &node->analysis.position,
                                 node->analysis.orientation, node->numbers, node->work);
        return;
    }

    Node *best = NULL;
    float least = cost_of_untried(node), second_best = FLT_MAX;
    for (Node *child = node->children; child; child = child->sibling) {
        float cost = cost_of_child(node, child);
        if (cost <= least) {
            second_best = least;
            least = cost;
            best = child;
        } else if (cost < second_best) {
            second_best = cost;
        }
    }

    if (best) {
        enter(prover, worker, frame, best, second_best);
    } else if (node->untried) {
        expand_next_move(prover, worker, frame);
    } else { /* others are analyzing its last moves, and need the lock to finish */
        pop(prover, worker);
        lock_release(&prover->lock);
        lock_acquire(&prover->lock);
    }
}

ttt_prover *ttt_prover_new(const ttt_rules *rules, size_t memory, int workers) {
    size_t size = sizeof(ttt_prover) + (size_t)workers * sizeof(Worker);
    ttt_prover *prover = malloc(size);
    if (!prover)
        return NULL;
    memory = memory > size ? memory - size : 0;
    size_t tree_memory = memory / 2;
    ttt_geometry_init(&prover->geometry, rules);
    ttt_tree_init(&prover->tree, tree_memory);
    if (!ttt_tt_init(&prover->table, &prover->geometry, memory - tree_memory, workers > 1)) {
        free(prover);
        return NULL;
    }

    lock_init(&prover->lock, workers > 1);
    prover->root = NULL;
    prover->worker_count = workers;
    for (Worker *worker = prover->workers; worker < prover->workers + workers; worker++) {
        worker->analyzer = (Analyzer){&prover->geometry, &prover->table, 0};
        worker->nodes = 0;
        worker->depth = 0;
    }
    return prover;
}

void ttt_prover_free(ttt_prover *prover) {
    ttt_tt_destroy(&prover->table);
    ttt_tree_destroy(&prover->tree);
    free(prover);
}

void ttt_prover_start(ttt_prover *prover, uint64_t mine, uint64_t theirs, bool attacking,
                      int moves) {
    if (prover->root)
        abandon(prover, prover->root, 0);
    prover->root = NULL;

    Position start = {.mover = attacking ? ATTACKER : DEFENDER};
    start.usable[start.mover] = prover->geometry.cells & ~theirs;
    start.usable[!start.mover] = prover->geometry.cells & ~mine;
    prover->free_cells = free_cells_of(&start);
    start.moves_left = (uint8_t)(moves < popcount(prover->free_cells) ? moves : UNLIMITED);

    Worker *worker = prover->workers;
    Analysis analysis;
    analysis.pairing = (Pairing){0};
    worker->nodes++;
    if (ttt_analyze(&worker->analyzer, start, 0, &analysis, &prover->result)) {
        prover->result.zone |= analysis.twins;
        prover->status = TTT_PROVED;
    } else {
        prover->status = TTT_PROVING;
        prover->root = new_node(prover, &analysis, 0);
    }
}

ttt_prover_status ttt_prover_run(ttt_prover *prover, int index, int effort) {
    Worker *worker = &prover->workers[index];
    uint64_t effort_limit = worker->analyzer.effort + (uint64_t)effort;

    lock_acquire(&prover->lock);
    for (; prover->status == TTT_PROVING && worker->analyzer.effort < effort_limit;
         worker->analyzer.effort++)
        step(prover, worker);
    if (prover->status == TTT_PROVING && ttt_tt_is_out_of_memory(&prover->table))
        prover->status = TTT_PROVER_OUT_OF_MEMORY;
    ttt_prover_status status = prover->status;
    lock_release(&prover->lock);
    return status;
}

int ttt_prover_move(const ttt_prover *prover) {
    if (prover->result.mover_succeeds && prover->result.move == NO_CELL)
        return lsb(prover->free_cells);
    return prover->result.move;
}

uint64_t ttt_prover_zone(const ttt_prover *prover) { return prover->result.zone; }

uint64_t ttt_prover_nodes(ttt_prover *prover) {
    uint64_t nodes = 0;
    lock_acquire(&prover->lock);
    for (int i = 0; i < prover->worker_count; i++)
        nodes += prover->workers[i].nodes;
    lock_release(&prover->lock);
    return nodes;
}
