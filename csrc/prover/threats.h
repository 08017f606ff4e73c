/* Threat-sequence search, which the prover runs at each node of a cube. It looks for a win in which
 * every move threatens to complete a line, so that every reply is forced. */
#ifndef TTT_PROVER_THREATS_H
#define TTT_PROVER_THREATS_H

#include "prover/lines.h"
#include "prover/position.h"

typedef struct {
    int move;      /* the first of the win, or NO_CELL if none was found */
    Bitboard zone; /* the win survives one more opposing mark on any cell outside this */
    int effort;    /* in about tenths of a microsecond */
} ThreatWin;

/* Looks for such a win for `side`, as if it were to move, within the position's limit on
 * moves. It gives up after a fixed amount of work, so a failure proves nothing. `lines` holds both
 * sides' lines. `side` must have no win in one, and the other side one at most. */
ThreatWin ttt_find_threat_win(const Geometry *geometry, const Position *position,
                              const Lines lines[2], int side);

#endif
