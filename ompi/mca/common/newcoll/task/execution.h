/* A call that the executor runs, on its way through its stages, each of which is a plan.
 *
 * The last stage moves the user's data. Those before it, each only when due, exchange what that
 * plan needs, so that no start ever waits. Executions are pooled with all their memory. One thread
 * uses an execution at a time.
 */
#ifndef NEWCOLL_ENGINE_TASK_EXECUTION_H
#define NEWCOLL_ENGINE_TASK_EXECUTION_H

#include "ompi/mca/common/newcoll/data/arguments.h"
#include "ompi/mca/common/newcoll/exec/executor.h"

typedef enum {
    STAGE_DESCRIPTIONS, /* these two only for coll_newcoll_check */
    STAGE_OUTCOMES,
    STAGE_SURVEY,
    STAGE_SECOND_SURVEY,
    STAGE_DATA,
    STAGE_END
} stage_number_t;

typedef struct execution {
    team_t *team;
    const arguments_t *arguments;
    call_t call;
    view_t views[SPACE_OUTPUT + 1];
    const algorithm_t *algorithm; /* NULL until chosen */
    const plan_t *plan;           /* for the data: the cache's, or `built`; NULL until known */
    plan_t built;

    /* For the data stage: what stands in for the input, if anything. */
    space_t copied_space;
    char *copied_input;
    bool lacks_input; /* there was no memory for that */

    const lane_t *lane;
    stage_number_t stage, end;
    bool running; /* the stage's plan */
    int error;
    plan_t prelude; /* of an earlier stage: its output is its notes */
    int answer;     /* what an earlier stage leaves for a later one */
    struct execution *next_idle;
    executor_t executor;
} execution_t;

typedef struct {
    /* Builds execution->prelude, which is empty, if the stage is due. */
    bool (*begin)(execution_t *execution);
    /* Draws the conclusion from the notes, and returns an error class. */
    int (*end)(execution_t *execution);
} stage_t;

/* The arguments must outlast it. NULL when memory is exhausted. */
execution_t *execution_open(team_t *team, const arguments_t *arguments, const policy_t *policy,
                            form_t form);
void execution_close(execution_t *execution);

/* Empties the pool. */
void executions_free(void);

/* It will go through the stages from `first` up to `end`. */
void execution_start(execution_t *execution, const lane_t *lane, stage_number_t first,
                     stage_number_t end);
progress_t execution_advance(execution_t *execution);

/* Of this rank's output, as the counters show them. */
size_t execution_bytes(const execution_t *execution);

#endif
