/* Vectors that are too long for a second copy. */
#include "test/mpi/reductions/problem.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>

static size_t peak_bytes(void)
{
    struct rusage usage;

    getrusage(RUSAGE_SELF, &usage);
    return (size_t)usage.ru_maxrss * KIB;
}

static void add_first_of_two(void *in, void *inout, int *count, MPI_Datatype *type)
{
    (void)type;
    for (size_t i = 0; i < 2 * (size_t)*count; i += 2)
        ((uint64_t *)inout)[i] += ((const uint64_t *)in)[i];
}

CASE(scratch, scratch_does_not_grow_with_the_vector)
{
    const size_t bytes = 96 * MIB;
    char *send = memset(reserve(bytes), 1, bytes), *receive = memset(reserve(bytes), 1, bytes);
    int *counts = allocated(calloc((size_t)world.size, sizeof *counts));
    size_t before = peak_bytes();
    MPI_Datatype spaced;
    MPI_Op add;

    MPI_Type_create_resized(MPI_UINT64_T, 0, 16, &spaced);
    MPI_Type_commit(&spaced);
    MPI_Op_create(add_first_of_two, true, &add);
    for (int variant = 0; variant < 2 * REDUCTIONS; variant++) {
        operation_t operation = variant_operation(variant);
        bool plain = variant < REDUCTIONS,
             in_place = !plain && (operation != OP_REDUCE || world.rank == 0);
        int count = (int)(bytes / (plain ? 8 : 16)), block = count / world.size;

        for (int rank = 0; rank < world.size; rank++)
            counts[rank] = block;
        test_begin("the scratch of %s, variant %d", operation_name(operation), variant);
        complete(&(invocation_t){operation,
                                 plain ? BLOCKING : NONBLOCKING,
                                 {.buffer = in_place ? MPI_IN_PLACE : send},
                                 {receive, operation == OP_REDUCE_SCATTER_BLOCK ? block : count,
                                  plain ? MPI_UINT64_T : spaced, .counts = counts},
                                 plain ? MPI_SUM : add,
                                 0,
                                 .comm = MPI_COMM_WORLD});
        EXPECT(peak_bytes() - before < bytes / 3);
    }
    MPI_Op_free(&add);
    MPI_Type_free(&spaced);
    free(counts);
    munmap(send, bytes);
    munmap(receive, bytes);
}

/* The input is zero but for a few marks, so most of it takes no memory. */
CASE(huge, counts_may_sum_past_int_max)
{
    enum { BLOCK = (1 << 30) + 1000, MARKS = 9, STEP = BLOCK / (MARKS - 1) - 1 };
    uint8_t *send = reserve(2 * (size_t)BLOCK), *receive = reserve(BLOCK);
    const operation_t scatters[] = {OP_REDUCE_SCATTER, OP_REDUCE_SCATTER_BLOCK};

    EXPECT(world.size == 2);
    for (size_t turn = 0; turn < COUNT_OF(scatters); turn++) {
        for (size_t mark = 0; mark < 2 * (size_t)MARKS; mark++)
            send[mark / MARKS * BLOCK + mark % MARKS * STEP] =
                (uint8_t)(1 + mark + turn + (size_t)world.rank);
        test_begin("%s past INT_MAX", operation_name(scatters[turn]));
        complete(
            &(invocation_t){scatters[turn],
                            BLOCKING,
                            {.buffer = send},
                            {receive, BLOCK, MPI_UINT8_T, .counts = (const int[]){BLOCK, BLOCK}},
                            MPI_SUM,
                            0,
                            .comm = MPI_COMM_WORLD});
        for (size_t mark = 0; mark < MARKS; mark++) {
            EXPECT(receive[mark * STEP] == 2 * ((size_t)world.rank * MARKS + mark + turn) + 3);
            receive[mark * STEP] = 0;
        }
        EXPECT(memcmp(receive, receive + 1, BLOCK - 1) == 0);
    }
    munmap(send, 2 * (size_t)BLOCK);
    munmap(receive, BLOCK);
}
