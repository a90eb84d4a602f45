/* Moves the calls under way that nobody is waiting in, from inside any MPI call.
 *
 * Only the first call of each lane is ever looked at. An arrival on the channel wakes its lane by
 * its key. Apart from those, one pass polls a bounded number of lanes, however many there are.
 * Any thread may submit a job, and any may then run it, one at a time and under no lock.
 * Only the program's own threads run a job that calls a user's function, or complete one: Open
 * MPI's bindings still write to a request after its start has returned.
 */
#ifndef NEWCOLL_ENGINE_TASK_PROGRESS_H
#define NEWCOLL_ENGINE_TASK_PROGRESS_H

#include <fenv.h>

#include "ompi/mca/common/newcoll/task/task.h"

typedef enum {
    JOB_READY,   /* something has come for it */
    JOB_ACTIVE,  /* it has moved lately */
    JOB_DORMANT, /* it has not */
    JOB_DONE,    /* the progress thread has left its completion to the program */
    JOB_RUNNING  /* or behind another in its lane; it is in no list */
} job_state_t;

typedef struct job {
    queued_t in_lane;
    task_t *task;
    /* Gets the job back once its task is done, and may free it and its lane at once. */
    void (*complete)(struct job *job);

    job_state_t state;
    bool on_pml;
    unsigned idle_polls;
    femode_t mode; /* the submitter's rounding, for a reduction under threads */
    struct job *previous, *next;
} job_t;

/* For a job whose task has started. It goes as far as it can at once, if its lane is free. */
void progress_submit(job_t *job);

/* Whether some job is ready. Its message may then lie in the way of a blocking call's. */
bool progress_is_due(void);

/* One pass, as Open MPI's progress makes them. Returns how many jobs have moved. */
int progress_run(void);

/* For the progress thread: Open MPI's progress, and so a pass. Returns whether any job moved. */
bool progress_run_in_background(void);

bool progress_has_jobs(void);

/* Counts that only grow, and may wrap: of the passes that the program's threads have made, and of
 * the times that any job has moved. */
unsigned progress_passes(void);
unsigned progress_moves(void);

/* Whether some job was waiting for the PML when it was last polled, as far as is known. */
bool progress_awaits_pml(void);

/* When the engine closes. */
void progress_stop(void);

#endif
