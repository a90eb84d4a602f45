/* Times an OpenSHMEM collective over all PEs, from 8 B to 16 MiB a PE, with whichever scoll
 * component the job selects. Prints the slowest PE's mean time for each size.
 *
 * Buffers are page-aligned in the symmetric heap. Before each call the source is rewritten and the
 * PEs meet in a barrier, neither of which is timed; a broadcast's root rotates. Barriers are
 * timed back to back, as one size of 0 bytes. `sum` adds doubles, and an alltoall's size is that of
 * one block.
 * perf/shmem-compare runs this beside the stock components.
 */
#include <shmem.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { LARGEST = 16 << 20, BYTES_TIMED = 64 << 20, FEWEST_CALLS = 16, MOST_CALLS = 2000 };
enum { BARRIERS = 200000 };

typedef enum { BROADCAST, FCOLLECT, COLLECT, SUM, ALLTOALL, BARRIER, OPERATIONS } operation_t;

static const char *const names[OPERATIONS] = {"broadcast", "fcollect", "collect",
                                              "sum",       "alltoall", "barrier"};

static long sync_arrays[2][SHMEM_SYNC_SIZE], reduce_sync[SHMEM_REDUCE_SYNC_SIZE];
static double *source, *target, *work;

static double microseconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static size_t blocks_in_source(operation_t operation)
{
    return operation == ALLTOALL ? (size_t)shmem_n_pes() : 1;
}

static size_t blocks_in_target(operation_t operation)
{
    return operation == BROADCAST || operation == SUM ? 1 : (size_t)shmem_n_pes();
}

static void call(operation_t operation, size_t count, int root, long *sync)
{
    int pes = shmem_n_pes();

    if (operation == BROADCAST)
        shmem_broadcast64(target, source, count, root, 0, 0, pes, sync);
    else if (operation == FCOLLECT)
        shmem_fcollect64(target, source, count, 0, 0, pes, sync);
    else if (operation == COLLECT)
        shmem_collect64(target, source, count, 0, 0, pes, sync);
    else if (operation == SUM)
        shmem_double_sum_to_all(target, source, (int)count, 0, 0, pes, work, sync);
    else
        shmem_alltoall64(target, source, count, 0, 0, pes, sync);
}

/* Eight of them make an ordinary double. */
static int byte_of(int number)
{
    return 0x40 + number % 16;
}

static bool has_arrived(operation_t operation, size_t count, int number)
{
    double wanted, first = target[0], last = target[count * blocks_in_target(operation) - 1];

    memset(&wanted, byte_of(number), sizeof wanted);
    wanted *= operation == SUM ? shmem_n_pes() : 1;
    return first == last && first > wanted * (1 - 1e-9) && first < wanted * (1 + 1e-9);
}

static double time_call(operation_t operation, size_t bytes, int number)
{
    int root = number % shmem_n_pes();
    size_t count = bytes / sizeof(double);
    bool sends = operation != BROADCAST || shmem_my_pe() == root;

    if (sends)
        memset(source, byte_of(number), bytes * blocks_in_source(operation));
    shmem_barrier_all();

    double start = microseconds();
    call(operation, count, root, sync_arrays[number % 2]);
    double elapsed = microseconds() - start;

    /* A component that works with puts may return while a peer still reads our source. */
    shmem_barrier_all();
    if ((operation != BROADCAST || !sends) && !has_arrived(operation, count, number)) {
        fprintf(stderr, "%s of %zu bytes delivered wrong data\n", names[operation], bytes);
        shmem_global_exit(EXIT_FAILURE);
    }
    return elapsed;
}

static double time_size(operation_t operation, size_t bytes)
{
    int calls = (int)(BYTES_TIMED / bytes);
    double mean = 0;

    calls = calls < FEWEST_CALLS ? FEWEST_CALLS : calls > MOST_CALLS ? MOST_CALLS : calls;
    for (int i = 0; i < calls / 4; i++)
        time_call(operation, bytes, i);
    for (int i = 0; i < calls; i++)
        mean += time_call(operation, bytes, i) / calls;
    return mean;
}

static double time_barriers(int calls)
{
    double start = microseconds();

    for (int i = 0; i < calls; i++)
        shmem_barrier_all();
    return (microseconds() - start) / calls;
}

static void print_slowest(size_t bytes, double time)
{
    static double own, slowest;

    own = time;
    shmem_barrier_all();
    shmem_double_max_to_all(&slowest, &own, 1, 0, 0, shmem_n_pes(), work, reduce_sync);
    if (shmem_my_pe() == 0)
        printf("Microseconds for %zu bytes: %.4f\n", bytes, slowest);
}

static void prepare(operation_t operation)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);

    for (int i = 0; i < SHMEM_SYNC_SIZE; i++)
        sync_arrays[0][i] = sync_arrays[1][i] = SHMEM_SYNC_VALUE;
    for (int i = 0; i < SHMEM_REDUCE_SYNC_SIZE; i++)
        reduce_sync[i] = SHMEM_SYNC_VALUE;
    source = shmem_align(page, LARGEST * blocks_in_source(operation));
    target = shmem_align(page, LARGEST * blocks_in_target(operation));
    work = shmem_align(page, LARGEST / 2 + sizeof *work);
    if (!source || !target || !work) {
        fputs("the symmetric heap is too small: raise SHMEM_SYMMETRIC_SIZE\n", stderr);
        shmem_global_exit(EXIT_FAILURE);
    }
}

int main(int argc, char **argv)
{
    operation_t operation = BROADCAST;

    while (argc == 2 && operation < OPERATIONS && strcmp(argv[1], names[operation]) != 0)
        operation++;
    if (argc != 2 || operation == OPERATIONS) {
        fprintf(stderr, "usage: %s broadcast|fcollect|collect|sum|alltoall|barrier\n", argv[0]);
        return 2;
    }

    shmem_init();
    prepare(operation);
    if (operation == BARRIER) {
        time_barriers(BARRIERS / 4);
        print_slowest(0, time_barriers(BARRIERS));
    }
    for (size_t bytes = 8; operation != BARRIER && bytes <= LARGEST; bytes *= 2)
        print_slowest(bytes, time_size(operation, bytes));
    shmem_finalize();
    return 0;
}
