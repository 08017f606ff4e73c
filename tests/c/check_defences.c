/* Checks the prover's defences on positions that are too open for minimax.
 *
 * Usage: check_defences [POSITIONS [SEED]]. Exits with 0 if all hold.
 */
#include "games.h"
#include "prover/pairing.h"

enum { GAMES_PER_DEFENCE = 8 };

/* The lines that the attacker may still complete, each as the cells that it lacks. */
typedef struct {
    uint64_t gaps[MAX_LINES];
    int count;
} Gaps;

static Gaps gaps_of(Game game) {
    static const int steps[4][2] = {{0, 1}, {1, 0}, {1, 1}, {1, -1}};
    Gaps gaps = {.count = 0};
    for (int start = 0; start < game.rows * game.cols; start++)
        for (int d = 0; d < 4; d++) {
            int row = start / game.cols, col = start % game.cols, length = 0;
            uint64_t line = 0;
            for (; length < game.k && row < game.rows && col >= 0 && col < game.cols; length++) {
                line |= bit(row * game.cols + col);
                row += steps[d][0];
                col += steps[d][1];
            }
            if (length == game.k && !(line & game.theirs))
                gaps.gaps[gaps.count++] = line & ~game.mine;
        }
    return gaps;
}

/* The attacker's lines that no pair stops, once it has every paired cell, and without those that
 * lack all that another does. Returns their potential, and adds each cell's share to `weights`. */
static double weigh_the_rest(Game game, const Pairing *pairing, double weights[64]) {
    Gaps gaps = gaps_of(game), rest = {.count = 0};
    for (int i = 0; i < gaps.count; i++) {
        bool is_stopped = false;
        for (uint64_t cells = gaps.gaps[i] & pairing->cells; cells;)
            is_stopped |= has(gaps.gaps[i], pairing->partners[pop_lsb(&cells)]);
        if (!is_stopped)
            rest.gaps[rest.count++] = gaps.gaps[i] & ~pairing->cells;
    }

    double potential = 0;
    for (int i = 0; i < rest.count; i++) {
        double weight = 1.0 / (double)bit(popcount(rest.gaps[i]));
        for (int j = 0; j < rest.count; j++)
            if (!(rest.gaps[j] & ~rest.gaps[i]) && (rest.gaps[j] != rest.gaps[i] || j < i))
                weight = 0;
        potential += weight;
        for (uint64_t cells = rest.gaps[i]; cells;)
            weights[pop_lsb(&cells)] += weight;
    }
    return potential;
}

static int heaviest_cell(Game game, const Pairing *pairing) {
    double weights[64] = {0};
    int cells[64], count = list_free_cells(game, cells), best = NO_CELL;
    weigh_the_rest(game, pairing, weights);
    while (count--)
        if (!has(pairing->cells, cells[count]) &&
            (best == NO_CELL || weights[cells[count]] > weights[best]))
            best = cells[count];
    return best;
}

/* The attacker, who is to move, plays now at random and now greedily. */
static void play_out(Game game, const Pairing *pairing) {
    static const Pairing none;
    int cells[64];
    for (int count; (count = list_free_cells(game, cells)) > 0;) {
        int attack = random_below(2) ? cells[random_below(count)] : heaviest_cell(game, &none);
        require(give(&game, true, attack), "the pairing holds the attacker off", game);
        int reply =
            has(pairing->cells, attack) ? pairing->partners[attack] : heaviest_cell(game, pairing);
        if (reply != NO_CELL)
            require(!has(game.mine, reply), "a paired cell's partner is free", game);
        if (reply != NO_CELL)
            game.theirs |= bit(reply);
    }
}

/* The attacker has the cells `mine`. Returns whether a pairing was claimed. */
static bool check_pairing(Game game, bool defender_is_next, Pairing *pairing) {
    Geometry geometry;
    Lines lines;
    Defence defence = {0};
    ttt_geometry_init(&geometry, rules_for(game.rows, game.cols, game.k));
    uint64_t room = geometry.cells & ~game.theirs, free_cells = room & ~game.mine;
    ttt_lines_find(&lines, &geometry, room, free_cells, NO_LIMIT);
    uint64_t avoid = free_cells & (uint64_t)rand() * 0x9E3779B97F4A7C15u;
    if (!lines.count || lines.wins ||
        !ttt_find_defence(&lines, defender_is_next, avoid, pairing, &defence))
        return false;

    require(!(defence.zone & ~free_cells), "the zone is free", game);
    require(!(pairing->cells & ~defence.zone), "the pairs lie in the zone", game);
    for (uint64_t cells = pairing->cells; cells;) {
        int cell = pop_lsb(&cells), partner = pairing->partners[cell];
        require(has(pairing->cells, partner) && pairing->partners[partner] == cell &&
                    (partner == cell) == (cell == defence.move),
                "the pairs do not overlap", game);
    }
    if (defence.move != NO_CELL) {
        require(defender_is_next, "the defender moves only in turn", game);
        game.theirs |= bit(defence.move);
    }
    for (uint64_t cells = free_cells & ~defence.zone; cells;)
        require(give(&game, true, pop_lsb(&cells)), "no line lies outside the zone", game);

    /* This is the proof, by Erdos and Selfridge's theorem. The games only put it to a test. */
    double weights[64] = {0}, potential = weigh_the_rest(game, pairing, weights);
    for (int cell = 0; cell < 64; cell++)
        require(potential + weights[cell] < 1, "no move brings the potential to 1", game);
    for (int i = 0; i < GAMES_PER_DEFENCE; i++)
        play_out(game, pairing);
    return true;
}

static bool attacker_wins(Game game, bool attacking, uint64_t *zone) {
    int cells[64];
    if (!list_free_cells(game, cells))
        return false;
    ttt_prover *prover = prover_for(game, AMPLE_MEMORY, 1);
    bool mover_succeeds = find_move(prover, 1, game, attacking, NO_LIMIT) >= 0;
    *zone = ttt_prover_zone(prover);
    ttt_prover_free(prover);
    return mover_succeeds == attacking;
}

/* A zone's guarantee is about other positions, which a fresh search then decides. */
static void check_zone(Game game, bool attacking) {
    uint64_t zone = 0, ignored;
    bool is_won = attacker_wins(game, attacking, &zone);
    Game conceded = game;
    int cells[64];
    for (int i = list_free_cells(game, cells); i--;) {
        Game spoiled = game;
        if (has(zone, cells[i]))
            continue;
        if (is_won)
            require(give(&spoiled, !attacking, cells[i]) &&
                        attacker_wins(spoiled, attacking, &ignored),
                    "a win outlasts any one cell outside its zone", game);
        else
            require(give(&conceded, attacking, cells[i]), "no line lies outside the zone", game);
    }
    require(is_won || !attacker_wins(conceded, attacking, &ignored),
            "a defence needs only its zone", game);
}

int main(int argc, char **argv) {
    int count = argc > 1 ? atoi(argv[1]) : 600, pairings = 0;
    srand(argc > 2 ? (unsigned)atoi(argv[2]) : 1u);

    Pairing pairing = {0}; /* each search starts from the last one's, however ill it fits */
    Game game = {0};
    for (int i = 0; i < count; i++) {
        pairings += check_pairing(game = random_game(10 + random_below(45)), i % 2, &pairing);
        for (int j = 0; j < 4; j++)
            check_zone(random_game(12 + random_below(14)), j % 2);
    }
    require(pairings > count / 5, "enough pairings were found to test", game);
    printf("%d pairings and %d zones hold\n", pairings, 4 * count);
    return 0;
}
