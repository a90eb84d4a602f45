/* The ranks that only send make up to thousands of small calls before the others make their first.
 */
#include "test/mpi/habits/habit.h"

enum { SMALL_BLOCK = 256, MOST_CALLS_LOG2 = 12 };

static bool adapt(recipe_t *recipe, const testbed_t *testbed, rng_t *rng)
{
    (void)testbed, (void)rng;
    recipe->bytes %= SMALL_BLOCK;
    if (recipe->operation == OP_REDUCE) {
        /* Stock needs the root for a longer vector, or for an operation that does not commute. */
        recipe->types = TYPES_BYTES;
        recipe->bytes = 1;
    }
    return operation_has_root(recipe->operation);
}

/* For some sizes, these wait for a word from the root. */
static bool hangs_stock(const recipe_t *recipe)
{
    return recipe->operation == OP_GATHER || recipe->operation == OP_REDUCE;
}

static bool play_ahead(play_t *play)
{
    trial_t *trial = &play->trial;
    rng_t rng = play->rng;
    bool ahead = trial_is_root(trial) == side_is_root(trial_row(trial)->gives), right = true;
    int scale = 1 << rng_between(&rng, 0, MOST_CALLS_LOG2);

    trial_init(trial);
    if (!ahead)
        MPI_Barrier(play->all.comm);
    for (int calls = rng_between(&rng, scale / 2 + 1, scale); calls > 0; calls--) {
        bool ended = play_start(play) && play_wait(play);

        right = right && ended && trial_is_right(trial);
    }
    if (ahead)
        MPI_Barrier(play->all.comm);
    return right;
}

const habit_t habit_ahead = {
    .name = "ahead", .adapt = adapt, .hangs_stock = hangs_stock, .play = play_ahead};
