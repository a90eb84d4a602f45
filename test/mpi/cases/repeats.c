/* The engine remembers calls, and must never take one for another that looks much like it. */
#include "test/mpi/cases/cases.h"

/* A small call is planned the first time, noted the second, and found by that note the third. */
enum { TIMES = 3, LOOK_ALIKES = 60, OTHERS = 1500 };

static void repeat(trial_t *trial)
{
    for (int i = 0; i < TIMES; i++) {
        start(trial);
        finish(trial);
    }
}

/* They differ in their types, operations or tables. A freed handle soon comes back as another. */
CASE(repeats, calls_of_one_size_are_told_apart)
{
    testbed_t testbed = fresh_testbed(false);

    for (int i = 0; i < OPERATIONS * LOOK_ALIKES; i++) {
        recipe_t recipe = table_recipe(i / LOOK_ALIKES, i % 3 ? TYPES_ANY : TYPES_BYTES, 8);

        recipe.root = 0;
        recipe.ragged = rng_one_in(&rng, 2);
        recipe.in_place = rng_one_in(&rng, 4);

        trial_t trial = prepare(&testbed, recipe);
        repeat(&trial);
        trial_free(&trial);
    }
    MPI_Comm_free(&testbed.comm);
}

/* The others are of its kind, so that one of them gets its memory. */
CASE(repeats, a_call_comes_again_after_others_have_pushed_it_out)
{
    trial_t trial = prepare(&world, table_recipe(OP_ALLGATHER, TYPES_BYTES, 8));

    repeat(&trial);
    for (size_t bytes = 1; bytes <= OTHERS; bytes++)
        run(&world, table_recipe(OP_ALLGATHER, TYPES_BYTES, 8 + bytes));
    repeat(&trial);
    trial_free(&trial);
}

CASE(repeats, a_loop_of_outstanding_calls_builds_no_plan_after_its_first_round)
{
    enum { OUTSTANDING = 100 };
    static trial_t trials[OUTSTANDING];
    testbed_t testbed = fresh_testbed(false);
    unsigned long long before = counter("plans_built"), plans = 0;

    for (int i = 0; i < OUTSTANDING; i++)
        trials[i] = prepare(&testbed, table_recipe(NONBLOCKING * OPERATIONS + i % OPERATIONS,
                                                   i % 3 ? TYPES_BYTES : TYPES_STRIDED,
                                                   8 + (size_t)i * (size_t)i * 8));
    for (int round = 0; round < TIMES; round++) {
        for (int i = 0; i < OUTSTANDING; i++)
            start(&trials[i]);
        for (int i = 0; i < OUTSTANDING; i++)
            finish(&trials[i]);
        plans = round == 0 ? counter("plans_built") : plans;
    }
    EXPECT(plans > before + OUTSTANDING / 2 && counter("plans_built") == plans);
    for (int i = 0; i < OUTSTANDING; i++)
        trial_free(&trials[i]);
    MPI_Comm_free(&testbed.comm);
}

/* Enough calls for every path to have its trial. Ranks whose blocks have gaps decline a detour. */
CASE(detours, long_messages_on_a_node_try_the_pml_too)
{
    enum { CALLS = 40 };
    static const operation_t tried[] = {OP_BCAST, OP_ALLTOALL, OP_GATHER};
    unsigned long long before = counter_sum("pml_bytes");

    for (size_t i = 0; i < sizeof tried / sizeof *tried; i++)
        for (int call = 0; call < CALLS; call++)
            run(&world, table_recipe((int)tried[i], TYPES_BYTES, 100 * KIB << 2 * i));
    EXPECT(counter_sum("pml_bytes") > before);
    for (int call = 0; call < 8 * CALLS; call++)
        run(&world, table_recipe(OP_ALLTOALL, TYPES_ANY, 100 * KIB));
}
