/* Arguments that are legal, rare, and easy to get wrong. */
#include "test/mpi/cases/cases.h"

CASE(arguments, the_whole_table_is_served)
{
    for (int inter = 0; inter < 2; inter++) {
        testbed_t testbed = fresh_testbed(inter);

        for (size_t bytes = 10; bytes <= 100000; bytes *= 100)
            for (int i = 0; i < TABLE; i++)
                run(&testbed, table_recipe(i, TYPES_BYTES, bytes));
        MPI_Comm_free(&testbed.comm);
    }
}

CASE(arguments, sparse_blocks_swap_in_place)
{
    for (int i = 0; i < 2 * TABLE; i++) {
        recipe_t recipe = table_recipe(i, TYPES_ANY, i / TABLE % 2 ? 60000 : 40);

        recipe.in_place = recipe.ragged = true;
        run(&world, recipe);
    }
}

/* Some ranks say "nothing" with a count of 0, and Open MPI returns before newcoll sees the call.
 * Others say it with a type of size 0. New communicators, so that set-up falls among these. */
CASE(arguments, empty_calls_in_either_guise_disturb_no_later_call)
{
    for (int i = 0; i < 2 * TABLE; i++) {
        testbed_t testbed = fresh_testbed(i >= TABLE);

        for (int round = 0; round < 4; round++) {
            recipe_t nearly_empty = table_recipe(i, TYPES_ANY, 1);

            nearly_empty.ragged = true;
            run(&testbed, table_recipe(i, TYPES_ANY, 0));
            run(&testbed, nearly_empty);
        }
        run(&testbed, table_recipe(i, TYPES_BYTES, 300));
        MPI_Comm_free(&testbed.comm);
    }
}

/* One edge leads from rank 0 to rank 1. The others name a count of 0, so Open MPI drops their call.
 */
CASE(dropped, a_neighbour_exchange_needs_no_rank_without_edges)
{
    int sends = world.rank == 0, receives = world.rank == 1, peer = !world.rank;
    int count = sends || receives;
    unsigned long long before = counter("neighbor_alltoall_calls");
    MPI_Comm graph;

    EXPECT(world.size > 2);
    MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, receives, &peer, (int[]){1}, sends, &peer,
                                   (int[]){1}, MPI_INFO_NULL, 0, &graph);
    for (int call = 0; call < 3; call++) {
        int got = -1;

        MPI_Neighbor_alltoall(&call, count, MPI_INT, &got, count, MPI_INT, graph);
        EXPECT(got == (receives ? call : -1));
        got = -1;
        MPI_Neighbor_allgather(&call, count, MPI_INT, &got, count, MPI_INT, graph);
        EXPECT(got == (receives ? call : -1));
        MPI_Barrier(graph);
    }
    EXPECT(counter("neighbor_alltoall_calls") - before == (count ? 3 : 0));
    MPI_Comm_free(&graph);
}

/* On a ring, rank 0 names one element of an empty type, and the others a count of 0. */
CASE(dropped, an_empty_neighbour_exchange_may_reach_one_rank_alone)
{
    int count = world.rank == 0, got[2];
    MPI_Datatype empty;
    MPI_Comm ring;

    MPI_Type_contiguous(0, MPI_INT, &empty);
    MPI_Type_commit(&empty);
    MPI_Cart_create(MPI_COMM_WORLD, 1, &world.size, (int[]){1}, 0, &ring);
    MPI_Neighbor_allgather(&world.rank, count, empty, got, count, empty, ring);
    MPI_Neighbor_allgather(&world.rank, 1, MPI_INT, got, 1, MPI_INT, ring);
    EXPECT(got[0] == (world.rank + world.size - 1) % world.size);
    EXPECT(got[1] == (world.rank + 1) % world.size);
    MPI_Comm_free(&ring);
    MPI_Type_free(&empty);
}

CASE(arguments, ranks_may_describe_a_large_message_differently)
{
    for (size_t bytes = 12; bytes < 8 * MIB; bytes = 3 * bytes + 4) {
        int form = rng_between(&rng, 0, FORM_COUNT - 1);

        run(&world, table_recipe(OP_BCAST + form * OPERATIONS, TYPES_ANY, bytes));
    }
}

/* The root's neighbours call only when the others are done, and with any count. */
static void run_with_late_bystanders(const testbed_t *testbed, recipe_t recipe)
{
    trial_t trial = prepare(testbed, recipe);
    bool bystander = trial.root == MPI_PROC_NULL;

    if (bystander && trial.receive.blocks)
        *trial.receive.counts = (world.rank + recipe.root) % 2 * 1000;
    if (bystander)
        MPI_Barrier(MPI_COMM_WORLD);
    start(&trial);
    retire(&trial);
    if (!bystander)
        MPI_Barrier(MPI_COMM_WORLD);
}

CASE(arguments, a_rooted_call_between_groups_needs_no_bystander)
{
    for (int i = 0; i < PERSISTENT * OPERATIONS; i++) {
        if (!operation_has_root(i % OPERATIONS))
            continue;

        testbed_t testbed = fresh_testbed(true);
        for (int round = 0; round < 3 * world.size; round++)
            run_with_late_bystanders(&testbed, table_recipe(i, TYPES_ANY, round % 2 ? 4 : 70000));
        run_batch(&testbed, rng, 10, 64 * KIB);
        MPI_Comm_free(&testbed.comm);
    }
}

/* Rank 0 expects half of what rank 1 sends. */
static void expect_truncation(const testbed_t *testbed, form_t form, size_t bytes)
{
    trial_t trial = trial_create(
        testbed, table_recipe(OP_ALLTOALLV + (int)form * OPERATIONS, TYPES_BYTES, bytes));
    buffer_t *into = &trial.receive;
    size_t kept = bytes / 2, tail = (size_t)into->origin + bytes + kept;

    if (testbed->rank == 0) {
        into->counts[1] = (int)kept;
        memcpy(into->expected + tail, into->actual + tail, bytes - kept);
    }
    return_errors(testbed->comm);
    EXPECT(attempt(&trial) == (testbed->rank == 0 ? MPI_ERR_TRUNCATE : MPI_SUCCESS));
    EXPECT(memcmp(into->expected + tail, into->actual + tail, into->bytes - tail) == 0);
    trial_free(&trial);
}

/* For 2 ranks. On the PML only small messages are tried: ob1 overruns a buffer for large ones. */
CASE(truncation, a_block_that_is_too_long_is_an_error_and_overruns_nothing)
{
    for (size_t bytes = 8, most = 512; bytes <= most; bytes *= 8) {
        for (form_t form = 0; form < FORM_COUNT; form++) {
            testbed_t testbed = fresh_testbed(false);

            warm_up(&testbed);
            most = counter("shm_mapped") ? 256 * KIB : most;
            expect_truncation(&testbed, form, bytes);
            MPI_Comm_free(&testbed.comm);
        }
    }
}
