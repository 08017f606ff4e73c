/* The coefficients were tuned for the least work on random openings of four and five in a row. */
#include "prover/evaluate.h"

#include "prover/position.h"

/* The coefficients of a move's score. The weight of the attacker's lines through it has the
 * coefficient 1. */
static const struct {
    float defenders_lines, open_lines, attackers_threat, defenders_threat;
} SCORING[2] = {
    [ATTACKER] = {0.4f, 0.5f, 0, 0},
    [DEFENDER] = {1.0f, 0, 0.15f, 0.3f},
};

/* What each of these adds to the attacker's lead. */
static const float BIAS = -0.31f;
static const float ATTACKERS_POTENTIAL = 1.2f, DEFENDERS_POTENTIAL = -0.6f, OPEN_POTENTIAL = 0.26f;
static const float ATTACKERS_THREAT = 0.07f, DEFENDERS_THREAT = -0.09f;
static const float ATTACKERS_LINE = 0.03f, FREE_CELL = -0.03f;
static const float BLOCKED_WEIGHT = -0.6f, BUILT_WEIGHT = -0.5f; /* by the defender's best move */

static float as_fraction(int weight) { return (float)weight * (1.0f / (float)FULL_LINE); }

/* Returns the best of the moves. */
static int score_moves(const Lines lines[2], int weights[2][MAX_CELLS], int mover, Bitboard moves,
                       const Defence *defence, uint8_t scaled[MAX_CELLS]) {
    float scores[MAX_CELLS], most = 0;
    int best = lsb(moves);
    for (Bitboard rest = moves; rest;) {
        int move = pop_lsb(&rest);
        scores[move] = as_fraction(weights[ATTACKER][move]) +
                       SCORING[mover].defenders_lines * as_fraction(weights[DEFENDER][move]) +
                       SCORING[mover].open_lines * as_fraction(defence->weights[move]) +
                       SCORING[mover].attackers_threat * has(lines[ATTACKER].threats, move) +
                       SCORING[mover].defenders_threat * has(lines[DEFENDER].threats, move);
        best = scores[move] > most ? move : best;
        most = scores[move] > most ? scores[move] : most;
    }
    /* Every move lies on some line, so `most` is above 0. */
    for (float scale = UINT8_MAX / most; moves; moves = without_lsb(moves))
        scaled[lsb(moves)] = (uint8_t)(scores[lsb(moves)] * scale);
    return best;
}

void ttt_prover_evaluate(const Lines lines[2], int mover, Bitboard moves, const Defence *defence,
                         Evaluation *evaluation) {
    int weights[2][MAX_CELLS] = {{0}};
    Bitboard free_cells = 0;
    for (int side = ATTACKER; side <= DEFENDER; side++)
        for (int i = 0; i < lines[side].count; i++) {
            free_cells |= lines[side].gaps[i];
            for (Bitboard gap = lines[side].gaps[i]; gap;)
                weights[side][pop_lsb(&gap)] += lines[side].weights[i];
        }
    int best = score_moves(lines, weights, mover, moves, defence, evaluation->scores);

    float potential = as_fraction(lines[ATTACKER].potential);
    float blocked = mover == DEFENDER ? as_fraction(weights[ATTACKER][best]) : 0;
    float built = mover == DEFENDER ? as_fraction(weights[DEFENDER][best]) : 0;
    float open =
        defence->potential ? as_fraction(defence->potential) : 0.9f * (potential - blocked);
    float lead =
        BIAS + ATTACKERS_POTENTIAL * potential +
        DEFENDERS_POTENTIAL * as_fraction(lines[DEFENDER].potential) + OPEN_POTENTIAL * open +
        ATTACKERS_THREAT * (float)popcount(lines[ATTACKER].threats) +
        DEFENDERS_THREAT * (float)popcount(lines[DEFENDER].threats) +
        ATTACKERS_LINE * (float)lines[ATTACKER].count + FREE_CELL * (float)popcount(free_cells) +
        BLOCKED_WEIGHT * blocked + BUILT_WEIGHT * built;

    /* The odds grow about exponentially with the lead. */
    float base = lead < -3.75f ? 0.25f : 1 + lead / 5;
    base *= base;
    base *= base;
    evaluation->odds = base * base;
}
