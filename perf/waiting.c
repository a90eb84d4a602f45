/* What a long wait in a collective costs, with whichever component the job selects: the processor
 * time that the waiting ranks use, and how late they notice that the wait is over. All ranks must
 * be on one node, since they compare readings of its clock.
 *
 *     newcoll compare --figure Waiting -- mpirun -n 2 perf/waiting
 */
#include <mpi.h>
#include <stdio.h>
#include <time.h>

#include "tools/measure/statistics.h"

enum { WAITS = 11, LATE_NANOSECONDS = 50000000, LATE_RANK = 0 };

typedef struct {
    double busy_percent, delay_microseconds;
} cost_t;

static double seconds_on(clockid_t clock)
{
    struct timespec now;

    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static double most_of_any_rank(double value)
{
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return value;
}

static cost_t wait_once(int rank)
{
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == LATE_RANK)
        nanosleep(&(struct timespec){.tv_nsec = LATE_NANOSECONDS}, NULL);

    double used = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
    double entered = seconds_on(CLOCK_MONOTONIC);
    double last_entered = most_of_any_rank(entered);
    double left = seconds_on(CLOCK_MONOTONIC);
    used = seconds_on(CLOCK_PROCESS_CPUTIME_ID) - used;

    double busy = most_of_any_rank(rank == LATE_RANK ? 0 : used / (left - entered));
    double delay = most_of_any_rank(left - last_entered);
    return (cost_t){100 * busy, 1e6 * delay};
}

int main(int argc, char **argv)
{
    double busy[WAITS], delays[WAITS];
    int rank;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 0; i < WAITS; i++) {
        cost_t cost = wait_once(rank);

        busy[i] = cost.busy_percent;
        delays[i] = cost.delay_microseconds;
    }
    if (rank == 0) {
        printf("Waiting, percent of a core: %.1f\n", median(busy, WAITS));
        printf("Waiting, microseconds too long: %.1f\n", median(delays, WAITS));
    }
    MPI_Finalize();
    return 0;
}
