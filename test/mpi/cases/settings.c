/* The ranks of settings.tap, which reads what newcoll says about them. */
#include "test/mpi/cases/cases.h"

#include <stdlib.h>

/* Three broadcasts with the info key that TEST_INFO gives, and one on MPI_COMM_WORLD. */
CASE(settings, info_key)
{
    testbed_t testbed = testbed_with_info("coll_newcoll_algorithm", getenv("TEST_INFO"));

    for (form_t form = 0; form < FORM_COUNT; form++)
        run(&testbed, table_recipe((int)form * OPERATIONS, TYPES_BYTES, 1000));
    run(&world, table_recipe(OP_BCAST, TYPES_BYTES, 1000));
    MPI_Comm_free(&testbed.comm);
}

static void set_algorithm(const testbed_t *testbed, const char *value)
{
    MPI_Info info;

    MPI_Info_create(&info);
    MPI_Info_set(info, "coll_newcoll_algorithm", value);
    MPI_Comm_set_info(testbed->comm, info);
    MPI_Info_free(&info);
}

CASE(settings, info_set_before_and_between_calls)
{
    const char *const values[] = {"bcast use chain", "bcast use knomial", "auto"};
    testbed_t testbed = testbed_with_info("coll_newcoll_algorithm", "bcast use binomial");

    for (size_t i = 0; i < COUNT_OF(values); i++) {
        set_algorithm(&testbed, values[i]);
        run(&testbed, table_recipe(OP_BCAST, TYPES_BYTES, 1000));
    }
    MPI_Comm_free(&testbed.comm);
}

/* All ranks must get the error, and the communicator must still work. */
static void expect_refusal(trial_t trial, int class)
{
    const testbed_t testbed = trial.testbed;

    return_errors(testbed.comm);
    EXPECT(attempt(&trial) == class);
    trial_free(&trial);
    run(&testbed, table_recipe(OP_ALLTOALL, TYPES_BYTES, 100));
}

/* In these, for coll_newcoll_check on 3 ranks, the last rank is the odd one. */

CASE(disagreement, on_the_operation)
{
    recipe_t recipe = {.operation = world.rank == 2 ? OP_ALLGATHER : OP_BCAST, .bytes = 8};

    expect_refusal(trial_create(&world, recipe), MPI_ERR_ARG);
}

CASE(disagreement, on_the_root)
{
    recipe_t recipe = {.form = NONBLOCKING, .bytes = 8, .root = world.rank / 2};

    expect_refusal(trial_create(&world, recipe), MPI_ERR_ROOT);
}

CASE(disagreement, on_the_size)
{
    recipe_t recipe = {
        .operation = OP_ALLGATHER, .form = PERSISTENT, .bytes = world.rank == 2 ? 70000 : 100};

    expect_refusal(trial_create(&world, recipe), MPI_ERR_COUNT);
}

CASE(disagreement, on_the_size_of_one_pair)
{
    trial_t trial = trial_create(&world, (recipe_t){.operation = OP_ALLTOALLV, .bytes = 50});

    if (world.rank == 2)
        trial.receive.counts[1] = 20;
    expect_refusal(trial, MPI_ERR_COUNT);
}

CASE(disagreement, on_whether_to_wait_or_to_reduce)
{
    recipe_t recipe = {.operation = world.rank == 2 ? OP_BARRIER : OP_ALLREDUCE, .bytes = 8};

    expect_refusal(trial_create(&world, recipe), MPI_ERR_ARG);
}

CASE(disagreement, on_the_size_of_a_gathered_block)
{
    recipe_t recipe = {.operation = OP_GATHERV, .bytes = world.rank == 2 ? 31 : 30};

    expect_refusal(trial_create(&world, recipe), MPI_ERR_COUNT);
}

CASE(disagreement, on_the_size_of_a_scattered_block)
{
    recipe_t recipe = {.operation = OP_SCATTER, .bytes = world.rank == 2 ? 41 : 40};

    expect_refusal(trial_create(&world, recipe), MPI_ERR_COUNT);
}

CASE(disagreement, on_the_size_along_one_edge)
{
    testbed_t testbed = fresh_testbed(false);
    trial_t trial =
        trial_create(&testbed, (recipe_t){.operation = OP_NEIGHBOR_ALLTOALLV, .bytes = 60});

    if (world.rank == 2)
        trial.receive.counts[0] = 25;
    expect_refusal(trial, MPI_ERR_COUNT);
    MPI_Comm_free(&testbed.comm);
}

/* The other ranks sum two MPI_INT. */
static void expect_refused_reduction(int count, MPI_Datatype type, MPI_Op op, int expected)
{
    bool odd = world.rank == 2;
    int numbers[3] = {0}, class;

    return_errors(world.comm);
    MPI_Error_class(MPI_Allreduce(MPI_IN_PLACE, numbers, odd ? count : 2, odd ? type : MPI_INT,
                                  odd ? op : MPI_SUM, world.comm),
                    &class);
    EXPECT(class == expected);
    run(&world, table_recipe(OP_ALLREDUCE, TYPES_BYTES, 100));
}

CASE(disagreement, on_how_to_reduce)
{
    expect_refused_reduction(2, MPI_INT, MPI_MAX, MPI_ERR_OP);
    expect_refused_reduction(2, MPI_FLOAT, MPI_SUM, MPI_ERR_TYPE);
    expect_refused_reduction(3, MPI_INT, MPI_SUM, MPI_ERR_COUNT);
}

CASE(disagreement, on_the_size_between_two_groups)
{
    testbed_t testbed = fresh_testbed(true);
    recipe_t recipe = {.operation = OP_BCAST, .bytes = world.rank == 2 ? 9 : 8};

    expect_refusal(trial_create(&testbed, recipe), MPI_ERR_COUNT);
    MPI_Comm_free(&testbed.comm);
}

CASE(disagreement, on_the_info_key)
{
    testbed_t testbed =
        testbed_with_info("coll_newcoll_algorithm", world.rank == 2 ? "bcast use chain" : "auto");
    trial_t trial = trial_create(&testbed, (recipe_t){.operation = OP_BCAST, .bytes = 8});

    return_errors(testbed.comm);
    EXPECT(attempt(&trial) == MPI_ERR_ARG);
    trial_free(&trial);
    MPI_Comm_free(&testbed.comm);
}

/* For coll_newcoll_check. Rank 1 is the careless one. */
CASE(settings, a_send_buffer_changes_too_early)
{
    int own = 1, sum = 0;
    MPI_Request request;

    MPI_Iallreduce(&own, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &request);
    own += world.rank == 1;
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    EXPECT(sum == world.size);
}
