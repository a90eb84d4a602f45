/* What must work under the limits that sites set. limits.tap sets them. */
#include "test/mpi/cases/cases.h"
#include "tools/util/footprint.h"

#include "ompi/datatype/ompi_datatype.h"
#include "opal/datatype/opal_datatype_internal.h"

#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { SMALL_STACK = 16 << 10, PENDING_COMMUNICATORS = 400, REQUESTS = 40, AT_ONCE = 32 };

/* Each operation at each size, with any types and the forms in turn; then between two groups. */
static void run_table(void (*runner)(const testbed_t *, recipe_t))
{
    static const size_t sizes[] = {100, 20000, 300 * KIB};

    for (int inter = 0; inter < 2; inter++) {
        testbed_t testbed = fresh_testbed(inter);

        for (int size = 0; size < (int)COUNT_OF(sizes) - inter; size++)
            for (int i = 0; i < OPERATIONS; i++)
                runner(&testbed, table_recipe(i + (i + size) * OPERATIONS, TYPES_ANY, sizes[size]));
        MPI_Comm_free(&testbed.comm);
    }
}

CASE(limits, calls_of_every_kind_are_right)
{
    run_table(run);
}

static void *complete(void *argument)
{
    trial_t *trial = argument;

    EXPECT(trial_init(trial) == MPI_SUCCESS);
    start(trial);
    MPI_Wait(&trial->request, MPI_STATUS_IGNORE);
    return NULL;
}

static void run_on_small_stack(const testbed_t *testbed, recipe_t recipe)
{
    trial_t trial = trial_create(testbed, recipe);
    pthread_attr_t attributes;
    pthread_t thread;

    pthread_attr_init(&attributes);
    EXPECT(pthread_attr_setstacksize(
               &attributes, max_size(SMALL_STACK, (size_t)sysconf(_SC_THREAD_STACK_MIN))) == 0);
    EXPECT(pthread_create(&thread, &attributes, complete, &trial) == 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    retire(&trial);
}

CASE(threads, a_thread_with_the_smallest_stack_may_call)
{
    run_table(run_on_small_stack);
}

/* Rank 0 begins a large call on each before any other rank does. */
CASE(limits, calls_that_wait_for_late_ranks_hold_no_descriptors)
{
    static testbed_t testbeds[PENDING_COMMUNICATORS];
    static trial_t trials[PENDING_COMMUNICATORS];
    int done;

    for (int i = 0; i < PENDING_COMMUNICATORS; i++) {
        testbeds[i] = fresh_testbed(false);
        for (int call = 0; call < i % 6; call++)
            run(&testbeds[i],
                (recipe_t){.operation = OP_ALLGATHER, .form = NONBLOCKING, .bytes = 8});
        trials[i] = prepare(&testbeds[i], (recipe_t){.operation = OP_ALLGATHER,
                                                     .form = NONBLOCKING,
                                                     .bytes = i % 6 ? 8 : 64 * KIB});
    }

    size_t before = open_descriptors();
    if (world.rank > 0)
        MPI_Recv(NULL, 0, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    for (int i = 0; i < PENDING_COMMUNICATORS; i++) {
        start(&trials[i]);
        MPI_Test(&trials[i].request, &done, MPI_STATUS_IGNORE);
    }
    EXPECT(open_descriptors() <= before + 8);
    for (int other = 1; world.rank == 0 && other < world.size; other++)
        MPI_Send(NULL, 0, MPI_BYTE, other, 0, MPI_COMM_WORLD);
    for (int i = 0; i < PENDING_COMMUNICATORS; i++)
        retire(&trials[i]);
    for (int i = 0; i < PENDING_COMMUNICATORS; i++)
        MPI_Comm_free(&testbeds[i].comm);
}

static size_t heap_bytes(void)
{
    struct mallinfo2 heap = mallinfo2();

    return heap.uordblks + heap.hblkhd;
}

CASE(staging, persistent_requests_at_rest_hold_no_staging)
{
    static trial_t trials[REQUESTS];
    recipe_t recipe = table_recipe(0, TYPES_ANY, 256 * KIB);

    recipe.operation = OP_ALLTOALLV;
    recipe.form = PERSISTENT;
    for (int i = 0; i < REQUESTS; i++, recipe.seed++)
        trials[i] = trial_create(&world, recipe);

    size_t before = heap_bytes();
    for (int i = 0; i < REQUESTS; i++) {
        EXPECT(trial_init(&trials[i]) == MPI_SUCCESS);
        start(&trials[i]);
        finish(&trials[i]);
    }
    EXPECT(heap_bytes() < before + 24 * MIB);
    for (int i = 0; i < REQUESTS; i++)
        trial_free(&trials[i]);
}

CASE(staging, staging_is_given_back_after_many_calls_at_once)
{
    enum { RUN = 4096, RUNS = 256 };
    size_t bytes = (size_t)world.size * RUNS * (RUN + 1);
    char *buffers = allocated(calloc(AT_ONCE + 1, bytes));
    unsigned long long calls = counter("nonblocking_calls");
    MPI_Comm comms[AT_ONCE];
    MPI_Request requests[AT_ONCE];
    MPI_Datatype block;

    MPI_Type_vector(RUNS, RUN, RUN + 1, MPI_BYTE, &block);
    MPI_Type_commit(&block);
    for (int i = 0; i < AT_ONCE; i++)
        MPI_Comm_dup(MPI_COMM_WORLD, &comms[i]);

    size_t before = heap_bytes();
    for (int i = 0; i < AT_ONCE; i++)
        MPI_Ialltoall(buffers, 1, block, buffers + (size_t)(i + 1) * bytes, 1, block, comms[i],
                      &requests[i]);
    MPI_Waitall(AT_ONCE, requests, MPI_STATUSES_IGNORE);
    for (int i = 0; i < AT_ONCE; i++)
        MPI_Comm_free(&comms[i]);
    EXPECT(heap_bytes() < before + 24 * MIB);
    EXPECT(counter("nonblocking_calls") >= calls + AT_ONCE);
    MPI_Type_free(&block);
    free(buffers);
}

/* Runs of 1, 2 and 3 shorts in turn, each followed by a gap of one. */
/* Two pages of a type's description, far apart, of which one cannot be read. Reading it moves the
 * barrier to the other, so that every walk over the description trips twice. */
static struct {
    char *pages[2];
    size_t page_bytes;
    volatile sig_atomic_t trips;
    struct sigaction previous;
} tripwire;

static void trip(int signal, siginfo_t *info, void *context)
{
    char *barred = tripwire.pages[tripwire.trips % 2];

    (void)context;
    if ((uintptr_t)info->si_addr - (uintptr_t)barred >= tripwire.page_bytes) {
        sigaction(signal, &tripwire.previous, NULL);
        return;
    }
    mprotect(barred, tripwire.page_bytes, PROT_READ | PROT_WRITE);
    mprotect(tripwire.pages[++tripwire.trips % 2], tripwire.page_bytes, PROT_NONE);
}

static void count_walks_over(MPI_Datatype type)
{
    const dt_type_desc_t *description = &type->super.opt_desc;
    struct sigaction action = {.sa_sigaction = trip, .sa_flags = SA_SIGINFO};

    tripwire.page_bytes = (size_t)sysconf(_SC_PAGESIZE);
    EXPECT(description->used * sizeof *description->desc > 8 * tripwire.page_bytes);
    for (size_t i = 0; i < 2; i++)
        tripwire.pages[i] = (char *)round_up(
            (uintptr_t)(description->desc + (i + 1) * description->used / 4), tripwire.page_bytes);
    EXPECT(sigaction(SIGSEGV, &action, &tripwire.previous) == 0);
    EXPECT(mprotect(tripwire.pages[0], tripwire.page_bytes, PROT_NONE) == 0);
}

static int walks_counted(void)
{
    mprotect(tripwire.pages[tripwire.trips % 2], tripwire.page_bytes, PROT_READ | PROT_WRITE);
    sigaction(SIGSEGV, &tripwire.previous, NULL);
    return tripwire.trips / 2;
}

/* With small pieces, seeking each from the start of its list would take thousands of walks. */
CASE(types, a_long_list_may_be_nested)
{
    enum { RUNS = 90000, PERIOD = 9, COPIES = 3 };
    static int lengths[RUNS], places[RUNS];
    static short values[COPIES][RUNS / 3 * PERIOD];
    unsigned long long calls = counter("bcast_calls");
    MPI_Datatype list, padded, nested;

    for (int i = 0, place = 0; i < RUNS; place += lengths[i++] + 1) {
        lengths[i] = 1 + i % 3;
        places[i] = place;
    }
    MPI_Type_indexed(RUNS, lengths, places, MPI_SHORT, &list);
    MPI_Type_create_resized(list, 0, sizeof values[0], &padded);
    MPI_Type_contiguous(COPIES, padded, &nested);
    MPI_Type_commit(&nested);
    for (int copy = 0; copy < COPIES; copy++)
        for (size_t i = 0; i < COUNT_OF(values[0]); i++)
            values[copy][i] = (short)(world.rank == 0 ? (int)(i % 30011) + copy : -1);
    count_walks_over(nested);
    MPI_Bcast(values, 1, nested, 0, MPI_COMM_WORLD);

    int walks = walks_counted();
    if (walks < 1 || walks > 2 * COPIES)
        fail("%d walks over a list that has %d copies", walks, COPIES);
    for (int copy = 0; copy < COPIES && world.rank > 0; copy++)
        for (size_t i = 0; i < COUNT_OF(values[0]); i++) {
            bool gap = i % PERIOD == 1 || i % PERIOD == 4 || i % PERIOD == 8;

            EXPECT(values[copy][i] == (gap ? -1 : (int)(i % 30011) + copy));
        }
    EXPECT(counter("bcast_calls") > calls);
    MPI_Type_free(&list), MPI_Type_free(&padded), MPI_Type_free(&nested);
}
