#include "ompi/mca/common/newcoll/task/progress_thread.h"

#include "core/base/poller.h"
#include "ompi/mca/common/newcoll/openmpi/process.h"
#include "ompi/mca/common/newcoll/openmpi/threads.h"
#include "ompi/mca/common/newcoll/runtime/say.h"
#include "ompi/mca/common/newcoll/task/progress.h"

/* More passes than this between two of the thread's mean that the program is waiting in MPI. */
enum { FEW_PASSES = 8 };

/* After so many calls that did not need the thread, its looks cost more than they may gain: each
 * takes the rank's core for some microseconds, and the other ranks wait for that too. */
enum { MANY_CALLS = 32 };

typedef enum { THREAD_UNDECIDED, THREAD_STARTING, THREAD_RUNNING, THREAD_OFF } thread_state_t;

static _Atomic thread_state_t state;
static atomic_bool is_standing_back;
static atomic_uint calls_left_under_way; /* threads may lose a count */

static poll_outcome_t poll(void)
{
    static unsigned passes_seen, calls_seen, calls_when_needed;
    unsigned passes = progress_passes(), calls = calls_left_under_way;
    bool is_polled = passes - passes_seen > FEW_PASSES, has_new_calls = calls != calls_seen;

    passes_seen = passes;
    calls_seen = calls;
    if (is_standing_back || !progress_has_jobs() || process_has_symmetric_heap())
        return has_new_calls && calls - calls_when_needed > MANY_CALLS ? POLL_SELDOM_NEEDED
                                                                       : POLL_NOT_NEEDED;
    if (is_polled)
        return POLL_NOT_NEEDED;
    calls_when_needed = calls;
    return progress_run_in_background() ? POLL_MOVED : POLL_WAITING;
}

static poller_t poller = {.poll = poll, .has_work = progress_has_jobs};

static void stop(void)
{
    if (atomic_exchange(&state, THREAD_OFF) == THREAD_RUNNING)
        poller_stop(&poller);
}

static bool leaves_out_a_reduction(void)
{
    for (operation_t operation = 0; operation < OP_COUNT; operation++)
        if (settings.left_out[operation] && operation_reduces(operation))
            return true;
    return false;
}

/* Returns why not, or NULL. */
static const char *start(void)
{
    const char *obstacle = threads_obstacle();

    if (obstacle)
        return obstacle;
    if (process_has_symmetric_heap())
        return "the program also uses OpenSHMEM, which may take no locks";
    if (settings.stages_device_memory)
        return "coll_newcoll_device is stage, and a device's memory may belong to one thread";
    if (leaves_out_a_reduction())
        return "coll_newcoll_operations leaves a reduction to Open MPI, whose progress would run "
               "the program's functions";
    if (!threads_call_before_finalize(stop))
        return "the program has no MPI_Finalize to end the thread";

    int error = poller_start(&poller);
    return error ? strerror(error) : NULL;
}

static __attribute__((noinline)) void decide(void)
{
    thread_state_t undecided = THREAD_UNDECIDED;

    if (!atomic_compare_exchange_strong(&state, &undecided, THREAD_STARTING))
        return;

    const char *obstacle = start();
    if (obstacle && settings.progress_thread == PROGRESS_THREAD_ALWAYS &&
        OMPI_PROC_MY_NAME->vpid == 0)
        newcoll_say("runs without its progress thread, since %s", obstacle);
    newcoll_verbose(VERBOSE_START_UP, "%s%s", obstacle ? "no progress thread, since " : "",
                    obstacle ? obstacle : "the progress thread has started");
    state = obstacle ? THREAD_OFF : THREAD_RUNNING;
}

void progress_thread_prepare(void)
{
    bool always = settings.progress_thread == PROGRESS_THREAD_ALWAYS;
    bool has_locks = threads_prepare(always);

    if (settings.progress_thread == PROGRESS_THREAD_NEVER || !(always || has_locks))
        state = THREAD_OFF;
}

void progress_thread_stand_back(bool stands_back)
{
    atomic_store_explicit(&is_standing_back, stands_back, memory_order_relaxed);
}

void progress_thread_rouse(void)
{
    if (state == THREAD_UNDECIDED)
        decide();
    if (state != THREAD_RUNNING)
        return;
    atomic_store_explicit(&calls_left_under_way, calls_left_under_way + 1, memory_order_relaxed);
    poller_rouse(&poller);
}
