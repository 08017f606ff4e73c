/* Lemmas, and how each rule writes one as a line of text. */
#ifndef TTT_LEMMAS_H
#define TTT_LEMMAS_H

#include <stddef.h>

#include "prover/pairing.h"

/* The player succeeds, with the opponent to move, if it has `own` and the opponent has none of
 * `zone`. */
typedef struct {
    Bitboard own, zone;
    uint32_t number; /* from 1 */
} Lemma;

/* A move of the player, or NO_CELL if any will do, and the lemma that applies after it. */
typedef struct {
    uint32_t number;
    int8_t move;
} Reply;

enum { TEXT_SIZE = 1 << 15, MAX_LEMMA_LENGTH = 1 << 10 };

typedef struct {
    uint32_t count; /* of all lemmas so far */
    size_t length;
    char text[TEXT_SIZE];
} Writer;

static inline Bitboard cell_or_none(int move) { return move == NO_CELL ? 0 : bit(move); }

/* Each needs room for MAX_LEMMA_LENGTH more characters. */
Lemma ttt_write_line(Writer *writer, Bitboard line);
Lemma ttt_write_pairs(Writer *writer, Bitboard own, Bitboard zone, const Pairing *pairing);
Lemma ttt_write_replies(Writer *writer, Bitboard own, Bitboard zone, const Reply *replies,
                        int count);
Lemma ttt_write_mirror(Writer *writer, Bitboard own, Bitboard zone, int symmetry, uint32_t earlier);

#endif
