/* Walks a proof from the root, and writes its lemmas from the leaves up.
 *
 * The prover only says which move to make, mostly from its transposition table. The certifier
 * computes the zones again, and answers every move of the opponent that lies within them. So a
 * certificate depends on none of the prover's other pruning, contains none of its failed attempts,
 * and does not need the entries that its table has lost.
 */
#include "certifier/certify.h"

#include <stdlib.h>

#include "certifier/index.h"
#include "prover/prover.h"

enum { PLAYER, OPPONENT };

enum { EFFORT_PER_STEP = 10, EFFORT_PER_SEARCH = 10000 };

/* The index is sized by the work that the proof took. */
enum { ENTRIES_PER_NODE = 2, SPARE_ENTRIES = 10000 };

/* More lemmas than one step writes. */
enum { LEMMAS_PER_STEP = 4 };

/* A position on the path from the root. The two sides' turns alternate along it. */
typedef struct {
    Bitboard marks[2];
    int mover;
    Bitboard avoid;  /* the opponent's moves, further up, that a small zone would answer */
    Pairing pairing; /* the best that was found for the player */
    bool is_new;     /* if so, nothing below is set yet */
    uint64_t key;    /* in the index */
    uint32_t lemmas_on_entry;

    /* On the player's turn: */
    int move;

    /* On the opponent's: */
    Evaluation evaluation;
    Bitboard own, zone; /* what the replies so far need */
    Bitboard unanswered;
    int reply_count;
    Reply replies[MAX_CELLS];
} Turn;

struct ttt_certifier {
    ttt_prover *prover;
    const Geometry *geometry;
    Analyzer *analyzer;
    bool is_win;
    ttt_certifier_status status;
    Answer answer; /* for the root */
    int line_count;
    Lemma lines[MAX_LINES]; /* every line of the board, with the number 0 until it is written */
    Index index;
    Writer writer;
    int depth;
    Turn path[2 * MAX_CELLS + 2];
};

static Bitboard free_cells_at(const ttt_certifier *certifier, const Turn *turn) {
    return certifier->geometry->cells & ~turn->marks[PLAYER] & ~turn->marks[OPPONENT];
}

/* What the prover calls a side. */
static int role_of(const ttt_certifier *certifier, int side) {
    return (side == PLAYER) == certifier->is_win ? ATTACKER : DEFENDER;
}

static Position position_at(const ttt_certifier *certifier, const Turn *turn) {
    Position position = {.mover = (uint8_t)role_of(certifier, turn->mover),
                         .moves_left = UNLIMITED};
    for (int side = PLAYER; side <= OPPONENT; side++)
        position.usable[role_of(certifier, side)] =
            certifier->geometry->cells & ~turn->marks[!side];
    return position;
}

/* The same for mirror images, and for positions that differ only off the attacker's lines. */
static uint64_t key_of(const Geometry *geometry, const Lines *attack, Bitboard free_cells,
                       int mover) {
    Bitboard spans[MAX_SYMMETRIES], gaps[MAX_SYMMETRIES];
    ttt_geometry_images(geometry, attack->span, spans);
    ttt_geometry_images(geometry, attack->span & free_cells, gaps);
    uint64_t least = UINT64_MAX;
    for (int i = 0; i < geometry->symmetry_count; i++) {
        uint64_t hash = (spans[i] ^ spans[i] >> 32) * 0x9E3779B97F4A7C15u;
        hash = ((hash ^ hash >> 32) + gaps[i]) * 0xD6E8FEB86659FD93u;
        least = hash < least ? hash : least;
    }
    least = (least ^ least >> 32) * 0xD6E8FEB86659FD93u + (uint64_t)mover;
    return least ^ least >> 32;
}

/* Goes on to the position after the mover's `move`, which for the player may be NO_CELL. */
static void descend(ttt_certifier *certifier, int move, Bitboard avoid) {
    const Turn *turn = &certifier->path[certifier->depth - 1];
    Turn *next = &certifier->path[certifier->depth++];
    next->marks[turn->mover] = turn->marks[turn->mover] | cell_or_none(move);
    next->marks[!turn->mover] = turn->marks[!turn->mover];
    next->mover = !turn->mover;
    next->avoid = avoid;
    next->pairing = turn->pairing;
    next->is_new = true;
}

static void add_reply(Turn *turn, Answer answer) {
    Bitboard move = cell_or_none(answer.move), needs = answer.lemma.zone | move;
    turn->own |= (answer.lemma.own | needs) & turn->marks[PLAYER];
    turn->zone |= needs & ~turn->marks[PLAYER];
    turn->unanswered &= needs;
    turn->replies[turn->reply_count++] = (Reply){answer.lemma.number, (int8_t)answer.move};
}

/* Leaves the last position, and passes its answer up to the opponent's turn before it. */
static void backpropagate(ttt_certifier *certifier, Answer answer, bool should_index) {
    for (;;) {
        const Turn *turn = &certifier->path[--certifier->depth];
        if (should_index)
            ttt_index_store(&certifier->index, turn->key, answer,
                            certifier->writer.count - turn->lemmas_on_entry);
        if (!certifier->depth) {
            certifier->answer = answer;
            certifier->status = TTT_CERTIFIED;
            return;
        }
        Turn *before = &certifier->path[certifier->depth - 1];
        if (before->mover == OPPONENT) {
            add_reply(before, answer);
            return;
        }
        answer.move = before->move;
        should_index = true;
    }
}

/* The move must complete a line of the player's. */
static Answer winning_answer(ttt_certifier *certifier, const Turn *turn, int move) {
    Lemma *line = certifier->lines;
    while (line->own & ~(turn->marks[PLAYER] | bit(move)))
        line++;
    if (!line->number)
        *line = ttt_write_line(&certifier->writer, line->own);
    return (Answer){*line, move};
}

static bool holds_by_pairs(ttt_certifier *certifier, Turn *turn, const Lines *attack,
                           Defence *defence) {
    bool is_defended = !attack->count || ttt_find_defence(attack, turn->mover == PLAYER,
                                                          turn->avoid, &turn->pairing, defence);
    certifier->analyzer->effort += (uint64_t)defence->effort;
    if (!is_defended)
        return false;
    if (!attack->count) {
        turn->pairing.cells = 0;
        defence->move = NO_CELL;
    }
    if (certifier->depth > 1 && turn->mover == PLAYER)
        turn[-1].pairing = turn->pairing; /* what held against one move may against the next */

    Bitboard move = cell_or_none(defence->move);
    Lemma lemma = ttt_write_pairs(&certifier->writer, turn->marks[PLAYER] | move,
                                  defence->zone & ~move, &turn->pairing);
    backpropagate(certifier, (Answer){lemma, defence->move}, true);
    return true;
}

static void play(ttt_certifier *certifier, Turn *turn, int move) {
    turn->move = move;
    descend(certifier, move, turn->avoid);
}

static void play_provers_move(ttt_certifier *certifier, Turn *turn) {
    int move = ttt_prover_move(certifier->prover);
    if (move == NO_CELL)
        certifier->status = TTT_CONTRADICTED;
    else
        play(certifier, turn, move);
}

/* Static analysis solves most positions and, unlike a new search, starts from the turn's
 * pairing. */
static void choose_move(ttt_certifier *certifier, Turn *turn) {
    Analysis analysis;
    Result result;
    analysis.pairing = turn->pairing;
    if (ttt_analyze(certifier->analyzer, position_at(certifier, turn), 0, &analysis, &result) &&
        result.mover_succeeds) {
        turn->pairing = analysis.pairing;
        play(certifier, turn, result.move);
        return;
    }
    ttt_prover_start(certifier->prover, turn->marks[PLAYER], turn->marks[OPPONENT],
                     certifier->is_win, UNLIMITED);
    if (ttt_prover_run(certifier->prover, 0, EFFORT_PER_SEARCH) == TTT_PROVED)
        play_provers_move(certifier, turn);
    else
        certifier->status = TTT_AWAITING_PROVER;
}

/* Answers with a win all the moves that leave the player one, and ranks the rest. */
static void begin_replies(ttt_certifier *certifier, Turn *turn, const Lines lines[2],
                          const Defence *defence) {
    turn->own = turn->zone = 0;
    turn->reply_count = 0;
    turn->unanswered = free_cells_at(certifier, turn);
    for (Bitboard wins = lines[role_of(certifier, PLAYER)].wins; wins && turn->unanswered;)
        add_reply(turn, winning_answer(certifier, turn, pop_lsb(&wins)));

    Bitboard useful = turn->unanswered & (lines[ATTACKER].span | lines[DEFENDER].span);
    turn->evaluation = (Evaluation){0};
    if (more_than_one(useful))
        ttt_prover_evaluate(lines, role_of(certifier, OPPONENT), useful, defence,
                            &turn->evaluation);
}

/* Proves a new position at once if it can, and otherwise begins to search its moves. */
static void enter(ttt_certifier *certifier, Turn *turn) {
    const Geometry *geometry = certifier->geometry;
    Position position = position_at(certifier, turn);
    Bitboard free_cells = free_cells_of(&position);
    Lines lines[2];
    for (int role = ATTACKER; role <= DEFENDER; role++)
        ttt_lines_find(&lines[role], geometry, position.usable[role], free_cells, UNLIMITED);
    Bitboard wins = lines[role_of(certifier, PLAYER)].wins;
    Bitboard losses = lines[role_of(certifier, OPPONENT)].wins;
    bool player_to_move = turn->mover == PLAYER;
    turn->is_new = false;
    turn->lemmas_on_entry = certifier->writer.count;

    if (player_to_move && wins) {
        backpropagate(certifier, winning_answer(certifier, turn, lsb(wins)), false);
        return;
    }
    if (player_to_move ? more_than_one(losses) : losses != 0) {
        certifier->status = TTT_CONTRADICTED;
        return;
    }

    Answer answer;
    turn->key = key_of(geometry, &lines[ATTACKER], free_cells, turn->mover);
    if (ttt_index_probe(&certifier->index, turn->key, turn->marks[PLAYER], turn->marks[OPPONENT],
                        player_to_move, &certifier->writer, &answer)) {
        backpropagate(certifier, answer, false);
        return;
    }
    if (losses) {
        play(certifier, turn, lsb(losses));
        return;
    }
    Defence defence = {0};
    if (!certifier->is_win && holds_by_pairs(certifier, turn, &lines[ATTACKER], &defence))
        return;
    if (player_to_move)
        choose_move(certifier, turn);
    else
        begin_replies(certifier, turn, lines, &defence);
}

/* Adds to what the replies need, until the opponent could not complete any line in one move. */
static void rule_out_wins(const ttt_certifier *certifier, Turn *turn) {
    for (int i = 0; i < certifier->line_count; i++) {
        Bitboard line = certifier->lines[i].own;
        while (!(line & turn->own) && !more_than_one(line & turn->zone)) {
            Bitboard spare = line & free_cells_at(certifier, turn) & ~turn->zone;
            if (line & turn->marks[PLAYER])
                turn->own |= only_lsb(line & turn->marks[PLAYER]);
            else
                turn->zone |= only_lsb(spare & ~turn->avoid ? spare & ~turn->avoid : spare);
        }
    }
}

static int strongest_unanswered(const Turn *turn) {
    int best = 0;
    for (Bitboard moves = turn->unanswered; moves;) {
        int move = pop_lsb(&moves), rank = turn->evaluation.scores[move] * MAX_CELLS + move;
        best = rank > best ? rank : best;
    }
    return best % MAX_CELLS;
}

static void step(ttt_certifier *certifier) {
    Turn *turn = &certifier->path[certifier->depth - 1];
    certifier->analyzer->effort += EFFORT_PER_STEP;
    if (turn->is_new) {
        enter(certifier, turn);
    } else if (turn->mover == PLAYER) { /* the caller has finished the prover's search */
        play_provers_move(certifier, turn);
    } else if (turn->unanswered) {
        bool has_choice = more_than_one(turn->unanswered);
        descend(certifier, strongest_unanswered(turn), has_choice ? turn->unanswered : turn->avoid);
    } else {
        rule_out_wins(certifier, turn);
        Lemma lemma = ttt_write_replies(&certifier->writer, turn->own, turn->zone, turn->replies,
                                        turn->reply_count);
        backpropagate(certifier, (Answer){lemma, NO_CELL}, true);
    }
}

ttt_certifier *ttt_certifier_new(ttt_prover *prover, bool is_win, size_t memory) {
    ttt_certifier *certifier = malloc(sizeof *certifier);
    if (!certifier)
        return NULL;
    const Geometry *geometry = certifier->geometry = &prover->geometry;
    memory = memory > sizeof *certifier ? memory - sizeof *certifier : 0;
    uint64_t entries = SPARE_ENTRIES + ENTRIES_PER_NODE * ttt_prover_nodes(prover);
    if (!ttt_index_init(&certifier->index, geometry, entries, memory)) {
        free(certifier);
        return NULL;
    }
    certifier->prover = prover;
    certifier->analyzer = &prover->workers[0].analyzer;
    certifier->is_win = is_win;
    certifier->writer.count = 0;
    certifier->line_count = 0;
    for (int d = 0; d < geometry->direction_count; d++)
        for (Bitboard starts = geometry->directions[d].starts; starts;)
            certifier->lines[certifier->line_count++] =
                (Lemma){.own = geometry->directions[d].pattern << pop_lsb(&starts)};
    return certifier;
}

void ttt_certifier_free(ttt_certifier *certifier) {
    ttt_index_destroy(&certifier->index);
    free(certifier);
}

void ttt_certifier_start(ttt_certifier *certifier, uint64_t mine, uint64_t theirs,
                         bool player_to_move) {
    certifier->path[0] = (Turn){
        .marks = {mine, theirs}, .mover = player_to_move ? PLAYER : OPPONENT, .is_new = true};
    certifier->depth = 1;
    certifier->status = TTT_CERTIFYING;
}

ttt_certifier_status ttt_certifier_run(ttt_certifier *certifier, int effort) {
    Writer *writer = &certifier->writer;
    uint64_t effort_limit = certifier->analyzer->effort + (uint64_t)effort;
    writer->text[writer->length = 0] = '\0';
    if (certifier->status == TTT_AWAITING_PROVER)
        certifier->status = TTT_CERTIFYING;
    while (certifier->status == TTT_CERTIFYING && certifier->analyzer->effort < effort_limit &&
           writer->length < TEXT_SIZE - LEMMAS_PER_STEP * MAX_LEMMA_LENGTH)
        step(certifier);
    return certifier->status;
}

const char *ttt_certifier_text(const ttt_certifier *certifier) { return certifier->writer.text; }

uint32_t ttt_certifier_count(const ttt_certifier *certifier) { return certifier->writer.count; }

uint32_t ttt_certifier_lemma(const ttt_certifier *certifier) {
    return certifier->answer.lemma.number;
}

int ttt_certifier_move(const ttt_certifier *certifier) { return certifier->answer.move; }
