/* When newcoll allocates, and what it does when it cannot. These cases are a program of their own,
 * since heap.c replaces malloc. */
#include "test/mpi/cases/cases.h"
#include "test/mpi/cases/heap.h"

enum { SETTLING_CALLS = 2, STEADY_CALLS = 8 };

/* A rank that fell far behind would have to keep messages in memory of its own. */
static void repeat(trial_t *trial, int times)
{
    for (int i = 0; i < times; i++) {
        start(trial);
        finish(trial);
        MPI_Barrier(MPI_COMM_WORLD);
    }
}

/* A persistent request gets no time to settle, but between groups its first start tells tags.
 * The pool, which all calls share, may still grow now
 * and then, since timing decides how much of it is in use at once. */
CASE(steady, a_loop_of_calls_or_starts_allocates_nothing)
{
    heap_watch_begin();
    MPI_Barrier(MPI_COMM_WORLD);
    for (int i = 0; i < 6 * TABLE; i++) {
        testbed_t testbed = fresh_testbed(i / TABLE % 2);
        recipe_t recipe = table_recipe(i, TYPES_ANY, (size_t[]){8, 3000, 70000}[i / TABLE / 2]);

        recipe.in_place = rng_one_in(&rng, 3);
        recipe.ragged = true;

        trial_t trial = prepare(&testbed, recipe);
        repeat(&trial, recipe.form == PERSISTENT ? testbed.inter : SETTLING_CALLS);

        heap_watch_t before = heap_watch;
        unsigned long long plans = counter("plans_built");
        repeat(&trial, STEADY_CALLS);

        size_t pooled = heap_watch.aligned - before.aligned;
        if (heap_watch.allocations - before.allocations != pooled || pooled >= STEADY_CALLS)
            fail("%s allocates (%s)", trial_describe(&trial).text, test_label);
        EXPECT(recipe.form != PERSISTENT || counter("plans_built") == plans);
        trial_free(&trial);
        MPI_Comm_free(&testbed.comm);
    }
    EXPECT(heap_watch.allocations > 0);
}

CASE(steady, a_persistent_start_uses_the_channel_at_once)
{
    for (int i = PERSISTENT * OPERATIONS; i < TABLE; i++) {
        testbed_t testbed = fresh_testbed(false);
        trial_t trial = prepare(&testbed, table_recipe(i, TYPES_BYTES, 500));
        unsigned long long messages = counter("pml_messages");

        repeat(&trial, 2);
        EXPECT(counter("shm_mapped") == 0 || counter("pml_messages") == messages);
        trial_free(&trial);
        MPI_Comm_free(&testbed.comm);
    }
}

static bool on_any_rank(bool condition)
{
    MPI_Allreduce(MPI_IN_PLACE, &condition, 1, MPI_C_BOOL, MPI_LOR, MPI_COMM_WORLD);
    return condition;
}

/* Makes a communicator and one call. Returns whether an allocation failed on the way. */
static bool fails_somewhere_new(bool inter, recipe_t recipe)
{
    size_t failures = heap_watch.failures;
    testbed_t testbed = fresh_testbed(inter);
    trial_t trial = trial_create(&testbed, recipe);
    unsigned long long served = counter("%s_calls", form_name(recipe.form));

    return_errors(testbed.comm);
    heap_watch.failing = true;

    int class = attempt(&trial);
    heap_watch.failing = false;
    if (class == MPI_SUCCESS)
        EXPECT(trial_is_right(&trial) && counter("%s_calls", form_name(recipe.form)) > served);
    trial_free(&trial);
    MPI_Comm_free(&testbed.comm);

    bool failed = on_any_rank(heap_watch.failures > failures);
    EXPECT(class == MPI_SUCCESS || (class == MPI_ERR_NO_MEM && failed));
    return failed;
}

/* In place, only rank 0 has its share of a scattered result where it belongs. */
static bool is_symmetric(recipe_t recipe)
{
    const operation_row_t *row = &operations[recipe.operation];

    if (recipe.in_place && row->effect == EFFECT_REDUCE && side_is_each(row->gives))
        return false;
    return !operation_has_root(recipe.operation) &&
           (row->partners == PARTNERS_ALL || row->partners == PARTNERS_NEIGHBOURS);
}

/* Even the reserve is gone here. A rank that then has no memory for a plan cannot know whom to
 * tell, so this is for 2 ranks, and for calls in which both do the same, and fail alike. */
CASE(exhaustion, a_call_without_memory_is_an_error)
{
    heap_watch_begin();
    for (int i = 0; i < 4 * TABLE; i++) {
        recipe_t recipe = table_recipe(i, i / TABLE % 2 ? TYPES_STRIDED : TYPES_BYTES, 5000);

        recipe.in_place = i / TABLE == 2;
        test_begin("%s %s without memory, pass %d", form_name(recipe.form),
                   operation_name(recipe.operation), i / TABLE);
        while (is_symmetric(recipe) && fails_somewhere_new(i / TABLE == 3, recipe))
            continue;
    }
    printf("failures %zu\n", heap_watch.failures);
    EXPECT(heap_watch.failures >= 10);
}

/* A component cannot refuse a communicator, and must not leave it to another on this rank alone.
 * Its first call reads the info key. */
CASE(exhaustion, calls_fail_on_a_communicator_made_without_memory)
{
    size_t failures;
    int form = 0, refusals = 0;

    heap_watch_begin();
    return_errors(world.comm);
    MPI_Comm_free(
        &(MPI_Comm){fresh_testbed(false).comm}); /* Open MPI's own calls get their memory */
    do {
        MPI_Comm comm;
        MPI_Info info;

        failures = heap_watch.failures;
        MPI_Info_create(&info);
        MPI_Info_set(info, "coll_newcoll_algorithm", "allgather use ring");
        heap_watch.failing = true;

        int status = MPI_Comm_dup_with_info(MPI_COMM_WORLD, info, &comm);
        heap_watch.failing = false;
        MPI_Info_free(&info);
        EXPECT(status == MPI_SUCCESS);

        testbed_t testbed = testbed_of(comm, 0);
        trial_t trial = trial_create(
            &testbed, table_recipe(OP_ALLGATHER + form * OPERATIONS, TYPES_BYTES, 100));
        unsigned long long served = counter("allgather_calls");

        form = (form + 1) % FORM_COUNT;
        heap_watch.failing = true;
        status = attempt(&trial);
        heap_watch.failing = false;
        if (status == MPI_SUCCESS)
            EXPECT(trial_is_right(&trial) && counter("allgather_calls") > served);
        else
            EXPECT(status == MPI_ERR_NO_MEM && heap_watch.failures > failures);
        refusals += status != MPI_SUCCESS;
        trial_free(&trial);
        MPI_Comm_free(&comm);
    } while (heap_watch.failures > failures);
    EXPECT(refusals >= FORM_COUNT);
}

/* Returns whether the victim made so many allocations. */
static bool survives_failure(bool inter, recipe_t recipe, int victim, size_t allocation)
{
    size_t failures = heap_watch.failures;
    testbed_t testbed = fresh_testbed(inter);

    heap_watch.countdown = world.rank == victim ? allocation : 0;
    run(&testbed, recipe);
    heap_watch.countdown = 0;
    MPI_Comm_free(&testbed.comm);
    return on_any_rank(heap_watch.failures > failures);
}

/* As the rest of the root's group has none in a call between groups. */
static bool has_no_part(recipe_t recipe, int rank)
{
    testbed_t testbed = fresh_testbed(true);
    trial_t trial = trial_create(&testbed, recipe);
    bool is_idle = world.rank == rank && trial.root == MPI_PROC_NULL;

    trial_free(&trial);
    MPI_Comm_free(&testbed.comm);
    return on_any_rank(is_idle);
}

CASE(scarcity, the_reserve_makes_up_for_each_allocation_in_turn)
{
    heap_watch_begin();
    for (int i = 0; i < 2 * TABLE; i++) {
        recipe_t recipe = table_recipe(i, TYPES_ANY, (size_t)8 << rng_between(&rng, 0, 14));
        int victim = rng_between(&rng, 0, world.size - 1);
        size_t allocation = 1;

        while (survives_failure(i >= TABLE, recipe, victim, allocation))
            allocation++;
        EXPECT(allocation > 1 || (i >= TABLE && has_no_part(recipe, victim)));
    }
}

/* Returns whether the call failed on any rank. */
static bool is_right_or_an_error(const testbed_t *testbed, recipe_t recipe)
{
    trial_t trial = trial_create(testbed, recipe);
    int class = attempt(&trial);

    EXPECT(class == MPI_ERR_NO_MEM || (class == MPI_SUCCESS && trial_is_right(&trial)));
    trial_free(&trial);
    return on_any_rank(class != MPI_SUCCESS);
}

/* One rank has no scratch or staging at first, and then a little. This must be a job's first case,
 * since the pool keeps what it gets. All calls use one communicator, and so must stay in step. */
CASE(starvation, a_call_without_scratch_is_right_or_an_error_on_each_rank)
{
    int victim = rng_between(&rng, 0, world.size - 1), errors = 0;

    heap_watch_begin();
    for (int pass = 0; pass < 4; pass++) {
        testbed_t testbed = fresh_testbed(pass % 2);

        return_errors(testbed.comm);
        heap_watch.pool_limit = world.rank != victim ? 0 : pass < 2 ? 1 : 700 * KIB;
        for (int i = 0; i < TABLE; i++) {
            size_t bytes = (size_t[]){100, 5000, 700 * KIB}[(i + i / OPERATIONS) % 3];

            errors += is_right_or_an_error(&testbed, table_recipe(i, TYPES_ANY, bytes));
        }
        heap_watch.pool_limit = 0;
        run(&testbed, table_recipe(OP_ALLTOALL, TYPES_BYTES, 8));
        MPI_Comm_free(&testbed.comm);
    }
    EXPECT(errors >= 10);
}
