#include "engine/network.h"

#include "mnk/minmax.h"

enum { PAIRS_IN_A_CELL = 6, MAX_EVALUATION = 4000 };

/* Weights are in fixed point. */
enum { FEATURE_UNIT = 512, WEIGHT_UNIT = 256, URGENCY_UNIT = 16 };

static void find_pairs(int *pairs, unsigned patterns) {
    Pattern sorted[DIRECTIONS];
    ttt_sort_patterns(sorted, patterns);
    for (int i = 1; i < DIRECTIONS; i++)
        for (int j = 0; j < i; j++)
            *pairs++ = (int)(sorted[i] * (sorted[i] + 1) / 2 + sorted[j]);
}

Urgency ttt_urgency_of(unsigned patterns) {
    Urgency urgency;
    int pairs[PAIRS_IN_A_CELL];

    find_pairs(pairs, patterns);
    for (int row = 0; row < 2; row++) {
        int sum = 0;
        for (int i = 0; i < PAIRS_IN_A_CELL; i++)
            sum += ttt_weights.urgency[row][pairs[i]];
        urgency.as[row] = (int8_t)clamp(sum / URGENCY_UNIT, -127, 127);
    }
    return urgency;
}

Features ttt_features_of(unsigned patterns) {
    Features features = {{0}};
    int pairs[PAIRS_IN_A_CELL];

    find_pairs(pairs, patterns);
    for (int i = 0; i < PAIRS_IN_A_CELL; i++)
        for (int j = 0; j < FEATURES; j++)
            features.of[j] = (int16_t)(features.of[j] + ttt_weights.pair_features[pairs[i]][j]);
    return features;
}

/* No sum can overflow, since tuning keeps each weight of the last two layers under 1,024. */
int ttt_network_evaluate(const Features *features[2], const Threat threats[2]) {
    int16_t inputs[2 * FEATURES];
    int score = 0;

    for (int side = 0; side < 2; side++)
        for (int i = 0; i < FEATURES; i++)
            inputs[side * FEATURES + i] =
                (int16_t)(features[side]->of[i] + ttt_weights.threat_features[threats[side]][i]);
    int sums[HIDDEN_UNITS];
    for (int unit = 0; unit < HIDDEN_UNITS; unit++) {
        int sum = 0;
        for (int i = 0; i < 2 * FEATURES; i++)
            sum += inputs[i] * ttt_weights.hidden[unit][i];
        sums[unit] = sum;
    }
    for (int unit = 0; unit < HIDDEN_UNITS; unit++) {
        int sum = sums[unit] / FEATURE_UNIT + ttt_weights.bias[unit];
        score += (int16_t)clamp(sum, 0, INT16_MAX) * ttt_weights.output[unit];
    }
    return clamp(score / WEIGHT_UNIT, -MAX_EVALUATION, MAX_EVALUATION);
}
