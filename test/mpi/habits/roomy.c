/* Receivers name the room that they have, as for MPI_Recv, and senders send less. */
#include "test/mpi/habits/habit.h"

enum { SMALL_BROADCAST = 1024 }; /* bytes, with the room */

/* Stock passes the blocks of these on from rank to rank, with whatever their room holds. */
static bool is_relayed(operation_t operation)
{
    return operation == OP_BCAST || operation == OP_ALLGATHERV;
}

static bool adapt(recipe_t *recipe, const testbed_t *testbed, rng_t *rng)
{
    const operation_row_t *row = &operations[recipe->operation];

    recipe->in_place = false;
    recipe->spare = (size_t)1 << rng_between(rng, 0, 16);
    recipe->spare_if_empty = stock_bears_room_for_empty_blocks(recipe, testbed);
    if (is_relayed(recipe->operation))
        recipe->types = TYPES_BYTES;
    if (recipe->operation == OP_BCAST) {
        recipe->bytes %= SMALL_BROADCAST;
        recipe->spare = SMALL_BROADCAST - recipe->bytes;
        return true;
    }
    if (recipe->operation == OP_GATHER || recipe->operation == OP_SCATTER)
        return recipe->form != BLOCKING;
    return row->effect == EFFECT_MOVE &&
           (row->sizes != SIZES_EQUAL || row->partners == PARTNERS_NEIGHBOURS);
}

/* Each rank of a blocking broadcast picks a tree by its own count. */
static bool hangs_stock(const recipe_t *recipe)
{
    return recipe->operation == OP_BCAST;
}

static bool play_roomy(play_t *play)
{
    bool ended = trial_init(&play->trial) == MPI_SUCCESS && play_start(play) && play_wait(play);

    if (is_relayed(play->trial.recipe.operation))
        buffer_excuse_spare(&play->trial.receive);
    return ended && trial_is_right(&play->trial);
}

const habit_t habit_roomy = {
    .name = "roomy", .adapt = adapt, .hangs_stock = hangs_stock, .play = play_roomy};
