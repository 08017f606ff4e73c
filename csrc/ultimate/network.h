/* Estimates a position with one hidden layer, which is updated as the position changes (an NNUE).
 *
 * Each filter is applied to the position in all eight of its turns and reflections, so equal
 * positions get equal scores, and there are an eighth as many weights to fit.
 */
#ifndef TTT_ULTIMATE_NETWORK_H
#define TTT_ULTIMATE_NETWORK_H

#include "ultimate/position.h"

/* The inputs of one small board, as the side to move sees it. */
enum {
    OWN_MARKS = 0, /* these four are sets of places, and are empty on a closed board */
    OTHER_MARKS = 9,
    OWN_THREATS = 18, /* the free places that would win the board */
    OTHER_THREATS = 27,
    PLACE_FEATURES = 36,
    OWN_BOARD = PLACE_FEATURES,
    OTHER_BOARD,
    DRAWN_BOARD,
    OWN_HAS_THREAT,
    OTHER_HAS_THREAT,
    OWN_IS_BLOCKED, /* the other side's marks leave it no line */
    OTHER_IS_BLOCKED,
    WINS_OWN_GAME, /* winning this open board would complete a line of boards */
    WINS_OTHER_GAME,
    IS_NEXT,
    IS_NEXT_WITH_OWN_THREAT,
    IS_NEXT_WITH_OTHER_THREAT,
    IS_A_CHOICE, /* the mover may play anywhere, and this board is open */
    IS_A_CHOICE_WITH_OWN_THREAT,
    BOARD_FEATURES
};

enum { FILTERS = 32, SYMMETRIES = 8, HIDDEN = FILTERS * SYMMETRIES };
enum { HIDDEN_UNIT = 255, OUTPUT_UNIT = 128 }; /* what stands for 1 */
enum { LOGIT_UNIT = HIDDEN_UNIT * HIDDEN_UNIT * OUTPUT_UNIT };
enum { PHASES = 6 }; /* a position's phase counts its closed boards, up to the last phase */

/* An output weight is the sum of one for where the next move goes, and one for the ending (a draw,
 * or most boards) and the phase. Each is at most 63 either way, so that nothing overflows. */
typedef struct {
    int16_t features[9][BOARD_FEATURES][FILTERS];
    int16_t bias[2][FILTERS];
    int16_t output_by_next[ANY_BOARD + 1][FILTERS];
    int16_t output_by_phase[2][PHASES][FILTERS];
} UltimateWeights;

extern const UltimateWeights ttt_ultimate_weights;

/* The sums of the hidden layer, for the inputs that were last seen. */
typedef struct {
    int16_t sums[HIDDEN];
    uint64_t features[9];
} Accumulator;

typedef struct {
    int16_t rows[9][BOARD_FEATURES][HIDDEN];
    int16_t output_by_next[ANY_BOARD + 1][HIDDEN];
    int16_t output_by_phase[2][PHASES][HIDDEN];
    Accumulator accumulators[2][2]; /* by ending and by side */
    bool avx2;
} UltimateNetwork;

void ttt_ultimate_network_init(UltimateNetwork *network, bool avx2);

/* Writes the mover's estimate after each move, as log odds in units of LOGIT_UNIT.
 * It means nothing for a move that ends the game. */
void ttt_ultimate_evaluate(UltimateNetwork *network, const Position *position, const uint8_t *moves,
                           int count, int32_t *estimates);

#endif
