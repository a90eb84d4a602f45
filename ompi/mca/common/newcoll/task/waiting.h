/* What a blocking call does while it has nothing to do. */
#ifndef NEWCOLL_ENGINE_TASK_WAITING_H
#define NEWCOLL_ENGINE_TASK_WAITING_H

#include "ompi/mca/common/newcoll/task/task.h"

/* Zeroed when a wait begins, and again whenever the call has moved. */
typedef struct {
    unsigned polls;
} patience_t;

void wait_a_little(patience_t *patience, bool for_pml);

/* Advances a task that has started until it is done, and finishes it. */
static inline int task_wait(task_t *task)
{
    patience_t patience = {0};

    for (progress_t progress; (progress = task_advance(task)) != PROGRESS_DONE;) {
        if (progress == PROGRESS_SOME)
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
