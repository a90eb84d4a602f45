/* One call on its way through its stages, each of which is a plan.
 *
 * The last stage moves the user's data. Those before it, each only when due, exchange what that
 * plan needs, so that no set-up ever waits. Tasks are pooled with all their memory. One thread
 * uses a task at a time.
 */
#ifndef NEWCOLL_ENGINE_TASK_TASK_H
#define NEWCOLL_ENGINE_TASK_TASK_H

#include "ompi/mca/common/newcoll/data/arguments.h"
#include "ompi/mca/common/newcoll/exec/executor.h"
#include "ompi/mca/common/newcoll/team/cache.h"

typedef struct task {
    lane_t *lane; /* where its messages go now */
    lane_t *home; /* where its data will go: the same, but while a persistent request is made */
    const arguments_t *arguments;
    form_t form;
    call_t call;
    view_t input, output;
    const algorithm_t *algorithm; /* NULL until chosen, and if there is nothing to move */
    const plan_t *plan;           /* for the data */

    size_t stage;
    bool preparing;  /* a persistent request, so that it stops before the data */
    bool tells_tags; /* see own_lane_t */
    bool running;    /* the stage's plan */
    int error;
    uint64_t began;
    plan_t prelude; /* of an earlier stage: its output is its notes */
    int answer;     /* what an earlier stage leaves for a later one */
    executor_t executor;
    cache_t cache;
    entry_t *entry; /* the call's place in it */
    struct task *next_idle;
} task_t;

typedef struct {
    /* Builds task->prelude, which is empty, if the stage is due. */
    bool (*begin)(task_t *task);
    /* Optional: draws the conclusion from the notes, and returns an error class. */
    int (*end)(task_t *task);
} stage_t;

extern const stage_t stage_descriptions, stage_outcomes; /* argument_check.c */
extern const stage_t stage_survey, stage_second_survey;  /* choice.c */
extern const stage_t stage_tags;                         /* tags.c */

/* The arguments must outlast the task. NULL when memory is exhausted. */
task_t *task_open(lane_t *home, form_t form, const policy_t *policy, const arguments_t *arguments);
progress_t task_advance(task_t *task);

/* Advances the task until it is done. */
void task_complete(task_t *task);

/* Takes a persistent task as far as it goes before its first start. That waits for the other ranks
 * only if it tells tags or checks arguments. */
void task_prepare(task_t *task, bool tells_tags);

/* Starts a persistent task that is not under way. */
void task_restart(task_t *task);

/* Returns the task's error class. */
int task_close(task_t *task);

/* Empties the pool. */
void tasks_free(void);

/* These two return false when memory is exhausted. The first makes sure of task->plan once the
 * survey is over. The second does so if there is none, nor any other stage; else it leaves NULL. */
bool task_plan(task_t *task);
bool task_plan_alone(task_t *task);

/* Whether the call has no stage at all. */
static inline bool task_is_void(const task_t *task)
{
    return arguments_are_void(task->arguments, task->call.remote_size > 0);
}

/* What the counters show. */
static inline size_t task_bytes(const task_t *task)
{
    return task->call.output.start ? view_bytes(&task->output)
                                   : task->call.output.each *
                                         (size_t)max_int(call_blocks(&task->call, SPACE_OUTPUT), 1);
}

#endif
