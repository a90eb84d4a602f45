/* A program for MPI's standard ABI, whose handles and constants are not Open MPI's own. It is for
 * 4 ranks, and exits with 0 if its results were right.
 */
#include <link.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#if MPI_VERSION >= 5

#define EXPECT(condition) ((condition) ? (void)0 : fail(__LINE__))

enum { RANKS = 4, ROUNDS = 12, OVERLAPPING = 6 };

static int rank;

static void fail(int line)
{
    fprintf(stderr, "rank %d: the expectation in line %d is wrong\n", rank, line);
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
}

/* An element is a number and ten to the power of its digits. */
static MPI_Datatype digits;

static void append_large(void *in, void *inout, MPI_Count *count, MPI_Datatype *type)
{
    const int *left = in;
    int *right = inout;

    EXPECT(*type == digits || *type == MPI_2INT);
    for (MPI_Count i = 0; i < 2 * *count; i += 2) {
        right[i] += left[i] * right[i + 1];
        right[i + 1] *= left[i + 1];
    }
}

static void append(void *in, void *inout, int *count, MPI_Datatype *type)
{
    append_large(in, inout, &(MPI_Count){*count}, type);
}

static void reduce_with_own_operations(void)
{
    MPI_Request request;
    MPI_Op ops[2];

    MPI_Type_contiguous(2, MPI_INT, &digits);
    MPI_Type_commit(&digits);
    MPI_Op_create(append, 0, &ops[0]);
    MPI_Op_create_c(append_large, 0, &ops[1]);
    for (int i = 0; i < 4; i++) {
        MPI_Datatype type = i / 2 ? digits : MPI_2INT;
        int own[] = {rank + 1, 10}, blocking[] = {rank + 1, 10}, persistent[2];

        MPI_Allreduce(MPI_IN_PLACE, blocking, 1, type, ops[i % 2], MPI_COMM_WORLD);
        MPI_Allreduce_init_c(own, persistent, 1, type, ops[i % 2], MPI_COMM_WORLD, MPI_INFO_NULL,
                             &request);
        MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        MPI_Request_free(&request);
        EXPECT(blocking[0] == 1234 && persistent[0] == 1234);
    }
    MPI_Op_free(&ops[0]);
    MPI_Op_free(&ops[1]);
    MPI_Type_free(&digits);
}

/* These calls look just like Open MPI's own, and the ranks make progress at different points. */
static void duplicate_among_calls(int round)
{
    MPI_Request requests[OVERLAPPING + 1];
    int values[OVERLAPPING], results[OVERLAPPING], done;
    MPI_Comm copy;

    MPI_Comm_idup(MPI_COMM_WORLD, &copy, &requests[OVERLAPPING]);
    for (int i = 0; i < OVERLAPPING; i++) {
        for (int poll = 0; (rank + round + i) % 3 == 0 && poll < 10; poll++) {
            MPI_Request_get_status(requests[OVERLAPPING], &done, MPI_STATUS_IGNORE);
            usleep(20);
        }
        values[i] = 1000 * i + rank;
        if (round % 2)
            MPI_Iallreduce(&values[i], &results[i], 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD,
                           &requests[i]);
        else
            MPI_Iallreduce_c(&values[i], &results[i], 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD,
                             &requests[i]);
    }
    MPI_Waitall(OVERLAPPING + 1, requests, MPI_STATUSES_IGNORE);
    for (int i = 0; i < OVERLAPPING; i++)
        EXPECT(results[i] == 1000 * i + RANKS - 1);
    MPI_Barrier(copy);
    MPI_Comm_free(&copy);
}

/* The bindings translate an array of types, and free the copy when the request completes. */
static void move_listed_blocks(void)
{
    const MPI_Datatype types[RANKS] = {MPI_INT, MPI_INT, MPI_INT, MPI_INT};
    const int ones[RANKS] = {1, 1, 1, 1}, bytes[RANKS] = {0, 4, 8, 12};
    const MPI_Count large_ones[RANKS] = {1, 1, 1, 1};
    const MPI_Aint backwards[RANKS] = {3, 2, 1, 0};
    int sent[RANKS], received[RANKS], gathered[RANKS];
    MPI_Request requests[2];

    for (int i = 0; i < RANKS; i++)
        sent[i] = 10 * rank + i;
    MPI_Ialltoallw(sent, ones, bytes, types, received, ones, bytes, types, MPI_COMM_WORLD,
                   &requests[0]);
    MPI_Iallgatherv_c(&rank, 1, MPI_INT, gathered, large_ones, backwards, MPI_INT, MPI_COMM_WORLD,
                      &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    for (int i = 0; i < RANKS; i++)
        EXPECT(received[i] == 10 * i + rank && gathered[i] == RANKS - 1 - i);
}

static void broadcast_between_groups(void)
{
    MPI_Comm half, inter;
    int word = rank;

    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &half);
    MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, 1 - rank % 2, 0, &inter);
    MPI_Bcast(&word, 1, MPI_INT, rank % 2 ? 0 : rank == 0 ? MPI_ROOT : MPI_PROC_NULL, inter);
    EXPECT(word == (rank % 2 ? 0 : rank));
    MPI_Comm_free(&inter);
    MPI_Comm_free(&half);
}

static int is_other_abi(struct dl_phdr_info *object, size_t size, void *context)
{
    (void)size, (void)context;
    return strstr(object->dlpi_name, "/libmpi.so") != NULL;
}

int main(void)
{
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    EXPECT(!dl_iterate_phdr(is_other_abi, NULL));
    reduce_with_own_operations();
    for (int round = 0; round < ROUNDS; round++)
        duplicate_among_calls(round);
    move_listed_blocks();
    broadcast_between_groups();
    MPI_Finalize();
    return EXIT_SUCCESS;
}

#endif
