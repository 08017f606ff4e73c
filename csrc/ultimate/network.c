#include "ultimate/network.h"

#include <string.h>

#include "bulk/avx2.h"
#include "ultimate/ultimate.h"

#ifdef _MSC_VER
#define ALWAYS_INLINE __forceinline
#else
#define ALWAYS_INLINE inline __attribute__((always_inline))
#endif

static int mirrored_place(int place, int symmetry) {
    int row = symmetry & 1 ? 2 - place / 3 : place / 3;
    int col = symmetry & 2 ? 2 - place % 3 : place % 3;

    return symmetry & 4 ? 3 * col + row : 3 * row + col;
}

void ttt_ultimate_network_init(UltimateNetwork *network, bool avx2) {
    const UltimateWeights *weights = &ttt_ultimate_weights;
    const size_t size = sizeof weights->bias[0];

    memset(network->accumulators, 0, sizeof network->accumulators);
    for (int symmetry = 0; symmetry < SYMMETRIES; symmetry++) {
        int unit = symmetry * FILTERS;

        for (int board = 0; board < 9; board++) {
            for (int feature = 0; feature < BOARD_FEATURES; feature++) {
                int place = feature % 9, image = feature;

                if (feature < PLACE_FEATURES)
                    image += mirrored_place(place, symmetry) - place;
                memcpy(network->rows[board][feature] + unit,
                       weights->features[mirrored_place(board, symmetry)][image], size);
            }
        }
        for (int ending = 0; ending < 2; ending++) {
            memcpy(network->output[ending] + unit, weights->output[ending], size);
            for (int side = 0; side < 2; side++)
                memcpy(network->accumulators[ending][side].sums + unit, weights->bias[ending],
                       size);
        }
    }
    network->avx2 = avx2;
}

static inline uint64_t flag(bool is_set, int feature) { return (uint64_t)is_set << feature; }

/* All of a small board's inputs but those that say where the next move goes. */
static inline uint64_t board_features(const Position *position, int board, int side) {
    unsigned own = position->marks[side][board], other = position->marks[!side][board];
    unsigned free = ALL_PLACES ^ (own | other);
    uint64_t own_threats = completions(own) & free, other_threats = completions(other) & free;

    if (!free)
        return bit(!other ? OWN_BOARD : !own ? OTHER_BOARD : DRAWN_BOARD);
    return own << OWN_MARKS | other << OTHER_MARKS | own_threats << OWN_THREATS |
           other_threats << OTHER_THREATS | flag(own_threats, OWN_HAS_THREAT) |
           flag(other_threats, OTHER_HAS_THREAT) | flag(!has_line(own | free), OWN_IS_BLOCKED) |
           flag(!has_line(other | free), OTHER_IS_BLOCKED) |
           flag(has(completions(position->won[side]), board), WINS_OWN_GAME) |
           flag(has(completions(position->won[!side]), board), WINS_OTHER_GAME);
}

/* The rest of the inputs of a board where the next move may go. */
static inline uint64_t turn_features(uint64_t features, bool is_choice) {
    bool own_threat = has(features, OWN_HAS_THREAT), other_threat = has(features, OTHER_HAS_THREAT);

    if (is_choice)
        return bit(IS_A_CHOICE) | flag(own_threat, IS_A_CHOICE_WITH_OWN_THREAT);
    return bit(IS_NEXT) | flag(own_threat, IS_NEXT_WITH_OWN_THREAT) |
           flag(other_threat, IS_NEXT_WITH_OTHER_THREAT);
}

void ttt_ultimate_features(const ttt_ultimate_board *from, uint64_t *features) {
    Position position = ttt_ultimate_position(from->cells, from->mover, from->extra, false);

    for (int board = 0; board < 9; board++) {
        features[board] = board_features(&position, board, position.side);
        if (has(playable_boards(&position), board))
            features[board] |= turn_features(features[board], position.next == ANY_BOARD);
    }
}

static ALWAYS_INLINE void update(int16_t *restrict sums, const UltimateNetwork *network, int board,
                                 uint64_t before, uint64_t after) {
    for (Bitboard added = after & ~before; added;) {
        const int16_t *restrict row = network->rows[board][pop_lsb(&added)];

        for (int unit = 0; unit < HIDDEN; unit++)
            sums[unit] = (int16_t)(sums[unit] + row[unit]);
    }
    for (Bitboard removed = before & ~after; removed;) {
        const int16_t *restrict row = network->rows[board][pop_lsb(&removed)];

        for (int unit = 0; unit < HIDDEN; unit++)
            sums[unit] = (int16_t)(sums[unit] - row[unit]);
    }
}

static ALWAYS_INLINE int32_t output(const int16_t *sums, const int16_t *weights) {
    int32_t total = 0;

    for (int unit = 0; unit < HIDDEN; unit++) {
        int16_t activation = sums[unit] > 0 ? sums[unit] : 0;

        total += activation * weights[unit];
    }
    return total;
}

/* The opponent moves next in each child, so all are scored from that side's accumulator. */
static ALWAYS_INLINE void evaluate(UltimateNetwork *network, const Position *position,
                                   const uint8_t *moves, int count, int32_t *estimates) {
    int side = !position->side;
    Accumulator *parent = &network->accumulators[position->most_boards][side];

    for (int board = 0; board < 9; board++) {
        uint64_t features = board_features(position, board, side);

        update(parent->sums, network, board, parent->features[board], features);
        parent->features[board] = features;
    }
    for (int i = 0; i < count; i++) {
        Accumulator child = *parent;
        Position after = *position;
        Bitboard changed;

        play_move(&after, moves[i]);
        changed = bit(moves[i] >> 4) | (completions(after.won[!side]) & ~(unsigned)after.closed &
                                        ~completions(position->won[!side]));
        while (changed) {
            int board = pop_lsb(&changed);

            child.features[board] = board_features(&after, board, side);
            update(child.sums, network, board, parent->features[board], child.features[board]);
        }
        for (Bitboard boards = playable_boards(&after); boards;) {
            int board = pop_lsb(&boards);

            update(child.sums, network, board, 0,
                   turn_features(child.features[board], after.next == ANY_BOARD));
        }
        estimates[i] = -output(child.sums, network->output[position->most_boards]);
    }
}

#ifdef TTT_X86_64
/* The same loops, which the compiler may now make twice as wide. */
TTT_AVX2 static void evaluate_avx2(UltimateNetwork *network, const Position *position,
                                   const uint8_t *moves, int count, int32_t *estimates) {
    evaluate(network, position, moves, count, estimates);
}
#endif

void ttt_ultimate_evaluate(UltimateNetwork *network, const Position *position, const uint8_t *moves,
                           int count, int32_t *estimates) {
#ifdef TTT_X86_64
    if (network->avx2) {
        evaluate_avx2(network, position, moves, count, estimates);
        return;
    }
#endif
    evaluate(network, position, moves, count, estimates);
}
