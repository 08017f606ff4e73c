/* Checks the prover's results, moves and zones against a minimax that prunes nothing.
 *
 * Usage: check_prover [POSITIONS [FREE_CELLS [SEED]]]. Exits with 0 if all agree.
 */
#include "games.h"

enum { MAX_FREE_CELLS = 17, WIN_AT_ONCE = 100, VARIATIONS = 40, WORKERS = 3 };

/* Minimax over every arrangement of one position's free cells. A score is 0 for a draw, or
 * WIN_AT_ONCE less the plies after the first, negated if the mover loses. */
typedef struct {
    Game start;
    int cells[64], count;
    unsigned char *known; /* score + 128, or 0 */
} Minimax;

static Minimax minimax_for(Game game) {
    Minimax minimax = {.start = game};
    minimax.count = list_free_cells(game, minimax.cells);
    size_t size = 2;
    for (int i = 0; i < minimax.count; i++)
        size *= 3;
    minimax.known = calloc(size, 1);
    require(minimax.known, "there is memory for minimax", game);
    return minimax;
}

static size_t index_of(const Minimax *minimax, Game game) {
    const Game start = minimax->start;
    size_t index =
        (game.mine & start.theirs & ~start.mine) || (game.theirs & start.mine & ~start.theirs);
    for (int i = 0; i < minimax->count; i++)
        index = 3 * index + has(game.mine, minimax->cells[i]) +
                2u * has(game.theirs, minimax->cells[i]);
    return index;
}

static int score_of(Minimax *minimax, Game game);

static int score_of_move(Minimax *minimax, Game game, int cell) {
    if (wins_at(game, cell))
        return WIN_AT_ONCE;
    int reply = score_of(minimax, after(game, cell));
    return -reply + (reply > 0) - (reply < 0);
}

static int score_of(Minimax *minimax, Game game) {
    unsigned char *known = &minimax->known[index_of(minimax, game)];
    if (!*known) {
        int best = -WIN_AT_ONCE;
        for (int i = 0; i < minimax->count; i++)
            if (!has(game.mine | game.theirs, minimax->cells[i])) {
                int score = score_of_move(minimax, game, minimax->cells[i]);
                best = score > best ? score : best;
            }
        *known = (unsigned char)(128 + (best == -WIN_AT_ONCE ? 0 : best));
    }
    return *known - 128;
}

static bool attacker_wins(Minimax *minimax, Game game, bool attacking) {
    return attacking ? score_of(minimax, game) > 0 : score_of(minimax, game) < 0;
}

/* A zone that is too small seldom shows in a result, so its own guarantee is checked. */
static void check_zone(Minimax *minimax, Game game, bool attacking, uint64_t zone) {
    bool is_won = attacker_wins(minimax, game, attacking);
    Game conceded = game;
    int cells[64];
    for (int i = list_free_cells(game, cells); i--;) {
        Game spoiled = game;
        if (has(zone, cells[i]))
            continue;
        if (is_won)
            require(give(&spoiled, !attacking, cells[i]) &&
                        attacker_wins(minimax, spoiled, attacking),
                    "a win outlasts any one cell outside its zone", game);
        else
            require(give(&conceded, attacking, cells[i]), "no line lies outside the zone", game);
    }
    require(is_won || !attacker_wins(minimax, conceded, attacking), "a defence needs only its zone",
            game);
}

static void check_answer(Minimax *minimax, ttt_prover *prover, Game game, bool attacking,
                         int moves) {
    /* The least score that wins within so many moves, or that does not lose within them. */
    int plies = moves == NO_LIMIT ? 64 : 2 * moves, best = score_of(minimax, game);
    int enough = attacking ? WIN_AT_ONCE - plies + 2 : -WIN_AT_ONCE + plies;
    int move = find_move(prover, WORKERS, game, attacking, moves);

    require((move >= 0) == (best >= enough), "the result is right", game);
    if (moves == NO_LIMIT)
        check_zone(minimax, game, attacking, ttt_prover_zone(prover));
    if (move < 0)
        return;
    require(!has(game.mine | game.theirs, move), "the move is legal", game);
    require(score_of_move(minimax, game, move) >= enough, "the move keeps the result", game);
    require(best < WIN_AT_ONCE || wins_at(game, move), "a win in one is taken", game);
}

/* Adds a few marks of either side, and perhaps changes the turn. Some cell stays free. */
static Game variation_of(Game game) {
    int cells[64];
    for (int marks = random_below(5), count;
         marks-- && (count = list_free_cells(game, cells)) > 1;) {
        Game changed = game;
        if (give(&changed, random_below(2), cells[random_below(count)]))
            game = changed;
    }
    return random_below(2) ? game : after_a_pass(game);
}

/* One prover runs many related searches, so its table is put to the test too. */
static void check_position(Game start, size_t memory) {
    Minimax minimax = minimax_for(start);
    ttt_prover *prover = prover_for(start, memory, WORKERS);
    check_answer(&minimax, prover, start, true, NO_LIMIT);
    check_answer(&minimax, prover, start, false, NO_LIMIT);
    for (int i = 0; i < VARIATIONS; i++) {
        Game game = variation_of(start);
        check_answer(&minimax, prover, game, random_below(2), 1 + random_below(5));
        check_answer(&minimax, prover, game, true, NO_LIMIT);
        check_answer(&minimax, prover, game, false, NO_LIMIT);
    }
    ttt_prover_free(prover);
    free(minimax.known);
}

/* With no memory to speak of, the tree is always collapsing and the table always forgetting. */
static void check_published_values(size_t memory) {
    static const Game games[] = {{3, 4, 3, 0, 0}, {4, 4, 3, 0, 0}, {5, 6, 4, 0, 0},
                                 {6, 6, 4, 0, 0}, {3, 3, 3, 0, 0}, {4, 6, 4, 0, 0},
                                 {5, 5, 4, 0, 0}, {6, 7, 5, 0, 0}};
    for (int i = 0; i < 8; i++) {
        ttt_prover *prover = prover_for(games[i], memory, 1);
        bool x_wins = find_move(prover, 1, games[i], true, NO_LIMIT) >= 0;
        require(x_wins == (i < 4), "X wins the first four, and only those", games[i]);
        require(find_move(prover, 1, games[i], false, NO_LIMIT) >= 0, "O cannot win", games[i]);
        ttt_prover_free(prover);
    }
}

int main(int argc, char **argv) {
    int count = argc > 1 ? atoi(argv[1]) : 300, free_cells = argc > 2 ? atoi(argv[2]) : 9;
    if (count < 1 || free_cells < 1 || free_cells > MAX_FREE_CELLS) {
        fprintf(stderr, "usage: %s [POSITIONS [FREE_CELLS, 1 to 17 [SEED]]]\n", argv[0]);
        return 2;
    }
    srand(argc > 3 ? (unsigned)atoi(argv[3]) : 1u);

    check_published_values(AMPLE_MEMORY);
    check_published_values(0);
    /* Random positions seldom have a zone that needs a pair of twins, or a mirror image. */
    check_position((Game){4, 5, 4, 0x28C01, 0x90126}, AMPLE_MEMORY);
    check_position((Game){3, 4, 3, 0x20, 0x101}, AMPLE_MEMORY);
    for (int i = 0; i < count; i++)
        check_position(random_game(free_cells), i % 4 ? AMPLE_MEMORY : 0);
    in_cube = true;
    for (int i = 0; i < count; i++)
        check_position(random_game(free_cells), i % 4 ? AMPLE_MEMORY : 0);
    printf("%d random positions and their variations agree with minimax\n", 2 * count);
    return 0;
}
