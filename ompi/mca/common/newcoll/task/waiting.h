/* What a blocking call does while it has nothing to do. */
#ifndef NEWCOLL_ENGINE_EXEC_WAITING_H
#define NEWCOLL_ENGINE_EXEC_WAITING_H

#include <sched.h>
#include <stdatomic.h>
#include <time.h>

#include "ompi/mca/common/newcoll/openmpi/compat.h"

/* Zeroed when a wait begins. */
typedef struct {
    unsigned polls;
} patience_t;

enum { POLLS_BETWEEN_PROGRESS = 32, POLLS_BEFORE_NAPPING = 64, POLLS_BEFORE_YIELDING = 1 << 12 };

/* Open MPI sets this when the node has more ranks than cores. */
static inline bool cores_are_shared(void)
{
    return opal_progress_yield_when_idle;
}

/* A loop with no pause in it is slow to leave, and takes the line from the peer as it writes. */
static inline void relax(void)
{
#if defined __x86_64__
    __builtin_ia32_pause();
#elif defined __aarch64__
    __asm__ volatile("yield");
#endif
}

/* Ranks that only yield look busy, so the kernel may leave those with work on one core. The nap
 * lasts as long as the thread's timer slack, 50 microseconds by default. */
static inline void give_way(const patience_t *patience)
{
    if (patience->polls < POLLS_BEFORE_NAPPING) {
        sched_yield();
        return;
    }
    opal_progress();
    nanosleep(&(struct timespec){.tv_nsec = 1}, NULL);
}

/* Even a wait for shared memory keeps Open MPI going: the peer may be stuck in a send to us. */
static inline void wait_a_little(patience_t *patience, bool for_pml)
{
    if (++patience->polls % POLLS_BETWEEN_PROGRESS == 0 || for_pml) {
        opal_progress();
        if (patience->polls > POLLS_BEFORE_YIELDING && !cores_are_shared())
            sched_yield();
    } else if (cores_are_shared()) {
        give_way(patience);
    } else {
        relax();
    }
}

enum { CALLS_BETWEEN_PROGRESS = 64 };

/* A rank that always comes last never waits, and its loop of calls may go on until a send or a put
 * has arrived. A count that threads lose only puts the next turn off. */
static inline void progress_now_and_then(void)
{
    static _Atomic unsigned calls;
    unsigned count = atomic_load_explicit(&calls, memory_order_relaxed) + 1;

    atomic_store_explicit(&calls, count, memory_order_relaxed);
    if (count % CALLS_BETWEEN_PROGRESS == 0)
        opal_progress();
}

#endif
