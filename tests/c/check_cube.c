/* Checks the prover's geometry of a cube, and its threat-sequence search on positions that are too
 * open for minimax. check_prover.c compares whole proofs with minimax. */
#include "games.h"
#include "prover/threats.h"

enum { POSITIONS = 600 };

static void check_geometry(int n, int published_lines, int published_symmetries) {
    const Game game = {n * n, n, n, 0, 0};
    static Bitboard images[MAX_CELLS][MAX_SYMMETRIES];
    Geometry geometry;
    ttt_geometry_init(&geometry, cube_rules(n));

    int line_count = 0;
    for (int d = 0; d < geometry.direction_count; d++)
        line_count += popcount(geometry.directions[d].starts);
    require(line_count == published_lines, "the lines count as published", game);
    require(geometry.symmetry_count == published_symmetries, "so do the symmetries", game);

    for (int cell = 0; cell < n * n * n; cell++)
        ttt_geometry_images(&geometry, bit(cell), images[cell]);
    for (int symmetry = 0; symmetry < geometry.symmetry_count; symmetry++) {
        for (int cell = 0; cell < n * n * n; cell++) {
            uint64_t lines[13];
            for (int i = cube_lines_through(n, cell, lines); i--;)
                require(ttt_geometry_has_line(&geometry,
                                              ttt_geometry_image(&geometry, symmetry, lines[i])),
                        "a symmetry takes lines to lines", game);
            require(ttt_geometry_preimage(&geometry, symmetry, images[cell][symmetry]) == bit(cell),
                    "a preimage undoes an image", game);
        }
        for (int earlier = 0; earlier < symmetry; earlier++) {
            bool differs = false;
            for (int cell = 0; cell < n * n * n; cell++)
                differs |= images[cell][symmetry] != images[cell][earlier];
            require(differs, "the symmetries are distinct", game);
        }
    }
}

static uint64_t winning_cells(Game game) {
    uint64_t wins = 0;
    int cells[64];
    for (int i = list_free_cells(game, cells); i--;)
        wins |= wins_at(game, cells[i]) ? bit(cells[i]) : 0;
    return wins;
}

/* Whether the mover wins by threats on `allowed` cells, trying every order of them. */
static bool wins_by_threats(Game game, uint64_t allowed) {
    uint64_t losses = winning_cells(after_a_pass(game));
    if (can_win_at_once(game) || more_than_one(losses))
        return can_win_at_once(game);
    for (uint64_t moves = (losses ? losses : ~(game.mine | game.theirs)) & allowed; moves;) {
        Game next = after(game, pop_lsb(&moves));
        uint64_t wins = winning_cells(after_a_pass(next));
        if (more_than_one(wins) || (wins && wins_by_threats(after(next, lsb(wins)), allowed)))
            return true;
    }
    return false;
}

/* Returns whether a win was found. */
static bool check_threat_win(const Geometry *geometry, Game game) {
    Position position = {{~game.theirs, ~game.mine}, ATTACKER, UNLIMITED};
    Lines lines[2];
    for (int side = ATTACKER; side <= DEFENDER; side++)
        ttt_lines_find(&lines[side], geometry, position.usable[side], free_cells_of(&position),
                       NO_LIMIT);
    if (lines[ATTACKER].wins || more_than_one(lines[DEFENDER].wins))
        return false;
    ThreatWin win = ttt_find_threat_win(geometry, &position, lines, ATTACKER);
    if (win.move == NO_CELL)
        return false;

    require(has(win.zone & lines[ATTACKER].threats, win.move), "the move is a threat in the zone",
            game);
    require(wins_by_threats(game, win.zone), "the threats win", game);
    for (uint64_t cells = free_cells_of(&position) & ~win.zone; cells;) {
        Game spoiled = game;
        require(give(&spoiled, false, pop_lsb(&cells)) && wins_by_threats(spoiled, win.zone),
                "the win outlasts any one cell outside its zone", game);
    }
    return true;
}

static Game random_opening(int marks) {
    Game game = {16, 4, 4, 0, 0};
    while (popcount(game.mine | game.theirs) < marks) {
        int cell = random_below(64);
        if (!has(game.mine | game.theirs, cell) && !wins_at(game, cell))
            game = after(game, cell);
    }
    return game;
}

int main(void) {
    in_cube = true;
    check_geometry(3, 49, 48);
    check_geometry(4, 76, 192);

    Geometry geometry;
    ttt_geometry_init(&geometry, cube_rules(4));
    int wins = 0;
    for (int i = 0; i < POSITIONS; i++)
        wins += check_threat_win(&geometry, random_opening(8 + random_below(16)));
    printf("%d wins by threats hold, with their zones\n", wins);
    return wins < POSITIONS / 10;
}
