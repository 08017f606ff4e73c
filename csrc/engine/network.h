/* Evaluates a position with a small neural network, in the manner of NNUE. Each side has a vector
 * of features, which is a sum over the free cells and so can be updated incrementally. One hidden
 * layer combines the two vectors. */
#ifndef TTT_ENGINE_NETWORK_H
#define TTT_ENGINE_NETWORK_H

#include "engine/patterns.h"

enum { FEATURES = 16, HIDDEN_UNITS = 32 };

/* A partial sum may wrap around. A total that is out of range only spoils an evaluation. */
typedef struct {
    int16_t of[FEATURES];
} Features;

/* A free cell counts once for each of the six pairs among a side's four patterns there. */
typedef struct {
    int16_t pair_features[PATTERN_PAIRS][FEATURES];
    int16_t threat_features[THREATS][FEATURES]; /* for the side's strongest threat */
    int16_t hidden[HIDDEN_UNITS][2 * FEATURES]; /* the mover's features come first */
    int16_t bias[HIDDEN_UNITS], output[HIDDEN_UNITS];
    int16_t urgency[2][PATTERN_PAIRS]; /* by the mover's patterns and by the other's */
} Weights;

extern const Weights ttt_weights;

/* Urgency is the move-ordering score that a side's patterns give a cell. The first value applies
 * when that side is to move, and the second when the other is. */
typedef struct {
    int8_t as[2];
} Urgency;

Urgency ttt_urgency_of(unsigned patterns);
Features ttt_features_of(unsigned patterns);

/* The mover's chances, where 200 stands for odds of e to 1. Each array has the mover's first. */
int ttt_network_evaluate(const Features *features[2], const Threat threats[2]);

#endif
