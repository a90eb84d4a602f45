/* Calls that must not wait for a rank which is busy outside MPI. Nothing is timed: that rank comes
 * back only when the others tell it, through a file, that they are done. For 3 ranks, on one node.
 */
#include "test/mpi/cases/cases.h"
#include "tools/util/footprint.h"

#include <fenv.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ABSENT = 2, AHEAD = 8, PENDING = 300 };

static void pause_until(int (*action)(const char *), int from, int to)
{
    char name[40];

    snprintf(name, sizeof name, "from-%d-to-%d", from, to);
    while (action(name) != 0)
        usleep(100);
}

static int make_directory(const char *name)
{
    return mkdir(name, S_IRWXU);
}

/* Rank `to` stays here, outside MPI, until rank `from` has come here too. */
static void hand_over(int from, int to)
{
    if (world.rank == from)
        pause_until(make_directory, from, to);
    if (world.rank == to)
        pause_until(rmdir, from, to);
}

/* Rank `to` stays here until all others have come here too. */
static void hand_over_from_all(int to)
{
    for (int from = 0; from < world.size; from++)
        if (from != to)
            hand_over(from, to);
}

static void run_several(const testbed_t *testbed, recipe_t recipe)
{
    for (int i = 0; i < AHEAD; i++, recipe.seed++)
        run(testbed, recipe);
}

CASE(overlap, a_root_runs_ahead_from_the_first_call)
{
    for (int i = 0; i < TABLE; i++) {
        recipe_t recipe = table_recipe(i, TYPES_BYTES, i % 2 ? 8 : 500);

        if (!side_is_root(operations[recipe.operation].gives))
            continue;

        testbed_t testbed = fresh_testbed(false);
        recipe.root = 0;
        if (world.rank == 0)
            run_several(&testbed, recipe);
        for (int rank = 1; rank < world.size; rank++)
            hand_over(0, rank);
        if (world.rank != 0)
            run_several(&testbed, recipe);
        MPI_Comm_free(&testbed.comm);
    }
}

CASE(overlap, senders_run_ahead_of_their_root_from_the_first_call)
{
    for (int i = 0; i < TABLE; i++) {
        recipe_t recipe = table_recipe(i, TYPES_BYTES, 8);

        if (!side_is_root(operations[recipe.operation].gets))
            continue;

        testbed_t testbed = fresh_testbed(false);
        recipe.root = ABSENT;
        if (world.rank != ABSENT)
            run_several(&testbed, recipe);
        hand_over_from_all(ABSENT);
        if (world.rank == ABSENT)
            run_several(&testbed, recipe);
        MPI_Comm_free(&testbed.comm);
    }
}

/* Rank 0 finds each broadcast already there, and makes no other call until the send has ended. */
CASE(overlap, a_loop_of_calls_that_never_wait_lets_a_send_finish)
{
    for (form_t form = 0; form < FORM_COUNT; form++) {
        recipe_t recipe = {.operation = OP_BCAST, .form = form, .bytes = 8, .root = 1};
        MPI_Request request = MPI_REQUEST_NULL;

        MPI_Barrier(MPI_COMM_WORLD);
        if (world.rank == 0)
            MPI_Irecv(NULL, 0, MPI_BYTE, 1, 0, MPI_COMM_WORLD, &request);
        hand_over(0, 1);
        if (world.rank == 1)
            MPI_Issend(NULL, 0, MPI_BYTE, 0, 0, MPI_COMM_WORLD, &request);
        for (int i = 0; i < PENDING; i += AHEAD) {
            if (world.rank != 0)
                run_several(&world, recipe);
            hand_over(1, 0);
            if (world.rank == 0)
                run_several(&world, recipe);
        }
        if (world.rank == 1)
            MPI_Wait(&request, MPI_STATUS_IGNORE);
        hand_over(1, 0);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
}

CASE(overlap, a_persistent_init_waits_for_nobody)
{
    testbed_t testbed = fresh_testbed(false);
    trial_t trials[2 * OPERATIONS];

    if (world.rank > 0)
        hand_over(world.rank - 1, world.rank);
    for (int i = 0; i < 2 * OPERATIONS; i++)
        trials[i] = prepare(&testbed, table_recipe(PERSISTENT * OPERATIONS + i % OPERATIONS,
                                                   TYPES_ANY, i < OPERATIONS ? 8 : 100 * KIB));
    if (world.rank + 1 < world.size)
        hand_over(world.rank, world.rank + 1);
    for (int i = 0; i < 2 * OPERATIONS; i++) {
        start(&trials[i]);
        retire(&trials[i]);
    }
    MPI_Comm_free(&testbed.comm);
}

static void start_all(trial_t *trials, int count)
{
    for (int i = 0; i < count; i++)
        start(&trials[i]);
}

CASE(overlap, a_small_call_passes_a_large_one_that_cannot_finish)
{
    static const operation_t large[] = {OP_BCAST, OP_ALLGATHER, OP_ALLTOALL, OP_ALLREDUCE};

    for (size_t i = 0; i < COUNT_OF(large); i++) {
        testbed_t testbed = fresh_testbed(false);
        recipe_t first = {.operation = large[i], .form = NONBLOCKING, .bytes = 4 * MIB};
        recipe_t second = {.operation = OP_BCAST, .form = NONBLOCKING, .bytes = 8};
        trial_t trials[] = {prepare(&testbed, first), prepare(&testbed, second)};
        int done;

        if (world.rank != ABSENT) {
            start_all(trials, 2);
            finish(&trials[1]);
            MPI_Request_get_status(trials[0].request, &done, MPI_STATUS_IGNORE);
            EXPECT(!done || world.rank != 0);
        }
        hand_over_from_all(ABSENT);
        if (world.rank == ABSENT)
            start_all(trials, 2);
        retire(&trials[0]);
        retire(&trials[1]);
        MPI_Comm_free(&testbed.comm);
    }
}

CASE(overlap, receivers_of_a_large_broadcast_finish_without_the_root)
{
    for (form_t form = NONBLOCKING; form <= PERSISTENT; form++) {
        testbed_t testbed = fresh_testbed(false);
        trial_t trial =
            prepare(&testbed, (recipe_t){.operation = OP_BCAST, .form = form, .bytes = 8 * MIB});

        start(&trial);
        if (world.rank != 0)
            finish(&trial);
        hand_over_from_all(0);
        retire(&trial);
        MPI_Comm_free(&testbed.comm);
    }
}

/* For nodes of several ranks. Each rank in turn has no block, while the rest trade small ones. */
CASE(gateways, an_exchange_finishes_without_a_rank_that_has_no_data)
{
    enum { MOST_RANKS = 16 };
    int counts[MOST_RANKS], places[MOST_RANKS], given[MOST_RANKS], got[MOST_RANKS];
    MPI_Request request;

    EXPECT(world.size <= MOST_RANKS);
    for (int idle = 0; idle < world.size; idle++) {
        for (int peer = 0; peer < world.size; peer++) {
            counts[peer] = world.rank != idle && peer != idle;
            places[peer] = peer;
            given[peer] = world.rank * MOST_RANKS + peer;
            got[peer] = -1;
        }
        MPI_Ialltoallv(given, counts, places, MPI_INT, got, counts, places, MPI_INT, world.comm,
                       &request);
        if (world.rank != idle)
            MPI_Wait(&request, MPI_STATUS_IGNORE);
        hand_over_from_all(idle);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        for (int peer = 0; peer < world.size; peer++)
            EXPECT(got[peer] == (counts[peer] ? peer * MOST_RANKS + world.rank : -1));
    }
}

/* A sanitizer keeps freed memory. */
static void expect_growth_under(size_t limit, size_t before)
{
    const char *sanitizers = getenv("NEWCOLL_SANITIZERS");
    size_t now = resident_bytes();

    if (now >= before + limit && !(sanitizers && *sanitizers))
        fail("%zu MiB more on rank %d (%s)", (now - before) / MIB, world.rank, test_label);
}

/* The other ranks start the trials, which send far more than a ring holds, and then make calls
 * among themselves. */
static void work_beside(trial_t *trials, int count)
{
    size_t before = resident_bytes();
    MPI_Comm comm;

    MPI_Comm_split(MPI_COMM_WORLD, world.rank == ABSENT, 0, &comm);

    testbed_t others = testbed_of(comm, 0);
    if (world.rank != ABSENT) {
        start_all(trials, count);
        run_batch(&others, rng, 3 * OPERATIONS, 256 * KIB);
        expect_growth_under(24 * MIB, before);
    }
    hand_over_from_all(ABSENT);
    if (world.rank == ABSENT)
        start_all(trials, count);
    for (int i = 0; i < count; i++)
        retire(&trials[i]);
    MPI_Comm_free(&comm);
}

/* Small, for the ring, and with gaps, so that single copy is no way out. */
static recipe_t pending_recipe(int index, operation_t operation)
{
    return table_recipe(NONBLOCKING * OPERATIONS + (int)operation,
                        index % 2 ? TYPES_STRIDED : TYPES_BYTES,
                        (size_t[]){8, 6 * KIB, 80 * KIB}[index % 3]);
}

CASE(overlap, a_stopped_reader_stops_no_other_communicator)
{
    static trial_t trials[PENDING];
    testbed_t testbed = fresh_testbed(false);

    for (int i = 0; i < PENDING; i++) {
        recipe_t recipe = pending_recipe(i, OP_BCAST);

        recipe.root = 0;
        trials[i] = prepare(&testbed, recipe);
    }
    work_beside(trials, PENDING);
    MPI_Comm_free(&testbed.comm);
}

CASE(overlap, calls_pending_on_hundreds_of_communicators_block_nothing)
{
    static trial_t trials[PENDING];
    static testbed_t testbeds[PENDING];

    for (int i = 0; i < PENDING; i++) {
        testbeds[i] = fresh_testbed(false);
        trials[i] = prepare(&testbeds[i], pending_recipe(i / OPERATIONS, i % OPERATIONS));
    }
    work_beside(trials, PENDING);
    for (int i = 0; i < PENDING; i++)
        MPI_Comm_free(&testbeds[i].comm);
}

/* With the progress thread. Each rank in turn stays outside MPI until the others have finished. */
static void finish_without_each_rank(void)
{
    for (int i = NONBLOCKING * OPERATIONS; i < TABLE; i++) {
        trial_t trial = prepare(&world, table_recipe(i, TYPES_BYTES, i % 2 ? 100 : 700 * KIB));
        int absent = i % world.size;

        start(&trial);
        if (world.rank != absent)
            finish(&trial);
        hand_over_from_all(absent);
        if (world.rank == absent)
            finish(&trial);
        trial_free(&trial);
    }
}

CASE(background, calls_advance_outside_mpi)
{
    int level;

    MPI_Query_thread(&level);
    EXPECT(level == MPI_THREAD_SINGLE);
    finish_without_each_rank();
}

CASE(background, the_thread_comes_back_after_many_calls_that_did_not_need_it)
{
    for (int i = 0; i < PENDING; i++)
        run(&world, (recipe_t){.operation = OP_ALLGATHER, .form = NONBLOCKING, .bytes = 8});
    finish_without_each_rank();
}

CASE(threads, calls_advance_outside_mpi_by_default)
{
    finish_without_each_rank();
}

static pthread_t program_thread;

/* NOLINTNEXTLINE(readability-non-const-parameter): MPI's type */
static void add_on_program_thread(void *in, void *inout, int *count, MPI_Datatype *type)
{
    (void)type;
    EXPECT(pthread_equal(pthread_self(), program_thread));
    for (int i = 0; i < *count; i++)
        ((double *)inout)[i] += ((const double *)in)[i];
}

/* Rank 0 stays away until the others' operands have come, and a later call has ended. */
static double sum_while_away(MPI_Op op)
{
    double own = world.rank == 0 ? 1 : 0x1p-60, sum = 0;
    MPI_Request requests[2];

    if (world.rank != 0)
        hand_over(0, world.rank);
    MPI_Ireduce(&own, &sum, 1, MPI_DOUBLE, op, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Ibarrier(MPI_COMM_WORLD, &requests[1]);
    for (int rank = 1; world.rank == 0 && rank < world.size; rank++)
        hand_over(0, rank);
    if (world.rank != 0)
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    hand_over_from_all(0);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    return sum;
}

CASE(background, the_thread_rounds_as_the_program_does_and_runs_none_of_its_functions)
{
    MPI_Op op;

    program_thread = pthread_self();
    MPI_Op_create(add_on_program_thread, true, &op);
    EXPECT(sum_while_away(op) == (world.rank == 0));
    MPI_Op_free(&op);
    fesetround(FE_UPWARD);

    double sum = sum_while_away(MPI_SUM);
    fesetround(FE_TONEAREST);
    EXPECT(world.rank != 0 || sum > 1);
}

CASE(background, a_process_may_fork_while_a_call_is_under_way)
{
    trial_t trial =
        prepare(&world, (recipe_t){.operation = OP_ALLTOALL, .form = NONBLOCKING, .bytes = MIB});
    int status;

    start(&trial);

    pid_t child = fork();
    if (child == 0)
        _exit(7);
    EXPECT(waitpid(child, &status, 0) == child && WEXITSTATUS(status) == 7);
    retire(&trial);
}

static bool is_asleep(pid_t process)
{
    char path[40], line[400];

    snprintf(path, sizeof path, "/proc/%d/stat", (int)process);

    FILE *file = fopen(path, "r");
    EXPECT(file && fgets(line, sizeof line, file));
    fclose(file);
    return strstr(line, ") S ") != NULL;
}

/* For 2 ranks. Rank 0 comes only once it has seen the other sleep many times. */
CASE(sleep, a_rank_that_waits_long_sleeps_and_is_woken)
{
    int other = getpid();

    MPI_Bcast(&other, 1, MPI_INT, 1, MPI_COMM_WORLD);
    for (form_t form = 0; form < FORM_COUNT; form++) {
        trial_t trial =
            prepare(&world, (recipe_t){.operation = OP_ALLGATHER, .form = form, .bytes = 8});

        for (int seen = 0; world.rank == 0 && seen < 50; usleep(1000))
            seen += is_asleep(other);
        start(&trial);
        retire(&trial);
    }
}
