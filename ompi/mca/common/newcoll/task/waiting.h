/* What a thread does while the call that it waits for stands still.
 *
 * It spins first, since most waits are short, and yields now and then. If that shows that another
 * thread wants the core, later waits give way at once. A long wait sleeps, unless other ranks may
 * need this one's progress.
 */
#ifndef NEWCOLL_ENGINE_TASK_WAITING_H
#define NEWCOLL_ENGINE_TASK_WAITING_H

#include "ompi/mca/common/newcoll/task/task.h"

/* Zeroed when a wait begins, and again whenever the call has moved. */
typedef struct {
    unsigned polls;
    unsigned spins; /* that come next; they are among the polls already */
    int polls_left; /* before a sleep that has been announced */
    uint32_t announcement;
    bool has_slept;                                           /* just now */
    bool has_slept_long;                                      /* so nobody else needs this rank */
    uint64_t began, yielded, announced, length, needed_until; /* nanoseconds */
} patience_t;

/* A loop with no pause in it is slow to leave, and takes the line from the peer as it writes. */
static inline void relax(void)
{
#if defined __x86_64__
    __builtin_ia32_pause();
#elif defined __aarch64__
    __asm__ volatile("yield");
#endif
}

void wait_or_choose_how(patience_t *patience, bool for_pml);

static inline void wait_a_little(patience_t *patience, bool for_pml)
{
    if (patience->spins > 0) {
        patience->spins--;
        relax();
    } else {
        wait_or_choose_how(patience, for_pml);
    }
}

/* Advances a task that has started until it is done, and finishes it. */
static inline int task_wait(task_t *task)
{
    patience_t patience;
    bool has_waited = false;

    for (progress_t progress; (progress = task_advance(task)) != PROGRESS_DONE; has_waited = true) {
        if (progress == PROGRESS_SOME || !has_waited)
            patience = (patience_t){0};
        wait_a_little(&patience, task_waits_for_pml(task));
    }
    return task_finish(task);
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
