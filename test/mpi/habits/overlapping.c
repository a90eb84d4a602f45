/* One array serves as both buffers. A rank's single block lies among its blocks for everyone: where
 * MPI_IN_PLACE would have it, at the start, or anywhere. A reduction names one vector twice.
 */
#include "test/mpi/habits/habit.h"

#include <string.h>

static bool adapt(recipe_t *recipe, const testbed_t *testbed, rng_t *rng)
{
    const operation_row_t *row = &operations[recipe->operation];

    (void)rng;
    recipe->types = TYPES_BYTES;
    recipe->in_place = recipe->aliased = row->effect == EFFECT_REDUCE;
    if (testbed->inter)
        return false;
    if (recipe->operation == OP_ALLREDUCE)
        recipe->bytes = 1; /* the bindings refuse more than one element */
    if (row->effect == EFFECT_REDUCE)
        return row->gives == SIDE_ALL_ONE && row->gets == SIDE_ALL_ONE;
    return row->partners == PARTNERS_ALL && side_is_each(row->gives) != side_is_each(row->gets);
}

/* Where among `all` the single block is to lie. Blocks of bytes have no gaps between them. */
static size_t draw_offset(const play_t *play, const buffer_t *all, size_t bytes)
{
    rng_t rng = play->rng;

    switch (rng_below(&rng, 3)) {
    case 0:
        return (size_t)all->displacements[play->trial.testbed.rank];
    case 1:
        return 0;
    default:
        return rng_below(&rng, buffer_data_bytes(all) - bytes + 1);
    }
}

static bool play_gather(play_t *play)
{
    trial_t *trial = &play->trial;
    size_t bytes = buffer_data_bytes(&trial->send);
    char *inside = (char *)trial->receive.argument + draw_offset(play, &trial->receive, bytes);

    trial->send.argument = memcpy(inside, trial->send.argument, bytes);
    trial_init(trial);
    return play_start(play) && play_wait(play);
}

/* Afterwards moves the block to where the oracle looks for it, and mends the hole. */
static bool play_scatter(play_t *play)
{
    trial_t *trial = &play->trial;
    size_t bytes = buffer_data_bytes(&trial->receive);
    size_t offset = draw_offset(play, &trial->send, bytes);
    char *apart = trial->receive.argument, *inside = (char *)trial->send.argument + offset;

    trial->receive.argument = inside;
    trial_init(trial);

    bool ended = play_start(play) && play_wait(play);

    memcpy(apart, inside, bytes);
    memcpy(inside, trial->send.expected + trial->send.origin + offset, bytes);
    return ended;
}

static bool play_overlapping(play_t *play)
{
    trial_t *trial = &play->trial;
    bool ended;

    if (!trial->send.blocks || !trial->receive.blocks)
        ended = trial_init(trial) == MPI_SUCCESS && play_start(play) && play_wait(play);
    else if (side_is_each(trial_row(trial)->gives))
        ended = play_scatter(play);
    else
        ended = play_gather(play);
    return ended && trial_is_right(trial);
}

const habit_t habit_overlapping = {.name = "overlapping", .adapt = adapt, .play = play_overlapping};
