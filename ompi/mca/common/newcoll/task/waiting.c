#include "ompi/mca/common/newcoll/task/waiting.h"

#include <sched.h>
#include <time.h>

#include "ompi/mca/common/newcoll/openmpi/process.h"
#include "ompi/mca/common/newcoll/task/progress.h"

/* Times are in nanoseconds. */
enum {
    BETWEEN_YIELDS = 10000,  /* of a wait that spins */
    SHORTEST_SWITCH = 3000,  /* a yield that takes longer has let another thread run */
    LONGEST_TURN = 1000000,  /* and after one that takes longer still, that thread does not yield */
    SHORTEST_SLEEP = 50000,  /* the kernel's timer slack, which it adds to every sleep */
    LONGEST_SLEEP = 1000000, /* before Open MPI's progress has its turn again */
    BEFORE_SLEEP = 2000      /* for stores that were on their way when the sleep was announced */
};

enum { POLLS_BETWEEN_PROGRESS = 32, POLLS_BETWEEN_CLOCKS = 8, YIELDS_BEFORE_NAPPING = 64 };

/* A job that is ready waits for so many polls at most. */
enum { SPINS_AT_ONCE = 8 };

/* Open MPI looks at some of its transports only once in so many calls. */
enum { POLLS_BEFORE_SLEEP = 8 };

/* What the last yields have shown of this process's core. Threads may spoil each other's counts. */
static struct {
    atomic_int yields_due;           /* another thread wants it, and gives it back */
    _Atomic uint64_t no_yield_until; /* one wants it, and keeps it for a whole time slice */
} core;

enum { YIELDS_WHEN_WANTED = 64, TURNS_WITHOUT_YIELDING = 10 };

static int yields_due(void)
{
    return atomic_load_explicit(&core.yields_due, memory_order_relaxed);
}

static void yield(uint64_t began)
{
    sched_yield();

    uint64_t now = clock_nanoseconds(), spent = now - began;
    int due = spent > LONGEST_TURN      ? 0
              : spent > SHORTEST_SWITCH ? YIELDS_WHEN_WANTED
                                        : max_int(yields_due() - 1, 0);
    atomic_store_explicit(&core.yields_due, due, memory_order_relaxed);
    if (spent > LONGEST_TURN)
        core.no_yield_until =
            now + TURNS_WITHOUT_YIELDING * min_size(spent, 10 * (size_t)LONGEST_TURN);
}

/* Only the channel wakes a sleeper. A message through the PML waits for the sleep's end, at each
 * level of a tree, so a sleep is a part of the time waited that shrinks as the job grows. */
static uint64_t sleep_after(uint64_t waited)
{
    return min_size(waited / (64 * (size_t)max_int(ceil_log2(ompi_process_info.num_procs), 2)),
                    LONGEST_SLEEP);
}

static bool others_need_progress(void)
{
    return process_has_windows() || process_has_symmetric_heap() || process_has_messages_pending();
}

/* The caller polls between the announcement and the sleep, so that no waking is lost. */
static void begin_sleep(patience_t *patience, uint64_t now, uint64_t length)
{
    patience->announcement = node.channel ? channel_announce_sleep(node.channel) : 0;
    patience->announced = now;
    patience->length = length;
    patience->polls_left = length >= SHORTEST_SLEEP ? POLLS_BEFORE_SLEEP : 1;
}

/* Any event of Open MPI's, or of another call, means that the wait begins anew. */
static void continue_sleep(patience_t *patience)
{
    unsigned moves = progress_moves();

    if (process_progress() || progress_moves() != moves) {
        *patience = (patience_t){0};
        return;
    }
    if (--patience->polls_left > 0 || clock_nanoseconds() - patience->announced < BEFORE_SLEEP) {
        patience->polls_left = max_int(patience->polls_left, 1);
        return;
    }
    if (node.channel)
        channel_sleep(node.channel, patience->announcement, patience->length);
    else
        nanosleep(&(struct timespec){.tv_nsec = (long)patience->length}, NULL);
    patience->has_slept = true;
}

/* Returns whether the wait has turned to sleeping. */
static bool turns_to_sleep(patience_t *patience, uint64_t now)
{
    uint64_t length = sleep_after(now - patience->began);

    if (length < SHORTEST_SLEEP || now < patience->needed_until)
        return false;
    if (!patience->has_slept_long && others_need_progress()) {
        patience->needed_until = now + (now - patience->began);
        return false;
    }
    patience->has_slept_long = true;
    begin_sleep(patience, now, length);
    return true;
}

/* Ranks that only yield look busy, so the kernel may leave those with work on one core. A nap lasts
 * as long as the timer slack. Nobody ends it early: among many ranks on few cores, that costs more
 * than it gains. */
static void nap(void)
{
    opal_progress();
    nanosleep(&(struct timespec){.tv_nsec = 1}, NULL);
}

static void give_way(patience_t *patience, bool for_pml)
{
    bool is_told = cores_are_shared();
    uint64_t now = is_told && patience->polls < YIELDS_BEFORE_NAPPING ? 0 : clock_nanoseconds();

    patience->began = patience->began ? patience->began : now;
    if (now && turns_to_sleep(patience, now))
        return;
    if (now && is_told && !for_pml && !process_has_windows()) {
        nap();
        return;
    }

    bool progresses =
        for_pml || patience->polls % POLLS_BETWEEN_PROGRESS == 0 || process_has_windows();
    if (progresses)
        opal_progress();
    if (!is_told)
        yield(progresses ? clock_nanoseconds() : now);
    else if (!progresses)
        sched_yield();
}

/* Beside a thread that keeps the core, a sleeper gets it back sooner than one who yields. */
static void look_up_from_spinning(patience_t *patience, bool for_pml)
{
    uint64_t now = clock_nanoseconds();

    if (!patience->began)
        patience->began = patience->yielded = now;
    if (!patience->has_slept && now - patience->yielded < BETWEEN_YIELDS)
        return;

    bool may_yield = now >= core.no_yield_until;
    patience->yielded = now;
    patience->has_slept = false;
    if (turns_to_sleep(patience, now))
        return;
    if (may_yield)
        yield(now);
    else if (!for_pml && !process_has_windows())
        begin_sleep(patience, now, 1);
}

/* Even a wait for shared memory keeps Open MPI going: the peer may be stuck in a send to us. */
__attribute__((noinline)) void wait_or_choose_how(patience_t *patience, bool for_pml)
{
    if (progress_is_due()) {
        progress_run();
        return;
    }
    patience->polls++;
    if (patience->polls_left > 0) {
        continue_sleep(patience);
    } else if (cores_are_shared() || yields_due() > 0) {
        give_way(patience, for_pml);
    } else if (patience->has_slept) {
        look_up_from_spinning(patience, for_pml);
    } else if (for_pml || patience->polls % POLLS_BETWEEN_PROGRESS == 0) {
        opal_progress();
        if (patience->polls % POLLS_BETWEEN_CLOCKS == 0)
            look_up_from_spinning(patience, for_pml);
    } else {
        patience->spins = SPINS_AT_ONCE - 1 - patience->polls % SPINS_AT_ONCE;
        patience->polls += patience->spins;
        relax();
    }
}
