/* A PML with few tags, as some have. Cases that run after these find it so too. */
#include "ompi/mca/common/newcoll/openmpi/compat.h"
#include "test/mpi/cases/cases.h"

/* A communicator then has tags for its first persistent requests, and for so many others at once.
 */
enum { MOST_TAG = 2047, BY_COUNT = 108, BY_NOTES = 128 };

static recipe_t persistent_recipe(int index)
{
    return table_recipe(PERSISTENT * OPERATIONS + index % OPERATIONS, TYPES_BYTES,
                        index % 7 ? 8 : 40 * KIB);
}

/* The oldest request outlives all others, and each rank starts a batch in an order of its own. */
CASE(few_tags, persistent_requests_go_round_the_tags)
{
    mca_pml.pml_max_tag = MOST_TAG;
    for (int inter = 0; inter < 2; inter++) {
        testbed_t testbed = fresh_testbed(inter);
        trial_t batch[FEW_PERSISTENT];

        batch[0] = prepare(&testbed, persistent_recipe(OP_ALLTOALL));
        for (int made = 0; made < BY_COUNT + 2 * BY_NOTES;) {
            for (int i = 1; i < FEW_PERSISTENT; i++)
                batch[i] = prepare(&testbed, persistent_recipe(made++));
            for (int i = 0; i < FEW_PERSISTENT; i++)
                start(&batch[(i + world.rank) % FEW_PERSISTENT]);
            finish(&batch[0]);
            for (int i = 1; i < FEW_PERSISTENT; i++)
                retire(&batch[i]);
        }
        trial_free(&batch[0]);
        MPI_Comm_free(&testbed.comm);
    }
}

/* Without shared memory, where they need tags. */
CASE(no_tags, too_many_persistent_requests_are_refused)
{
    static trial_t live[BY_COUNT + BY_NOTES];
    recipe_t recipe = {.operation = OP_ALLGATHER, .form = PERSISTENT, .bytes = 8};

    mca_pml.pml_max_tag = MOST_TAG;

    testbed_t testbed = fresh_testbed(false);
    trial_t refused = trial_create(&testbed, recipe);
    for (size_t i = 0; i < COUNT_OF(live); i++)
        live[i] = prepare(&testbed, recipe);
    return_errors(testbed.comm);
    EXPECT(attempt(&refused) == MPI_ERR_OTHER);
    trial_free(&refused);
    for (size_t i = 0; i < COUNT_OF(live); i++) {
        start(&live[i]);
        retire(&live[i]);
    }
    run(&testbed, recipe);
    MPI_Comm_free(&testbed.comm);
}
