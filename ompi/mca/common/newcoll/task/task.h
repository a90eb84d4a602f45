/* One call, in any form.
 *
 * It is opened once, and closed once. In between it is started, advanced until done, and
 * finished: once, or for a persistent request any number of times. A task runs the moves that its
 * team's cache has for it, or else has an execution. None of this waits. One thread uses a
 * task at a time.
 */
#ifndef NEWCOLL_ENGINE_TASK_TASK_H
#define NEWCOLL_ENGINE_TASK_TASK_H

#include "ompi/mca/common/newcoll/exec/run.h"
#include "ompi/mca/common/newcoll/task/execution.h"

enum { SHORT_INPUT = 64 };

typedef struct {
    team_t *team;
    form_t form;
    arguments_t arguments; /* unless they are kept, their `user` lasts only through the start */
    bool is_kept;
    entry_t *entry;         /* NULL if the call has none in the cache */
    execution_t *execution; /* NULL if it runs the entry's moves; both are for a void call */
    size_t copied_bytes;    /* of the input, if the call works from a copy of it */

    /* Of the present start. */
    lane_t *lane;
    int refusal; /* an error class, if it may not run at all */
    uint64_t began;
    char *copy;
    alignas(PIECE_UNIT) char short_copy[SHORT_INPUT];
    char *origins[SPACE_OUTPUT + 1]; /* of the two buffers, if they are dense */
    run_t run;
} task_t;

/* Returns an error class, after which the task needs no closing. There is no team if memory has run
 * out. A nonblocking form needs `kept`, where the task keeps as much of the call as it needs later.
 */
int task_open(task_t *task, team_t *team, const newcoll_call_t *call, form_t form, kept_t *kept);

/* For a task that will not start again: gives back all but its entry, which tells the cache that
 * the call is still outstanding. */
void task_retire(task_t *task);
void task_close(task_t *task);

/* Whether the call has no messages on any rank, or this rank has no part in it. */
static inline bool task_is_void(const task_t *task)
{
    return !task->entry && !task->execution;
}

/* Takes a short input at once. It sends nothing, so the lane may still be busy. */
void task_start(task_t *task, lane_t *lane);

/* Once the earlier calls of the lane are done. */
progress_t task_advance(task_t *task);

/* Whether it may be waiting for the PML, which only Open MPI's progress moves. */
bool task_waits_for_pml(const task_t *task);

/* Returns the call's error class. */
int task_finish(task_t *task);

/* In place of task_start, for a persistent request that is being made: only compares its arguments
 * with the other ranks', as coll_newcoll_check asks. */
void task_start_check(task_t *task, lane_t *lane);

#endif
