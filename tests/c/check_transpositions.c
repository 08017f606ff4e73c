/* Checks that the table answers for a position's mirror images, and never for another position. */
#include <stdio.h>

#include "prover/transpositions.h"
#include "rules_for.h"

enum { POSITIONS = 20000, MOVE = 9 };

/* Neighbours differ in one field only, and many share a bucket. Cell 1 rules out any symmetry. */
static Position position_number(int n) {
    return (Position){{(Bitboard)(n >> 1 & 63) << 16 | bit(1), (Bitboard)(n >> 7) << 32},
                      (uint8_t)(n & 1),
                      UNLIMITED};
}

static bool finds(TranspositionTable *table, Position position, int symmetry, Result *result) {
    ProofNumbers numbers;
    for (int side = ATTACKER; side <= DEFENDER; side++)
        position.usable[side] =
            ttt_geometry_image(table->geometry, symmetry, position.usable[side]);
    Orientation orientation = ttt_orientation_of(table->geometry, &position);
    return ttt_tt_probe(table, &position, orientation, result, &numbers);
}

static bool probes_correctly(size_t memory) {
    Geometry geometry;
    TranspositionTable table;
    ttt_geometry_init(&geometry, rules_for(8, 8, 5));
    if (!ttt_tt_init(&table, &geometry, memory, false))
        return false;

    bool right = true;
    for (int n = 0; right && n < POSITIONS; n++) {
        Position position = position_number(n);
        Result found;
        int symmetry = n / 2 % geometry.symmetry_count;
        right = !finds(&table, position, symmetry, &found);
        ttt_tt_store(&table, &position, ttt_orientation_of(&geometry, &position),
                     success(MOVE, (Bitboard)n), (uint32_t)n % 7 + 1);
        right = right && finds(&table, position, symmetry, &found) &&
                found.zone == ttt_geometry_image(&geometry, symmetry, (Bitboard)n) &&
                bit(found.move) == ttt_geometry_image(&geometry, symmetry, bit(MOVE));
    }
    ttt_tt_destroy(&table);
    return right;
}

int main(void) {
    bool right = probes_correctly(0) && probes_correctly(64 << 20);
    puts(right ? "the table keeps positions apart" : "the table mistook or lost a position");
    return !right;
}
