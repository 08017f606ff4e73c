#include "certifier/lemmas.h"

static void put(Writer *writer, char character) { writer->text[writer->length++] = character; }

static inline void put_number(Writer *writer, uint64_t number, unsigned base) {
    char digits[20];
    int count = 0;
    do
        digits[count++] = "0123456789abcdef"[number % base];
    while (number /= base);
    while (count)
        put(writer, digits[--count]);
}

static void put_cell(Writer *writer, int cell) { put_number(writer, (uint64_t)cell, 10); }

static void put_distance(Writer *writer, uint32_t earlier) {
    put_number(writer, writer->count + 1 - earlier, 10);
}

static void begin(Writer *writer, const char *rule, Bitboard own, Bitboard zone) {
    while (*rule)
        put(writer, *rule++);
    put(writer, ' ');
    put_number(writer, own, 16);
    put(writer, ' ');
    put_number(writer, zone, 16);
}

static Lemma end(Writer *writer, Bitboard own, Bitboard zone) {
    put(writer, '\n');
    writer->text[writer->length] = '\0';
    return (Lemma){own, zone, ++writer->count};
}

Lemma ttt_write_line(Writer *writer, Bitboard line) {
    begin(writer, "line", line, 0);
    return end(writer, line, 0);
}

Lemma ttt_write_pairs(Writer *writer, Bitboard own, Bitboard zone, const Pairing *pairing) {
    begin(writer, "pairs", own, zone);
    for (Bitboard cells = pairing->cells; cells;) {
        int cell = pop_lsb(&cells), partner = pairing->partners[cell];
        if (cell < partner) {
            put(writer, ' ');
            put_cell(writer, cell);
            put(writer, '-');
            put_cell(writer, partner);
        }
    }
    return end(writer, own, zone);
}

Lemma ttt_write_replies(Writer *writer, Bitboard own, Bitboard zone, const Reply *replies,
                        int count) {
    begin(writer, "replies", own, zone);
    for (const Reply *reply = replies; reply < replies + count; reply++) {
        put(writer, ' ');
        if (reply->move != NO_CELL) {
            put_cell(writer, reply->move);
            put(writer, ':');
        }
        put_distance(writer, reply->number);
    }
    return end(writer, own, zone);
}

Lemma ttt_write_mirror(Writer *writer, Bitboard own, Bitboard zone, int symmetry,
                       uint32_t earlier) {
    begin(writer, "mirror", own, zone);
    put(writer, ' ');
    put_number(writer, (uint64_t)symmetry, 10);
    put(writer, ' ');
    put_distance(writer, earlier);
    return end(writer, own, zone);
}
