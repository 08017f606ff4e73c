/* Walks the proofs of random positions to their end, mainly for the sanitizers to watch. Whether
 * the lemmas hold is for the checker to say, in the Python tests. */
#include "certifier/certify.h"
#include "certifier/index.h"
#include "games.h"

enum { POSITIONS = 300 };

static void walk(ttt_prover *prover, Game game, bool is_win, bool player_to_move, size_t memory) {
    ttt_certifier *certifier = ttt_certifier_new(prover, is_win, memory);
    require(certifier, "there is memory for a certifier", game);
    ttt_certifier_start(certifier, game.mine, game.theirs, player_to_move);

    uint32_t lines = 0;
    ttt_certifier_status status;
    do {
        status = ttt_certifier_run(certifier, random_below(2) ? 7 : INT32_MAX);
        require(status != TTT_CONTRADICTED, "the prover keeps to its result", game);
        for (const char *text = ttt_certifier_text(certifier); *text; text++)
            lines += *text == '\n';
        while (status == TTT_AWAITING_PROVER && ttt_prover_run(prover, 0, 1000) == TTT_PROVING)
            continue;
    } while (status != TTT_CERTIFIED);
    require(lines && lines == ttt_certifier_count(certifier), "each lemma is a line", game);
    ttt_certifier_free(certifier);
}

static void check(Game game, size_t memory) {
    ttt_prover *prover = prover_for(game, memory, 1);
    for (int is_win = 0; is_win < 2; is_win++)
        if (find_move(prover, 1, game, is_win, NO_LIMIT) >= 0)
            walk(prover, game, is_win, true, memory);
        else
            walk(prover, after_a_pass(game), !is_win, false, memory);
    ttt_prover_free(prover);
}

/* Two positions may share a key, though too seldom for the walks to show it. */
static void check_shared_key(void) {
    static Writer writer;
    const Game game = {3, 3, 3, 0, 0};
    Geometry geometry;
    Index index;
    ttt_geometry_init(&geometry, rules_for(3, 3, 3));
    require(ttt_index_init(&index, &geometry, 0, 0), "there is memory for an index", game);

    Answer answer = {.lemma = {.own = bit(4), .number = 1}, .move = 4};
    ttt_index_store(&index, 1, answer, 1);
    for (int player_to_move = 0; player_to_move < 2; player_to_move++)
        require(ttt_index_probe(&index, 1, 0, 0, player_to_move, &writer, &answer) ==
                    player_to_move,
                "a lemma that needs a move serves only the side to move", game);
    ttt_index_destroy(&index);
}

int main(void) {
    check_shared_key();
    check((Game){7, 7, 5, 0, 0}, 0);
    for (int i = 0; i < POSITIONS; i++)
        check(random_game(1 + random_below(24)), i % 2 ? AMPLE_MEMORY : 0);
    puts("every proof is walked to its end");
    return 0;
}
