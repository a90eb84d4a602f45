/* Once a nonblocking call or a start has returned, the program overwrites its arrays of counts, and
 * its input if that is small. Late ranks start only after that, so the call cannot have ended.
 */
#include "test/mpi/habits/habit.h"
#include "tools/oracle/reduction.h"

enum { INPUT_TAKEN_EARLY = 1024 }; /* bytes */

static bool adapt(recipe_t *recipe, const testbed_t *testbed, rng_t *rng)
{
    size_t blocks = side_is_each(operations[recipe->operation].gives)
                        ? (size_t)max_int(testbed->size, testbed->partners)
                        : 1;
    size_t most = INPUT_TAKEN_EARLY / blocks;

    if (recipe->form == BLOCKING)
        recipe->form = NONBLOCKING;
    if (!rng_one_in(rng, 4))
        recipe->bytes = rng_one_in(rng, 4) ? most : recipe->bytes % most;
    recipe->in_place = false;
    return recipe->operation != OP_BARRIER;
}

static void overwrite_arguments(play_t *play)
{
    trial_t *trial = &play->trial;
    bool broadcasts = trial->recipe.operation == OP_BCAST && trial_is_root(trial);
    buffer_t *input = broadcasts ? &trial->receive : &trial->send;

    buffer_spoil_counts(&trial->send);
    buffer_spoil_counts(&trial->receive);
    for (int rank = 0; trial->reduction && rank < trial->testbed.size; rank++)
        trial->reduction->shares[rank] = -1;
    if (buffer_data_bytes(input) <= INPUT_TAKEN_EARLY)
        buffer_reset(input, play->rng);
}

static bool play_hasty(play_t *play)
{
    bool late = play_is_late(play);

    trial_init(&play->trial);
    if (late)
        MPI_Barrier(play->all.comm);

    bool started = play_start(play);

    overwrite_arguments(play);
    if (!late)
        MPI_Barrier(play->all.comm);
    return started && play_wait(play) && trial_is_right(&play->trial);
}

const habit_t habit_hasty = {.name = "hasty", .promised = true, .adapt = adapt, .play = play_hasty};
