/* Checks that threads which share a solver for gravity reach the answers of one, and, under
 * ThreadSanitizer, that they never race. */
#include <pthread.h>

#include "gravity_games.h"

enum { THREADS = 4, POSITIONS = 40 };

typedef struct {
    ttt_connect4 *solver;
    int worker, slices;
} Job;

static void *work(void *argument) {
    Job *job = argument;
    while (job->slices-- && !ttt_connect4_run(job->solver, job->worker, 700) &&
           !ttt_connect4_must_grow(job->solver))
        ;
    return NULL;
}

static int find_move_together(ttt_connect4 *solver, const Game *game, bool attacking) {
    pthread_t threads[THREADS];
    Job jobs[THREADS];
    start_search(solver, game, attacking, NO_LIMIT);
    while (!ttt_connect4_run(solver, 0, 0)) {
        grow_table(solver, game);
        for (int i = 0; i < THREADS; i++) {
            jobs[i] = (Job){solver, i, i ? INT32_MAX : 2}; /* one gives up early */
            CHECK(!pthread_create(&threads[i], NULL, work, &jobs[i]), game);
        }
        for (int i = 0; i < THREADS; i++)
            pthread_join(threads[i], NULL);
    }
    return ttt_connect4_move(solver);
}

static void check(Game game, size_t memory) {
    ttt_connect4 *alone = solver_for(&game, AMPLE_MEMORY, 1),
                 *shared = solver_for(&game, memory, THREADS);
    for (int attacking = 0; attacking < 2; attacking++) {
        int move = find_move_together(shared, &game, attacking);
        CHECK((move >= 0) == (find_move(alone, &game, attacking, NO_LIMIT) >= 0), &game);
        Game next = game;
        if (move >= 0 && !drop(&next, move))
            CHECK(find_move(alone, &next, !attacking, NO_LIMIT) < 0, &game);
    }
    ttt_connect4_free(alone);
    ttt_connect4_free(shared);
}

int main(void) {
    static const int shapes[][3] = {{6, 7, 4}, {7, 8, 5}, {5, 5, 4}, {4, 6, 4}, {3, 16, 4}};
    for (int i = 0; i < POSITIONS; i++) {
        const int *shape = shapes[i % 5];
        Game game = random_game(shape[0], shape[1], shape[2], shape[2] == 4 ? 24 : 18);
        check(game, i % 2 ? AMPLE_MEMORY : MIN_MEMORY);
    }
    puts("threads agree with one under gravity");
    return 0;
}
