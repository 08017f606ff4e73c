#include "ultimate/network.h"

#include <string.h>

#include "bulk/avx2.h"
#include "ultimate/ultimate.h"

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
        for (int next = 0; next <= ANY_BOARD; next++) {
            int image = next == ANY_BOARD ? next : mirrored_place(next, symmetry);

            memcpy(network->output_by_next[next] + unit, weights->output_by_next[image], size);
        }
        for (int ending = 0; ending < 2; ending++) {
            for (int phase = 0; phase < PHASES; phase++)
                memcpy(network->output_by_phase[ending][phase] + unit,
                       weights->output_by_phase[ending][phase], size);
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

/* The rows of weights whose inputs have been switched on, and off. */
typedef struct {
    const int16_t *added[9 * BOARD_FEATURES], *removed[9 * BOARD_FEATURES];
    int additions, removals;
} Changes;

static inline void note_changes(Changes *changes, const UltimateNetwork *network, int board,
                                uint64_t before, uint64_t after) {
    for (Bitboard added = after & ~before; added;)
        changes->added[changes->additions++] = network->rows[board][pop_lsb(&added)];
    for (Bitboard removed = before & ~after; removed;)
        changes->removed[changes->removals++] = network->rows[board][pop_lsb(&removed)];
}

static void apply(const Changes *changes, int16_t *restrict sums) {
    for (int i = 0; i < changes->additions; i++)
        for (int unit = 0; unit < HIDDEN; unit++)
            sums[unit] = (int16_t)(sums[unit] + changes->added[i][unit]);
    for (int i = 0; i < changes->removals; i++)
        for (int unit = 0; unit < HIDDEN; unit++)
            sums[unit] = (int16_t)(sums[unit] - changes->removed[i][unit]);
}

/* Scores the sums as they would be after the changes. The activation is a clipped ReLU, squared. */
static int32_t output(const Changes *changes, const int16_t *before, const int16_t *by_next,
                      const int16_t *by_phase) {
    int16_t sums[HIDDEN];
    int32_t total = 0;

    memcpy(sums, before, sizeof sums);
    apply(changes, sums);
    for (int unit = 0; unit < HIDDEN; unit++) {
        int16_t positive = sums[unit] > 0 ? sums[unit] : 0;
        int16_t clipped = positive < HIDDEN_UNIT ? positive : HIDDEN_UNIT;

        total += clipped * (int16_t)(clipped * (by_next[unit] + by_phase[unit]));
    }
    return total;
}

#ifdef TTT_X86_64
/* The same two routines, for a block of sums at a time, which stays in the registers. */
enum { LANES = 16, VECTORS = 8, BLOCK = LANES * VECTORS };

TTT_AVX2 static inline void load_block(const Changes *changes, const int16_t *sums, int start,
                                       __m256i *block) {
    for (int v = 0; v < VECTORS; v++)
        block[v] = LOAD(sums + start + LANES * v);
    for (int i = 0; i < changes->additions; i++)
        for (int v = 0; v < VECTORS; v++)
            block[v] = _mm256_add_epi16(block[v], LOAD(changes->added[i] + start + LANES * v));
    for (int i = 0; i < changes->removals; i++)
        for (int v = 0; v < VECTORS; v++)
            block[v] = _mm256_sub_epi16(block[v], LOAD(changes->removed[i] + start + LANES * v));
}

TTT_AVX2 static void apply_avx2(const Changes *changes, int16_t *sums) {
    for (int start = 0; start < HIDDEN; start += BLOCK) {
        __m256i block[VECTORS];

        load_block(changes, sums, start, block);
        for (int v = 0; v < VECTORS; v++)
            STORE(sums + start + LANES * v, block[v]);
    }
}

TTT_AVX2 static int32_t output_avx2(const Changes *changes, const int16_t *before,
                                    const int16_t *by_next, const int16_t *by_phase) {
    const __m256i zero = _mm256_setzero_si256(), one = _mm256_set1_epi16(HIDDEN_UNIT);
    __m256i totals = zero;

    for (int start = 0; start < HIDDEN; start += BLOCK) {
        __m256i block[VECTORS];

        load_block(changes, before, start, block);
        for (int v = 0; v < VECTORS; v++) {
            int unit = start + LANES * v;
            __m256i clipped = _mm256_min_epi16(_mm256_max_epi16(block[v], zero), one);
            __m256i weights = _mm256_add_epi16(LOAD(by_next + unit), LOAD(by_phase + unit));

            totals = _mm256_add_epi32(
                totals, _mm256_madd_epi16(clipped, _mm256_mullo_epi16(clipped, weights)));
        }
    }
    totals = _mm256_add_epi32(totals, _mm256_permute2x128_si256(totals, totals, 1));
    totals = _mm256_add_epi32(totals, _mm256_srli_si256(totals, 8));
    totals = _mm256_add_epi32(totals, _mm256_srli_si256(totals, 4));
    return _mm_cvtsi128_si32(_mm256_castsi256_si128(totals));
}
#else
#define apply_avx2 apply
#define output_avx2 output
#endif

static inline int32_t estimate(const UltimateNetwork *network, const Position *position,
                               const Changes *changes, const int16_t *sums) {
    unsigned closed = count_places(position->closed), phase = closed < PHASES ? closed : PHASES - 1;

    return (network->avx2 ? output_avx2 : output)(
        changes, sums, network->output_by_next[position->next],
        network->output_by_phase[position->most_boards][phase]);
}

/* The opponent moves next in each child, so all are scored from that side's accumulator. */
void ttt_ultimate_evaluate(UltimateNetwork *network, const Position *position,
                           const uint8_t *moves, int count, int32_t *estimates) {
    int side = !position->side;
    Accumulator *parent = &network->accumulators[position->most_boards][side];
    Changes changes;

    changes.additions = changes.removals = 0;
    for (int board = 0; board < 9; board++) {
        uint64_t features = board_features(position, board, side);

        note_changes(&changes, network, board, parent->features[board], features);
        parent->features[board] = features;
    }
    (network->avx2 ? apply_avx2 : apply)(&changes, parent->sums);
    for (int i = 0; i < count; i++) {
        Position after = *position;
        uint64_t features[9];
        Bitboard changed;

        changes.additions = changes.removals = 0;
        play_move(&after, moves[i]);
        memcpy(features, parent->features, sizeof features);
        changed = bit(moves[i] >> 4) | (completions(after.won[!side]) & ~(unsigned)after.closed &
                                        ~completions(position->won[!side]));
        while (changed) {
            int board = pop_lsb(&changed);

            features[board] = board_features(&after, board, side);
            note_changes(&changes, network, board, parent->features[board], features[board]);
        }
        for (Bitboard boards = playable_boards(&after); boards;) {
            int board = pop_lsb(&boards);

            note_changes(&changes, network, board, 0,
                         turn_features(features[board], after.next == ANY_BOARD));
        }
        estimates[i] = -estimate(network, &after, &changes, parent->sums);
    }
}
