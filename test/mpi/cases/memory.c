/* Bounds on memory. */
#include "test/mpi/cases/cases.h"
#include "tools/util/footprint.h"

#include <malloc.h>
#include <stdlib.h>

enum { MANY_COMMUNICATORS = 2000 };

static size_t peak_bytes(void)
{
    FILE *file = fopen("/proc/self/status", "r");
    char line[200];
    size_t kib = 0;

    EXPECT(file);
    while (fgets(line, sizeof line, file))
        if (strncmp(line, "VmHWM:", strlen("VmHWM:")) == 0)
            kib = strtoul(line + strlen("VmHWM:"), NULL, 10);
    fclose(file);
    EXPECT(kib > 0);
    return kib * KIB;
}

/* Makes the peak start again from the memory now in use, and returns that. */
static size_t reset_peak(void)
{
    FILE *file = fopen("/proc/self/clear_refs", "w");

    malloc_trim(0);
    EXPECT(file && fputs("5", file) >= 0 && fclose(file) == 0);
    return peak_bytes();
}

static void expect_growth_under(size_t limit, size_t before, const trial_t *trial)
{
    size_t peak = peak_bytes();

    if (peak >= before + limit)
        fail("%zu MiB more on %s (%s)", (peak - before) / MIB, trial_describe(trial).text,
             test_label);
}

static unsigned long long messages_and_mappings(void)
{
    return counter("pml_messages") + counter("ring_bytes") + counter("shm_mapped");
}

/* Open MPI agrees on a new communicator by calls on its parent, which here newcoll does not serve.
 */
CASE(memory, making_a_communicator_maps_and_sends_nothing)
{
    testbed_t parent = testbed_with_info("ompi_comm_coll_preference", "^newcoll");
    unsigned long long before = messages_and_mappings();
    size_t descriptors = open_descriptors();
    MPI_Comm comms[20];

    for (size_t i = 0; i < COUNT_OF(comms); i++)
        MPI_Comm_dup_with_info(parent.comm, MPI_INFO_NULL, &comms[i]);
    EXPECT(messages_and_mappings() == before && open_descriptors() == descriptors);

    testbed_t child = testbed_of(comms[0], 0);
    warm_up(&child);
    before = messages_and_mappings();
    for (size_t i = 0; i < COUNT_OF(comms); i++)
        MPI_Comm_free(&comms[i]);
    EXPECT(messages_and_mappings() == before);
    MPI_Comm_free(&parent.comm);
}

/* The growth counts Open MPI's own part of each communicator too. */
CASE(memory, two_thousand_communicators_in_use_take_under_128_mib)
{
    static testbed_t testbeds[MANY_COMMUNICATORS];
    size_t before = reset_peak(), descriptors = open_descriptors();
    unsigned long long mapped = counter("shm_mapped");

    for (int i = 0; i < MANY_COMMUNICATORS; i++) {
        testbeds[i] = fresh_testbed(false);
        for (int call = 0; call < 12; call++)
            run(&testbeds[i], table_recipe((i + 5 * call) % (PERSISTENT * OPERATIONS), TYPES_BYTES,
                                           call % 3 ? 100 : 20000));
    }
    if (world.rank == 0)
        printf("%zu MiB more at the peak; %llu MiB of shared memory mapped\n",
               (peak_bytes() - before) / MIB, counter("shm_mapped") / MIB);
    EXPECT(peak_bytes() < before + 128 * MIB);
    /* A default arena for each rank, as before the first communicator. */
    EXPECT(counter("shm_mapped") == mapped && mapped <= (size_t)world.size * MIB);
    EXPECT(open_descriptors() <= descriptors + (size_t)world.size);
    for (int i = 0; i < MANY_COMMUNICATORS; i++)
        MPI_Comm_free(&testbeds[i].comm);
    EXPECT(counter("shm_mapped") == mapped);
}

static void expect_bounded(const testbed_t *testbed, recipe_t recipe)
{
    trial_t trial = trial_create(testbed, recipe);
    size_t before = reset_peak();

    trial_init(&trial);
    start(&trial);
    finish(&trial);
    expect_growth_under(12 * MIB, before, &trial);
    trial_free(&trial);
}

CASE(memory, scratch_for_an_exchange_in_place_is_bounded)
{
    for (int i = 0; i < FORM_COUNT; i++) {
        testbed_t testbed = fresh_testbed(false);
        recipe_t recipe = table_recipe(OP_ALLTOALL + i + i * OPERATIONS, TYPES_BYTES, 20 * MIB);

        recipe.in_place = true;
        warm_up(&testbed);
        expect_bounded(&testbed, recipe);
        MPI_Comm_free(&testbed.comm);
    }
}

CASE(memory, staging_for_strided_data_is_bounded)
{
    static const operation_t strided[] = {OP_BCAST,  OP_ALLGATHER, OP_ALLTOALLV,
                                          OP_GATHER, OP_SCATTERV,  OP_ALLREDUCE};

    for (int i = 0; i < (int)COUNT_OF(strided); i++) {
        testbed_t testbed = fresh_testbed(false);

        warm_up(&testbed);
        expect_bounded(&testbed,
                       table_recipe((int)strided[i] + i * OPERATIONS, TYPES_STRIDED, 16 * MIB));
        MPI_Comm_free(&testbed.comm);
    }
}

/* While rank 1 polls something else, the PML would keep all that rank 0 gets rid of. */
static void send_to_a_slow_receiver(bool inter, operation_t operation, form_t form)
{
    testbed_t testbed = fresh_testbed(inter);
    trial_t trial =
        trial_create(&testbed, (recipe_t){.operation = operation,
                                          .form = form,
                                          .bytes = 3 * KIB,
                                          .one_way = true,
                                          .root = side_is_root(operations[operation].gets)});
    size_t before = reset_peak();
    int found;

    trial_init(&trial);
    MPI_Barrier(MPI_COMM_WORLD);
    for (double begun = MPI_Wtime(); world.rank == 1 && MPI_Wtime() - begun < 0.1;)
        MPI_Iprobe(0, 0, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
    for (int i = 0; i < 6000; i++) {
        start(&trial);
        finish(&trial);
    }
    expect_growth_under(6 * MIB, before, &trial);
    trial_free(&trial);
    MPI_Comm_free(&testbed.comm);
}

CASE(memory, a_sender_runs_only_so_far_ahead_of_a_slow_receiver)
{
    static const operation_t one_way[] = {OP_ALLGATHERV, OP_ALLTOALLV, OP_SCATTER, OP_SCAN,
                                          OP_NEIGHBOR_ALLTOALLV};

    for (form_t form = 0; form < FORM_COUNT; form++)
        send_to_a_slow_receiver(false, OP_BCAST, form);
    send_to_a_slow_receiver(true, OP_BCAST, BLOCKING);
    for (size_t i = 0; i < COUNT_OF(one_way); i++)
        send_to_a_slow_receiver(false, one_way[i], BLOCKING);
}

CASE(memory, senders_never_bury_a_slow_root)
{
    for (form_t form = 0; form < FORM_COUNT; form++)
        send_to_a_slow_receiver(false, OP_GATHER, form);
    send_to_a_slow_receiver(false, OP_GATHERV, BLOCKING);
    send_to_a_slow_receiver(false, OP_REDUCE, BLOCKING);
    send_to_a_slow_receiver(true, OP_GATHER, BLOCKING);
}

static size_t heap_after_distinct_calls(const testbed_t *testbed, operation_t operation, int first,
                                        int end)
{
    for (int i = first; i < end; i++)
        run(testbed, (recipe_t){.seed = (uint64_t)i,
                                .operation = operation,
                                .types = TYPES_BYTES,
                                .bytes = (size_t)i + 1});

    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

/* The cache is full after the first tenth. */
CASE(memory, calls_that_never_repeat_take_no_more_memory_at_ten_times_the_number)
{
    static const operation_t tried[] = {OP_ALLGATHER, OP_ALLTOALLV};

    for (size_t i = 0; i < COUNT_OF(tried); i++) {
        testbed_t testbed = fresh_testbed(false);
        size_t before = heap_after_distinct_calls(&testbed, tried[i], 0, 1100);

        EXPECT(heap_after_distinct_calls(&testbed, tried[i], 1100, 11000) < before + MIB);
        MPI_Comm_free(&testbed.comm);
    }
}
