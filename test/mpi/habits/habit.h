/* A *habit* is a way of calling that MPI forbids, or does not promise to bear, and that programs
 * have all the same. A *case* is one random call with one habit. It is played twice, with the same
 * data: on a communicator of stock Open MPI's, and on one of newcoll's.
 */
#ifndef NEWCOLL_TEST_MPI_HABITS_HABIT_H
#define NEWCOLL_TEST_MPI_HABITS_HABIT_H

#include "test/mpi/support.h"

typedef struct {
    trial_t trial;  /* made, but neither initialised nor started */
    testbed_t all;  /* both groups of the trial's testbed as one, served by stock */
    MPI_Win window; /* on MPI_COMM_WORLD, with an integer of 64 bits for each of its ranks */
    rng_t rng;      /* the same on all ranks */
    tally_t *made;
} play_t;

typedef struct {
    const char *name;
    bool promised; /* newcoll must be right even where stock is not */
    /* Turns a recipe that keeps MPI's rules into a case. False if the operation has none. */
    bool (*adapt)(recipe_t *recipe, const testbed_t *testbed, rng_t *rng);
    /* If set: whether stock must take the nonblocking form, since another could hang. */
    bool (*hangs_stock)(const recipe_t *recipe);
    /* Collective over `all`. False if this rank saw an error or a wrong byte. */
    bool (*play)(play_t *play);
} habit_t;

extern const habit_t habit_ahead, habit_hasty, habit_mixed, habit_overlapping, habit_roomy;

static inline bool play_start(play_t *play)
{
    tally_add(play->made, &play->trial);
    return trial_start(&play->trial) == MPI_SUCCESS;
}

static inline bool play_wait(play_t *play)
{
    return MPI_Wait(&play->trial.request, MPI_STATUS_IGNORE) == MPI_SUCCESS;
}

/* Whether this rank is in the random half that comes late to the call. */
static inline bool play_is_late(const play_t *play)
{
    rng_t own = rng_for(play->rng, play->all.rank);

    return rng_one_in(&own, 2);
}

#endif
