/* Runs one plan in a lane, a piece at a time, and never waits.
 *
 * No step with a peer is ever left out. When memory runs out, or a peer says that its has, the plan
 * has *failed*: its sends then tell their receivers so, and its receives drop what they get. All
 * ranks that the failure reaches return an error, and all stay in step.
 *
 * It holds scratch and staging memory only while the plan runs. One thread uses it at a time.
 */
#ifndef NEWCOLL_ENGINE_EXEC_EXECUTOR_H
#define NEWCOLL_ENGINE_EXEC_EXECUTOR_H

#include "ompi/mca/common/newcoll/exec/flight.h"
#include "ompi/mca/common/newcoll/exec/single_copy.h"

typedef struct executor {
    /* The caller sets these two. */
    sending_t sending;
    const reducer_t *reducer; /* NULL unless the call reduces */

    const lane_t *lane;
    spaces_t spaces;
    int error; /* the first */
    bool failed;
    unsigned transports;

    stepper_t stepper;
    /* Of the flights that have had their turn in the present pass: */
    holds_t held[2];
    holds_t unsettled; /* the peers of those on the PML that are */
    bool has_older[2];
    bool proposes_detour;            /* an older flight does, and has had no answer yet */
    uint32_t busy;                   /* a bit for each of `flights` */
    flight_t *order[MOST_IN_FLIGHT]; /* the flight of each step in the stepper's window */
    flight_t flights[MOST_IN_FLIGHT];
} executor_t;

void executor_start(executor_t *executor, const lane_t *lane, spaces_t spaces);

/* Until it says done. */
progress_t executor_advance(executor_t *executor);

/* An error that leaves the data as it should be, as far as there is room for it. */
static inline void executor_note(executor_t *executor, int error)
{
    if (executor->error == MPI_SUCCESS)
        executor->error = error;
}

static inline void executor_fail(executor_t *executor, int error)
{
    executor->failed = true;
    executor_note(executor, error);
}

#endif
