#include "prover/analysis.h"

#include "prover/lines.h"
#include "prover/threats.h"

enum { EFFORT_PER_ANALYSIS = 8 };

/* A position with its lines worked out. */
typedef struct {
    Position position;
    Bitboard free_cells;
    Lines lines[2];
    Bitboard dominators[MAX_CELLS]; /* for each dominated cell, the cells that dominate it */
    Bitboard dominated;             /* the cells that have a dominator */
} Scan;

/* Finds the lines, and drops the cells on none: taking one is no better than passing. */
static void find_lines(Scan *scan, const Geometry *geometry) {
    Position *position = &scan->position;
    Bitboard free_cells = free_cells_of(position);

    /* Only those of the defender's moves count that come before the attacker's last. */
    int moves[2] = {position->moves_left, position->moves_left - (position->mover == ATTACKER)};
    for (int side = ATTACKER; side <= DEFENDER; side++)
        ttt_lines_find(&scan->lines[side], geometry, position->usable[side], free_cells,
                       moves[side]);

    scan->free_cells = free_cells & (scan->lines[ATTACKER].span | scan->lines[DEFENDER].span);
    for (int side = ATTACKER; side <= DEFENDER; side++)
        position->usable[side] = scan->lines[side].span | scan->free_cells;
}

static void find_dominators(Scan *scan, const Geometry *geometry) {
    /* Lines in two directions share only one cell, so nothing dominates that cell. */
    Bitboard once = 0, twice = 0;
    for (int d = 0; d < geometry->direction_count; d++) {
        Bitboard span = scan->lines[ATTACKER].spans[d] | scan->lines[DEFENDER].spans[d];
        twice |= once & span;
        once |= span;
    }

    Bitboard on_one_direction = scan->free_cells & ~twice;
    for (Bitboard cells = on_one_direction; cells; cells = without_lsb(cells))
        scan->dominators[lsb(cells)] = ~only_lsb(cells);
    for (const Lines *lines = scan->lines; on_one_direction && lines < scan->lines + 2; lines++)
        for (int i = 0; i < lines->count; i++)
            for (Bitboard cells = lines->gaps[i] & on_one_direction; cells;)
                scan->dominators[pop_lsb(&cells)] &= lines->gaps[i];

    scan->dominated = 0;
    for (Bitboard cells = on_one_direction; cells; cells = without_lsb(cells))
        scan->dominated |= scan->dominators[lsb(cells)] ? only_lsb(cells) : 0;
}

static bool dominates(const Scan *scan, int cell, int of) {
    return has(scan->dominated, of) && has(scan->dominators[of], cell);
}

/* Pairs off twins, which are cells that lie on exactly the same lines. Returns the paired cells. */
static Bitboard find_twins(const Scan *scan) {
    Bitboard twins = 0;
    for (Bitboard cells = scan->dominated; cells;) {
        int cell = pop_lsb(&cells);
        for (Bitboard others = scan->dominators[cell] & cells; others;) {
            int other = pop_lsb(&others);
            if (dominates(scan, cell, other)) {
                twins |= bit(cell) | bit(other);
                cells &= ~bit(other);
                break;
            }
        }
    }
    return twins;
}

/* Widens a zone until each of the attacker's lines lacks `least` of its cells. */
static Bitboard widen(const Scan *scan, Bitboard zone, int least, Bitboard avoid) {
    const Lines *lines = &scan->lines[ATTACKER];
    for (int i = 0; i < lines->count; i++)
        while (least == 1 ? !(lines->gaps[i] & zone) : !more_than_one(lines->gaps[i] & zone)) {
            Bitboard outside = lines->gaps[i] & ~zone;
            zone |= only_lsb(outside & ~avoid ? outside & ~avoid : outside);
        }
    return zone;
}

/* Widens the zone of a threat, so that the marks which `loser` may have outside it cannot give
 * that side a win in one, with which it would ignore the threat. */
static Bitboard zone_of_threat(const Scan *scan, int loser, Bitboard zone, Bitboard avoid) {
    if (loser == DEFENDER)
        return zone | scan->lines[DEFENDER].threats;
    return widen(scan, zone, 2, avoid);
}

/* Decides the games that end within two plies, or that the attacker has no line left to win. */
static bool is_terminal(const Scan *scan, Bitboard avoid, Result *result) {
    int mover = scan->position.mover;
    Bitboard win = only_lsb(scan->lines[mover].wins), blocks = scan->lines[!mover].wins;

    /* A win's zone must not let the other side have completed a line already. */
    if (win && mover == ATTACKER)
        *result = success(lsb(win), win | blocks);
    else if (win)
        *result = success(lsb(win), widen(scan, win, 1, avoid));
    else if (!scan->lines[ATTACKER].count)
        *result = mover == ATTACKER ? failure(0) : success(NO_CELL, 0);
    else if (more_than_one(blocks))
        *result = failure(zone_of_threat(scan, mover, blocks, avoid));
    else
        return false;
    return true;
}

/* A fork wins: the other side has no win in one, and can block only one of the two threats. */
static bool has_fork(const Scan *scan, Bitboard avoid, Result *result) {
    int mover = scan->position.mover;
    Bitboard forks = scan->lines[mover].forks;
    if (!forks)
        return false;
    Bitboard cells = ttt_lines_fork_cells(&scan->lines[mover], lsb(forks));
    *result = success(lsb(forks), zone_of_threat(scan, !mover, cells, avoid));
    return true;
}

static bool has_defence(const Scan *scan, Bitboard avoid, Pairing *pairing, Defence *defence,
                        Result *result) {
    bool defender_is_next = scan->position.mover == DEFENDER;
    if (!ttt_find_defence(&scan->lines[ATTACKER], defender_is_next, avoid, pairing, defence))
        return false;
    *result = defender_is_next ? success(defence->move, defence->zone) : failure(defence->zone);
    return true;
}

/* One free cell dominates another if it lies on all of the other's lines, and is then at least as
 * good a move. Twins dominate each other, so only the lowest of them is kept. */
static Bitboard undominated_moves(const Scan *scan) {
    Bitboard moves = scan->free_cells & ~scan->dominated;
    for (Bitboard cells = scan->dominated; cells;) {
        int cell = pop_lsb(&cells);
        bool is_representative = true;
        for (Bitboard others = scan->dominators[cell]; others && is_representative;) {
            int other = pop_lsb(&others);
            is_representative = other > cell && dominates(scan, cell, other);
        }
        moves |= is_representative ? bit(cell) : 0;
    }
    return moves;
}

/* The defender's moves that do not lose to a fork: a threat, or a move that spoils them all. */
static Bitboard defences_to_forks(const Scan *scan) {
    const Lines *lines = &scan->lines[ATTACKER];
    Bitboard answers = scan->free_cells;
    for (Bitboard forks = lines->forks; forks;) {
        int fork = pop_lsb(&forks);
        Bitboard cells = ttt_lines_fork_cells(lines, fork);
        answers &= popcount(cells) == 3 ? cells : bit(fork);
    }
    return answers | scan->lines[DEFENDER].threats;
}

static ThreatWin threat_win_of(Analyzer *analyzer, const Scan *scan, int side) {
    ThreatWin win = ttt_find_threat_win(analyzer->geometry, &scan->position, scan->lines, side);
    analyzer->effort += (uint64_t)win.effort;
    return win;
}

static bool has_threat_win(Analyzer *analyzer, const Scan *scan, Result *result) {
    int mover = scan->position.mover;
    ThreatWin win = threat_win_of(analyzer, scan, mover);
    if (win.move == NO_CELL)
        return false;
    /* A defender's zone must hold against any number of marks, and not only against one. */
    *result = success(win.move, mover == ATTACKER ? win.zone : scan->free_cells);
    return true;
}

/* Null move: if the attacker would win by threats after a pass, the defender must play in the zone
 * of that win. */
static Bitboard defences_to_threat_win(Analyzer *analyzer, const Scan *scan) {
    ThreatWin win = threat_win_of(analyzer, scan, ATTACKER);
    return win.move == NO_CELL ? scan->free_cells : win.zone;
}

bool ttt_analyze(Analyzer *analyzer, Position position, Bitboard avoid, Analysis *analysis,
                 Result *result) {
    const Geometry *geometry = analyzer->geometry;
    Scan scan;
    Bitboard block;
    scan.position = position;
    analysis->twins = 0;
    analyzer->effort += EFFORT_PER_ANALYSIS;

    for (;;) {
        find_lines(&scan, geometry);
        if (is_terminal(&scan, avoid, result))
            return true;
        block = scan.lines[!position.mover].wins;
        if (!block && has_fork(&scan, avoid, result))
            return true;
        find_dominators(&scan, geometry);

        /* A side that succeeds without two twins and their lines also succeeds with them, by
         * answering one with the other. That may take more moves, so it needs a search without a
         * move limit. */
        Bitboard twins = block || is_limited(&position) ? 0 : find_twins(&scan);
        if (!twins)
            break;
        analysis->twins |= twins;
        scan.position.usable[ATTACKER] &= ~twins;
        scan.position.usable[DEFENDER] &= ~twins;
    }
    analysis->orientation = ttt_orientation_of(geometry, &scan.position);
    if (ttt_tt_probe(analyzer->table, &scan.position, analysis->orientation, result,
                     &analysis->numbers))
        return true;

    if (geometry->is_cube && has_threat_win(analyzer, &scan, result))
        return true;

    Defence defence = {0};
    bool is_defended = !block && has_defence(&scan, avoid, &analysis->pairing, &defence, result);
    analyzer->effort += (uint64_t)defence.effort;
    if (is_defended)
        return true;

    /* Any move but the block loses at once. */
    analysis->moves = block ? block : undominated_moves(&scan);
    if (!block && position.mover == DEFENDER)
        analysis->moves &= defences_to_forks(&scan);
    if (!block && position.mover == DEFENDER && geometry->is_cube)
        analysis->moves &= defences_to_threat_win(analyzer, &scan);
    if (!analysis->moves) {
        *result = failure(scan.free_cells);
        return true;
    }

    analysis->position = scan.position;
    ttt_prover_evaluate(scan.lines, position.mover, analysis->moves, &defence,
                        &analysis->evaluation);
    return false;
}

Bitboard ttt_zone_of_failure(const Geometry *geometry, const Analysis *analysis, Bitboard zone,
                             Bitboard unrefuted, Bitboard avoid) {
    Scan scan;
    scan.position = analysis->position;
    find_lines(&scan, geometry);

    int mover = scan.position.mover;
    Bitboard block = scan.lines[!mover].wins;
    if (block)
        return zone_of_threat(&scan, mover, zone | block, avoid);

    /* The defender's moves were refuted one mark at a time, which says nothing about two. */
    if (mover == DEFENDER)
        return free_cells_of(&analysis->position);

    /* A move that was skipped as dominated stays refuted only while its dominator is free. */
    if (unrefuted)
        find_dominators(&scan, geometry);
    while (unrefuted) {
        Bitboard better = scan.dominators[pop_lsb(&unrefuted)] & analysis->moves;
        zone |= better & zone ? 0 : only_lsb(better);
    }
    return zone;
}
