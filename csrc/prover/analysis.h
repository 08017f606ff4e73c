/* Static analysis of one position. It either solves the position or lists the moves worth
 * searching. */
#ifndef TTT_PROVER_ANALYSIS_H
#define TTT_PROVER_ANALYSIS_H

#include "prover/evaluate.h"
#include "prover/position.h"
#include "prover/transpositions.h"

typedef struct {
    Position position; /* simplified, with the same answer */
    Bitboard twins;    /* the pairs of twin cells that were removed to simplify it */
    Bitboard moves;    /* if none of these succeeds, no move does */
    Orientation orientation;
    ProofNumbers numbers; /* from the transposition table, or zeros */
    Pairing pairing;      /* the best that was found for the defender */
    Evaluation evaluation;
} Analysis;

/* Each thread has its own. */
typedef struct {
    const Geometry *geometry;
    TranspositionTable *table;
    uint64_t effort; /* spent so far, in about tenths of a microsecond */
} Analyzer;

/* Returns true if the position is solved, and then sets `result`. Its zone omits `analysis->twins`,
 * and as much of `avoid` as it can. Otherwise it fills in the whole analysis.
 *
 * In both cases the search for a pairing starts from `analysis->pairing`, and updates it.
 */
bool ttt_analyze(Analyzer *analyzer, Position position, Bitboard avoid, Analysis *analysis,
                 Result *result);

/* The zone of a position in which all of `analysis->moves` have failed. `zone` is the union of
 * their zones and `unrefuted` the intersection. */
Bitboard ttt_zone_of_failure(const Geometry *geometry, const Analysis *analysis, Bitboard zone,
                             Bitboard unrefuted, Bitboard avoid);

#endif
