/* The engine: Monte Carlo tree search, in which the network takes the place of playouts.
 *
 * Each round follows the most promising moves (UCT) to a leaf, and estimates all of its children.
 * A node keeps two values, and the search goes by a blend of them (implicit minimax backups). One is
 * the mean of the rounds that went through it. The other is that of its best child, as in minimax,
 * so wins, losses and draws that are proved in the tree rise towards the root (MCTS-Solver).
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "mnk/random.h"
#include "ultimate/network.h"
#include "ultimate/ultimate.h"

/* These were chosen by matches. */
static const float SHARE_OF_MEAN = 0.7f;
static const float EXPLORATION = 0.25f; /* UCT's constant */
static const float CONFIDENCE = 0.04f; /* what the logarithm of its visits adds to a move's merit */
enum { FIRST_WEIGHT = 3 }; /* in a mean, the network's own estimate counts as so many rounds */

enum { WIN = 1000 }; /* less the plies that are left. An estimate lies between -1 and 1 */
enum { SCORE_PER_LOGIT = 200 }; /* as the other engines report */
enum { FEWEST_NODES = 1024 };

/* A node's values are for the player who made its move. Its children lie side by side. */
typedef struct {
    float minimax, mean;
    uint32_t visits, first_child;
    uint8_t children, move;
    bool is_proved;
} Node;

struct ttt_ultimate_engine {
    UltimateNetwork network;
    Position root; /* that of the first node */
    Node *nodes, *spare;
    uint32_t used, capacity;
};

ttt_ultimate_engine *ttt_ultimate_engine_new(size_t memory, bool avx2) {
    size_t capacity = memory / 2 / sizeof(Node);
    ttt_ultimate_engine *engine = calloc(1, sizeof *engine);

    if (!engine)
        return NULL;
    capacity = capacity < FEWEST_NODES ? FEWEST_NODES : capacity > INT32_MAX ? INT32_MAX : capacity;
    engine->capacity = (uint32_t)capacity;
    engine->nodes = malloc(capacity * sizeof(Node));
    engine->spare = malloc(capacity * sizeof(Node));
    if (!engine->nodes || !engine->spare) {
        ttt_ultimate_engine_free(engine);
        return NULL;
    }
    ttt_ultimate_network_init(&engine->network, avx2);
    return engine;
}

void ttt_ultimate_engine_free(ttt_ultimate_engine *engine) {
    free(engine->nodes);
    free(engine->spare);
    free(engine);
}

/* Makes a node the root, and keeps only the children of the nodes below it with enough visits. */
static void keep_subtree(ttt_ultimate_engine *engine, const Node *root, uint32_t fewest_visits) {
    Node *old = engine->nodes, *kept = engine->spare;
    uint32_t used = 1;

    kept[0] = *root;
    for (uint32_t i = 0; i < used; i++) {
        Node *node = &kept[i];

        if (i && node->visits < fewest_visits)
            node->children = 0;
        memcpy(kept + used, old + node->first_child, node->children * sizeof(Node));
        node->first_child = used;
        used += node->children;
    }
    engine->nodes = kept, engine->spare = old, engine->used = used;
}

/* Returns the node of a position that is up to `depth` moves below this one, if there is one. */
static const Node *find(const Node *nodes, const Node *node, const Position *position,
                        const Position *wanted, int depth) {
    if (!memcmp(position, wanted, sizeof *wanted))
        return node;
    for (int i = 0; i < node->children && depth; i++) {
        const Node *child = nodes + node->first_child + i, *found;
        Position after = *position;

        play_move(&after, child->move);
        if ((found = find(nodes, child, &after, wanted, depth - 1)) != NULL)
            return found;
    }
    return NULL;
}

static void set_root(ttt_ultimate_engine *engine, const Position *position) {
    const Node *known =
        engine->used ? find(engine->nodes, engine->nodes, &engine->root, position, 2) : NULL;

    if (!known || !known->children) {
        engine->nodes[0] = (Node){0};
        engine->used = 1;
    } else if (known != engine->nodes) {
        keep_subtree(engine, known, 2);
    }
    engine->root = *position;
}

/* Takes log odds to a value between -1 and 1. It is close to tanh(x / 2), and quicker. */
static float squash(float logit) { return logit / sqrtf(3.0f + logit * logit); }
static float unsquash(float value) { return value * sqrtf(3.0f / (1.0f - value * value)); }

static void expand(ttt_ultimate_engine *engine, Node *node, const Position *position) {
    uint8_t moves[GRID_CELLS] = {0}; /* GCC cannot tell that there is always a move */
    int32_t estimates[GRID_CELLS];
    int count = list_moves(position, moves);

    ttt_ultimate_evaluate(&engine->network, position, moves, count, estimates);
    node->first_child = engine->used, node->children = (uint8_t)count;
    for (int i = 0; i < count; i++) {
        Position after = *position;
        Result result = play_move(&after, moves[i]);
        bool closes = after.closed != position->closed;
        Node child = {.move = moves[i], .is_proved = true};

        if (result == X_WON || result == O_WON) {
            child.minimax = (int)result == 1 + position->side ? WIN : -WIN;
        } else if (result == IN_PLAY && (!closes || could_win(&after, 0) || could_win(&after, 1))) {
            child.minimax = squash((float)estimates[i] / LOGIT_UNIT);
            child.is_proved = false;
        }
        child.mean = child.minimax;
        engine->nodes[engine->used++] = child;
    }
}

static float value_of(const Node *node) {
    return node->minimax + SHARE_OF_MEAN * (node->mean - node->minimax);
}

static Node *select_child(Node *children, const Node *parent) {
    float bonus = EXPLORATION * sqrtf(logf((float)parent->visits + 1)), best_priority = -WIN;
    Node *best = NULL;

    for (Node *child = children; child < children + parent->children; child++) {
        float priority = value_of(child) + bonus / sqrtf((float)child->visits + 1);

        if (!child->is_proved && priority > best_priority)
            best = child, best_priority = priority;
    }
    return best;
}

static void back_up(Node *node, const Node *children) {
    float best = -WIN;
    bool are_all_proved = true;

    for (int i = 0; i < node->children; i++) {
        best = children[i].minimax > best ? children[i].minimax : best;
        are_all_proved &= children[i].is_proved;
    }
    node->minimax = best > 1 ? 1 - best : best < -1 ? -1 - best : -best;
    node->is_proved = are_all_proved || best > 1;
}

static void count_round(Node *node, float outcome) {
    node->mean += (outcome - node->mean) / (float)(++node->visits + FIRST_WEIGHT);
    if (node->is_proved)
        node->mean = node->minimax;
}

/* Returns how many positions it estimated. */
static int run_round(ttt_ultimate_engine *engine) {
    Node *path[GRID_CELLS], *node = engine->nodes;
    Position position = engine->root;
    int depth = 0;
    float outcome;

    for (; node->children; play_move(&position, node->move)) {
        path[depth++] = node;
        node = select_child(engine->nodes + node->first_child, node);
    }
    expand(engine, node, &position);
    back_up(node, engine->nodes + node->first_child);
    outcome = node->minimax > 1 ? 1 : node->minimax < -1 ? -1 : node->minimax;
    count_round(node, outcome);
    while (depth--) {
        back_up(path[depth], engine->nodes + path[depth]->first_child);
        count_round(path[depth], outcome = -outcome);
    }
    return node->children;
}

/* A value that many rounds have left standing is worth a little more. */
static float merit(const Node *node) {
    return value_of(node) + (node->is_proved ? 0 : CONFIDENCE * logf((float)node->visits + 1));
}

static void rank_children(const ttt_ultimate_engine *engine, const Node *node,
                          const Node **ranked) {
    for (int i = 0; i < node->children; i++) {
        const Node *child = engine->nodes + node->first_child + i;
        int j = i;

        for (; j > 0 && merit(ranked[j - 1]) < merit(child); j--)
            ranked[j] = ranked[j - 1];
        ranked[j] = child;
    }
}

static int score_of(float value) {
    if (fabsf(value) > 1)
        return (int)(value + copysignf(TTT_ENGINE_WIN - WIN - 1, value));
    return (int)(SCORE_PER_LOGIT * unsquash(0.9999f * value));
}

static void report(const ttt_ultimate_engine *engine, ttt_search_result *result) {
    const Node *ranked[GRID_CELLS], *node = engine->nodes;

    rank_children(engine, node, ranked);
    result->score = score_of(value_of(ranked[0]));
    /* Beside a proved win, or a move that is not proved to lose, a proved loss is left out. */
    for (result->moves = 0; result->moves < node->children; result->moves++) {
        const Node *child = ranked[result->moves];

        if (result->moves && (ranked[0]->minimax > 1 || child->minimax < -1))
            break;
        result->ranking[result->moves] = (int16_t)cell_of_move(child->move);
    }
    for (result->plies = 0; node->children; rank_children(engine, node, ranked)) {
        node = ranked[0];
        result->line[result->plies++] = (int16_t)cell_of_move(node->move);
    }
}

static void shuffle_children(ttt_ultimate_engine *engine, uint64_t seed) {
    Node *children = engine->nodes + engine->nodes->first_child;

    for (unsigned i = 1; i < engine->nodes->children; i++) {
        Node *other = children + ttt_random_at(seed, i) % (i + 1), child = children[i];

        children[i] = *other, *other = child;
    }
}

void ttt_ultimate_search(ttt_ultimate_engine *engine, const ttt_ultimate_board *board,
                         uint64_t seed, ttt_node_callback *callback, void *context,
                         ttt_search_result *result) {
    Position position =
        ttt_ultimate_position(board->cells, board->mover, board->extra, board->most_boards);
    uint64_t allowed_nodes = 0;

    set_root(engine, &position);
    result->nodes = engine->nodes->children ? 0 : (uint64_t)run_round(engine);
    shuffle_children(engine, seed);
    while (!engine->nodes->is_proved) {
        if (result->nodes >= allowed_nodes) {
            int more;

            report(engine, result);
            if ((more = callback(context)) <= 0)
                break;
            allowed_nodes = result->nodes + (uint64_t)more;
        }
        /* A full tree drops its least visited twigs, until it is half empty. */
        if (engine->used + GRID_CELLS > engine->capacity)
            for (uint32_t visits = 4; engine->used > engine->capacity / 2; visits *= 2)
                keep_subtree(engine, engine->nodes, visits);
        result->nodes += (uint64_t)run_round(engine);
    }
    report(engine, result);
}
