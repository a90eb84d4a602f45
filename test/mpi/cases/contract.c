/* What programs get from Open MPI although MPI does not promise it. For 3 ranks or more. */
#include "test/mpi/cases/cases.h"

#include <pthread.h>
#include <stdlib.h>

#include "tools/util/persistent.h"

enum { UNTOUCHED = -1, LANES = 40 };

static int *filled(size_t count, int first, int step)
{
    int *values = allocated(malloc((count + 1) * sizeof *values));

    for (size_t i = 0; i <= count; i++)
        values[i] = first + (int)i * step;
    return values;
}

static bool holds(const int *values, size_t count, int first, int step)
{
    for (size_t i = 0; i < count; i++)
        if (values[i] != first + (int)i * step)
            return false;
    return true;
}

static void signal_others(int from)
{
    if (world.rank != from)
        MPI_Recv(NULL, 0, MPI_BYTE, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    for (int rank = 0; world.rank == from && rank < world.size; rank++)
        if (rank != from)
            MPI_Send(NULL, 0, MPI_BYTE, rank, 0, MPI_COMM_WORLD);
}

/* Rank 0 starts more calls than there are lanes before anybody else starts one. */
CASE(contract, a_short_input_is_taken_even_by_a_call_that_queues)
{
    for (int i = NONBLOCKING * OPERATIONS; i < TABLE; i++) {
        testbed_t testbed = fresh_testbed(false);
        trial_t trials[LANES];

        for (int call = 0; call < LANES; call++)
            trials[call] = prepare(&testbed, table_recipe(i, call % 2 ? TYPES_STRIDED : TYPES_BYTES,
                                                          call % 3 ? 8 : 600 / (size_t)world.size));
        if (world.rank != 0)
            signal_others(0);
        for (trial_t *trial = trials; trial < trials + LANES; trial++) {
            start(trial);
            if (trial->send.blocks) {
                memset(trial->send.actual, 0x5a, trial->send.bytes);
                memset(trial->send.expected, 0x5a, trial->send.bytes);
            }
        }
        if (world.rank == 0)
            signal_others(0);
        for (int call = 0; call < LANES; call++)
            retire(&trials[call]);
        MPI_Comm_free(&testbed.comm);
    }
}

/* Each pair is what is sent and the room for it, in ints. The PML cuts a message at 512 KiB. */
static const int lengths[][2] = {{3, 20},          {3, 300000},      {5000, 131072},
                                 {131072, 131073}, {131073, 400000}, {262144, 400000}};

static void scatter_into(MPI_Comm comm, int sent, int room, bool strided)
{
    int *counts = filled((size_t)world.size, sent, 0), *places = filled((size_t)world.size, 0, 1);
    int *source = filled((size_t)sent + (size_t)world.size, 0, 1), step = strided ? 2 : 1, class;
    int *target = filled((size_t)room * 2, UNTOUCHED, 0), fits = min_int(sent, room);
    MPI_Datatype type;

    MPI_Type_create_resized(MPI_INT, 0, step * (MPI_Aint)sizeof(int), &type);
    MPI_Type_commit(&type);
    MPI_Error_class(MPI_Scatterv(source, counts, places, MPI_INT,
                                 world.rank == 0 ? MPI_IN_PLACE : target, room, type, 0, comm),
                    &class);
    EXPECT(class == (world.rank > 0 && sent > room ? MPI_ERR_TRUNCATE : MPI_SUCCESS));
    for (int i = 0; world.rank > 0 && i <= 2 * room; i++)
        EXPECT(target[i] == (i % step == 0 && i / step < fits ? world.rank + i / step : UNTOUCHED));
    MPI_Type_free(&type);
    free(counts), free(places), free(source), free(target);
}

CASE(contract, a_receiver_with_more_room_gets_what_was_sent)
{
    unsigned long long calls = counter("scatterv_calls");

    for (size_t i = 0; i < 2 * COUNT_OF(lengths); i++)
        scatter_into(MPI_COMM_WORLD, lengths[i / 2][0], lengths[i / 2][1], i % 2);
    EXPECT(counter("scatterv_calls") == calls + 2 * COUNT_OF(lengths));
}

/* The rooms lie on both sides of the size up to which a blocking call may take a tree. */
CASE(contract, a_nonblocking_gather_or_scatter_may_name_more_room)
{
    static const size_t spares[] = {1, 100, 50000};

    for (int inter = 0; inter <= 1; inter++) {
        testbed_t testbed = fresh_testbed(inter);

        for (int i = NONBLOCKING * OPERATIONS; i < TABLE; i++) {
            recipe_t recipe = table_recipe(i, TYPES_BYTES, 100);

            if (recipe.operation != OP_GATHER && recipe.operation != OP_SCATTER)
                continue;
            for (size_t spare = 0; spare < COUNT_OF(spares); spare++) {
                recipe.spare = spares[spare];
                run(&testbed, recipe);
            }
        }
        MPI_Comm_free(&testbed.comm);
    }
}

/* The rest of a block's room holds what its owner has there, which here is the same everywhere. */
static void allgather_into(MPI_Comm comm, int sent, int room)
{
    size_t ranks = (size_t)world.size;
    int *counts = filled(ranks, room, 0), *places = filled(ranks, 0, room);
    int *own = filled((size_t)room, world.rank, 1);
    int *all = filled(ranks * (size_t)room, UNTOUCHED, 0);

    MPI_Allgatherv(own, world.rank == 0 ? room : sent, MPI_INT, all, counts, places, MPI_INT, comm);
    for (int rank = 0; rank < world.size; rank++) {
        size_t given = (size_t)(rank == 0 ? room : sent);

        EXPECT(holds(all + places[rank], given, rank, 1));
        EXPECT(holds(all + places[rank] + given, (size_t)room - given, UNTOUCHED, 0));
    }
    free(counts), free(places), free(own), free(all);
}

CASE(contract, a_rank_may_give_an_allgather_less_than_all_have_room_for)
{
    static const char *const choices[] = {"auto", "allgatherv use ring", "allgatherv use bruck",
                                          "allgatherv use circulant"};
    unsigned long long calls = counter("allgatherv_calls");

    for (size_t choice = 0; choice < COUNT_OF(choices); choice++) {
        testbed_t testbed = testbed_with_info("coll_newcoll_algorithm", choices[choice]);

        for (size_t i = 0; i < COUNT_OF(lengths); i++)
            allgather_into(testbed.comm, lengths[i][0], lengths[i][1]);
        allgather_into(testbed.comm, 0, 20);
        MPI_Comm_free(&testbed.comm);
    }
    EXPECT(counter("allgatherv_calls") == calls + COUNT_OF(choices) * (COUNT_OF(lengths) + 1));
}

/* Only for messages in fragments: for a shorter one, ob1 itself may overrun the buffer. */
CASE(contract, a_receiver_with_too_little_room_stays_in_step)
{
    testbed_t testbed = fresh_testbed(false);

    return_errors(testbed.comm);
    for (size_t i = 0; i < 2 * COUNT_OF(lengths); i++) {
        scatter_into(testbed.comm, max_int(lengths[i / 2][1], 131073), lengths[i / 2][0], i % 2);
        run(&testbed, table_recipe(OP_SCATTERV, TYPES_BYTES, MIB));
    }
    MPI_Comm_free(&testbed.comm);
}

static void expect_ranks(const int *all, int count)
{
    for (int rank = 0; rank < world.size; rank++)
        EXPECT(holds(all + (size_t)rank * (size_t)count, (size_t)count, rank * count, 1));
}

/* The single block lies at the array's start, or where it belongs. */
CASE(contract, a_send_buffer_may_lie_in_the_receive_buffer)
{
    static const int counts[] = {1, 100, 5000, 200000};
    unsigned long long calls = counter("blocking_calls");

    for (size_t i = 0; i < 4 * COUNT_OF(counts); i++) {
        int count = counts[i / 4], root = world.size - 1;
        int *all = filled((size_t)count * (size_t)world.size, 0, 1);
        int *own = all + (i % 2 ? (size_t)world.rank * (size_t)count : 0);

        MPI_Scatter(all, count, MPI_INT, own, count, MPI_INT, root, MPI_COMM_WORLD);
        EXPECT(holds(own, (size_t)count, world.rank * count, 1));
        if (i % 4 < 2)
            MPI_Allgather(own, count, MPI_INT, all, count, MPI_INT, MPI_COMM_WORLD);
        else
            MPI_Gather(own, count, MPI_INT, all, count, MPI_INT, root, MPI_COMM_WORLD);
        if (i % 4 < 2 || world.rank == root)
            expect_ranks(all, count);
        free(all);
    }
    EXPECT(counter("blocking_calls") == calls + 8 * COUNT_OF(counts));
}

/* The others wait in another MPI call meanwhile. */
static void broadcast_ahead(int calls)
{
    if (world.rank != 0)
        signal_others(0);
    for (int i = 0; i < calls; i++) {
        int value[16] = {world.rank == 0 ? i : UNTOUCHED};

        MPI_Bcast(value, COUNT_OF(value), MPI_INT, 0, MPI_COMM_WORLD);
        EXPECT(*value == i);
    }
    if (world.rank == 0)
        signal_others(0);
}

CASE(contract, a_root_is_never_stopped_by_receivers_that_take_nothing)
{
    unsigned long long calls = counter("bcast_calls");

    for (int round = 0; round < 500; round++)
        broadcast_ahead(1);
    broadcast_ahead(4000);
    EXPECT(counter("bcast_calls") == calls + 4500);
}

CASE(contract, a_communicator_may_have_70000_persistent_requests)
{
    enum { REQUESTS = 70000, STRIDE = 999 };
    static MPI_Request requests[REQUESTS];
    static int values[REQUESTS];
    unsigned long long calls = counter("persistent_calls");

    for (int i = 0; i < REQUESTS; i++) {
        values[i] = world.rank == 0 ? i : UNTOUCHED;
        PERSISTENT(Bcast)
        (&values[i], 1, MPI_INT, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[i]);
    }
    for (int i = 0; i <= REQUESTS / STRIDE; i++)
        MPI_Start(&requests[STRIDE * (size_t)(world.rank % 2 ? i : REQUESTS / STRIDE - i)]);
    MPI_Waitall(REQUESTS, requests, MPI_STATUSES_IGNORE);
    for (int i = 0; i < REQUESTS; i++) {
        EXPECT(values[i] == (i % STRIDE == 0 || world.rank == 0 ? i : UNTOUCHED));
        MPI_Request_free(&requests[i]);
    }
    EXPECT(counter("persistent_calls") == calls + REQUESTS / STRIDE + 1);
}

/* The function waits for another thread's call on this communicator. */
static MPI_Comm side;
static bool has_waited;

static void *broadcast_aside(void *unused)
{
    int value = 7;

    MPI_Bcast(&value, 1, MPI_INT, world.rank, side);
    return unused;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): MPI's type */
static void add_after_a_thread(void *in, void *inout, int *count, MPI_Datatype *type)
{
    pthread_t thread;

    (void)type;
    if (!has_waited && world.rank == 0) {
        EXPECT(pthread_create(&thread, NULL, broadcast_aside, NULL) == 0);
        pthread_join(thread, NULL);
        has_waited = true;
    }
    for (int i = 0; i < *count; i++)
        ((int *)inout)[i] += ((const int *)in)[i];
}

CASE(threads, a_function_of_the_user_holds_up_no_other_thread)
{
    MPI_Op op;

    MPI_Comm_dup(MPI_COMM_WORLD, &side);
    MPI_Op_create(add_after_a_thread, true, &op);
    for (int count = 1; count <= 100000; count *= 10) {
        int *values = filled((size_t)count, 0, 1), aside;

        has_waited = false;
        MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_INT, op, MPI_COMM_WORLD);
        EXPECT(holds(values, (size_t)count, 0, world.size));
        MPI_Bcast(&has_waited, 1, MPI_C_BOOL, 0, MPI_COMM_WORLD);
        EXPECT(has_waited);
        if (world.rank != 0)
            MPI_Bcast(&aside, 1, MPI_INT, 0, side);
        free(values);
    }
    MPI_Op_free(&op);
    MPI_Comm_free(&side);
}
