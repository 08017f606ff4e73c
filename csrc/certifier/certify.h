/* Turns what a prover knows into the lemmas of a certificate (see docs/certificates.md). */
#ifndef TTT_CERTIFY_H
#define TTT_CERTIFY_H

/* cffi reads this header. */

#include "prover/prove.h"

typedef struct ttt_certifier ttt_certifier;

typedef enum {
    TTT_CERTIFYING,
    TTT_CERTIFIED,
    TTT_AWAITING_PROVER, /* the caller must finish the prover's search */
    TTT_CONTRADICTED     /* the prover contradicted its own result */
} ttt_certifier_status;

/* The lemmas say that a player wins or, if not `is_win`, does not lose. The certifier runs searches
 * on `prover`, which must outlive it, and takes about `memory` bytes at most. NULL if memory ran
 * out. */
ttt_certifier *ttt_certifier_new(struct ttt_prover *prover, bool is_win, size_t memory);
void ttt_certifier_free(ttt_certifier *certifier);

/* Starts a certificate for the player who has the cells `mine`. Bit i is cell i. The game must not
 * be over. */
void ttt_certifier_start(ttt_certifier *certifier, uint64_t mine, uint64_t theirs,
                         bool player_to_move);

/* Continues for about `effort` tenths of a microsecond, as the prover's first worker. */
ttt_certifier_status ttt_certifier_run(ttt_certifier *certifier, int effort);

/* The lemmas that the last run wrote, and how many have been written in all. */
const char *ttt_certifier_text(const ttt_certifier *certifier);
uint32_t ttt_certifier_count(const ttt_certifier *certifier);

/* Once certified: the lemma, counted from 1, that applies after the player's move. The move is -1
 * if none is needed. */
uint32_t ttt_certifier_lemma(const ttt_certifier *certifier);
int ttt_certifier_move(const ttt_certifier *certifier);

#endif
