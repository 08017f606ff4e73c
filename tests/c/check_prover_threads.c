/* Checks that threads which share a prover reach the results of one, and, under
 * ThreadSanitizer, that they never race. */
#include <pthread.h>

#include "games.h"

enum { THREADS = 4, POSITIONS = 150 };

typedef struct {
    ttt_prover *prover;
    int worker, slices;
} Job;

static void *work(void *argument) {
    Job *job = argument;
    while (job->slices-- && ttt_prover_run(job->prover, job->worker, 200) == TTT_PROVING)
        ttt_prover_nodes(job->prover);
    return NULL;
}

static int find_move_together(ttt_prover *prover, Game game, bool attacking) {
    pthread_t threads[THREADS];
    Job jobs[THREADS];
    ttt_prover_start(prover, game.mine, game.theirs, attacking, NO_LIMIT);
    for (int i = 0; i < THREADS; i++) {
        jobs[i] = (Job){prover, i, i ? INT32_MAX : 3}; /* one gives up early */
        require(!pthread_create(&threads[i], NULL, work, &jobs[i]), "a thread starts", game);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    require(ttt_prover_run(prover, 0, 0) == TTT_PROVED, "the proof ends", game);
    return ttt_prover_move(prover);
}

static void check(Game game, size_t memory) {
    ttt_prover *alone = prover_for(game, AMPLE_MEMORY, 1),
               *shared = prover_for(game, memory, THREADS);
    for (int attacking = 0; attacking < 2; attacking++) {
        int move = find_move_together(shared, game, attacking), cells[64];
        require((move >= 0) == (find_move(alone, 1, game, attacking, NO_LIMIT) >= 0),
                "the results agree", game);
        if (move >= 0 && !wins_at(game, move) && list_free_cells(game, cells) > 1)
            require(find_move(alone, 1, after(game, move), !attacking, NO_LIMIT) < 0,
                    "the move keeps the result", game);
    }
    ttt_prover_free(alone);
    ttt_prover_free(shared);
}

int main(void) {
    static const Game empty[] = {
        {5, 5, 4, 0, 0}, {6, 5, 4, 0, 0}, {4, 6, 4, 0, 0}, {7, 7, 5, 0, 0}};
    for (int i = 0; i < 8; i++)
        check(empty[i / 2], i % 2 ? AMPLE_MEMORY : 64 << 10);
    for (int i = 0; i < POSITIONS; i++)
        check(random_game(20 + random_below(8)), i % 2 ? AMPLE_MEMORY : 0);
    in_cube = true;
    for (int i = 0; i < POSITIONS; i++)
        check(random_game(20 + random_below(8)), i % 2 ? AMPLE_MEMORY : 0);
    puts("threads agree with one");
    return 0;
}
