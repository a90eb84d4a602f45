#include "perf/shmem/calls.h"

#include "tools/measure/job.h"
#include "tools/util/errors.h"

#include <shmem.h>
#include <string.h>
#include <unistd.h>

static long sync_arrays[2][SHMEM_SYNC_SIZE];
static double *source, *target, *work;

const char *routine_name(size_t routine)
{
    static const char *const names[ROUTINES] = {"barrier", "broadcast", "fcollect",
                                                "collect", "sum",       "alltoall"};

    return routine < ROUTINES ? names[routine] : NULL;
}

#ifdef SHMEM_TEAM_WORLD

bool calls_have_teams(void)
{
    return true;
}

static void call_on_team(routine_t routine, size_t count, int root)
{
    if (routine == BROADCAST)
        shmem_double_broadcast(SHMEM_TEAM_WORLD, target, source, count, root);
    else if (routine == FCOLLECT)
        shmem_double_fcollect(SHMEM_TEAM_WORLD, target, source, count);
    else if (routine == COLLECT)
        shmem_double_collect(SHMEM_TEAM_WORLD, target, source, count);
    else if (routine == SUM)
        shmem_double_sum_reduce(SHMEM_TEAM_WORLD, target, source, count);
    else
        shmem_double_alltoall(SHMEM_TEAM_WORLD, target, source, count);
}

#else

bool calls_have_teams(void)
{
    return false;
}

static void call_on_team(routine_t routine, size_t count, int root)
{
    (void)routine, (void)count, (void)root;
    fail("this shmem.h has no teams");
}

#endif

static void call_on_set(routine_t routine, size_t count, int root, long *sync)
{
    int pes = shmem_n_pes();

    if (routine == BROADCAST)
        shmem_broadcast64(target, source, count, root, 0, 0, pes, sync);
    else if (routine == FCOLLECT)
        shmem_fcollect64(target, source, count, 0, 0, pes, sync);
    else if (routine == COLLECT)
        shmem_collect64(target, source, count, 0, 0, pes, sync);
    else if (routine == SUM)
        shmem_double_sum_to_all(target, source, (int)count, 0, 0, pes, work, sync);
    else
        shmem_alltoall64(target, source, count, 0, 0, pes, sync);
}

static size_t doubles_in_target(const shmem_call_t *call)
{
    size_t blocks = call->routine == BROADCAST || call->routine == SUM ? 1 : (size_t)shmem_n_pes();

    return blocks * call->bytes / sizeof(double);
}

/* Eight of them make an ordinary double. */
static int byte_of(unsigned number)
{
    return 0x40 + (int)(number % 16);
}

static bool has_arrived(const shmem_call_t *call, unsigned number)
{
    double wanted, first = target[0], last = target[doubles_in_target(call) - 1];

    memset(&wanted, byte_of(number), sizeof wanted);
    wanted *= call->routine == SUM ? shmem_n_pes() : 1;
    return first == last && first > wanted * (1 - 1e-9) && first < wanted * (1 + 1e-9);
}

/* One word of each cache line is enough to bring the result to this core. */
static void read_result(const shmem_call_t *call)
{
    enum { DOUBLES_IN_A_LINE = 8 };
    const volatile double *result = target;

    for (size_t i = 0, count = doubles_in_target(call); i < count; i += DOUBLES_IN_A_LINE)
        (void)result[i];
}

static double time_call(const shmem_call_t *call)
{
    static unsigned calls;
    unsigned number = calls++;
    int root = (int)(number % (unsigned)shmem_n_pes());
    bool is_root = shmem_my_pe() == root, receives = call->routine != BROADCAST || !is_root;
    size_t count = call->bytes / sizeof(double);

    if (call->routine != BROADCAST || is_root)
        memset(source, byte_of(number),
               call->bytes * (call->routine == ALLTOALL ? (size_t)shmem_n_pes() : 1));
    MPI_Barrier(MPI_COMM_WORLD);

    double start = seconds_now();
    if (call->on_team)
        call_on_team(call->routine, count, root);
    else
        call_on_set(call->routine, count, root, sync_arrays[number % 2]);
    if (call->reads && receives)
        read_result(call);

    double seconds = seconds_now() - start;
    /* A component that works with puts may return while a peer still reads our source. */
    MPI_Barrier(MPI_COMM_WORLD);
    if (receives && !has_arrived(call, number))
        fail("a %s of %zu bytes delivered wrong data", routine_name(call->routine), call->bytes);
    return seconds;
}

static double time_barriers(int calls)
{
    MPI_Barrier(MPI_COMM_WORLD);

    double start = seconds_now();
    for (int i = 0; i < calls; i++)
        shmem_barrier_all();
    return seconds_now() - start;
}

double calls_time(const shmem_call_t *call, int calls)
{
    double seconds = 0;

    if (call->routine == BARRIER)
        return time_barriers(calls) / calls;
    for (int i = 0; i < calls; i++)
        seconds += time_call(call);
    return seconds / calls;
}

void calls_open(size_t largest)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE), bytes = largest * (size_t)shmem_n_pes();

    for (int i = 0; i < SHMEM_SYNC_SIZE; i++)
        sync_arrays[0][i] = sync_arrays[1][i] = SHMEM_SYNC_VALUE;
    source = shmem_align(page, bytes);
    target = shmem_align(page, bytes);
    work = shmem_align(page, largest / 2 + SHMEM_REDUCE_MIN_WRKDATA_SIZE * sizeof *work);
    if (!source || !target || !work)
        fail("the symmetric heap is too small: raise SHMEM_SYMMETRIC_SIZE");
    memset(source, 0, bytes);
    memset(target, 0, bytes);
    shmem_barrier_all();
}
