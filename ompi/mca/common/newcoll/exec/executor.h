/* Runs one plan in a lane, a piece at a time, and never waits.
 *
 * It holds scratch and staging memory only while the plan runs. A zeroed executor is ready. One
 * thread uses it at a time.
 */
#ifndef NEWCOLL_ENGINE_EXEC_EXECUTOR_H
#define NEWCOLL_ENGINE_EXEC_EXECUTOR_H

#include "ompi/mca/common/newcoll/exec/flight.h"

/* What those who send do meanwhile. Idle ones may help with a copy. */
typedef enum { SENDERS_BUSY, SENDERS_IDLE, SENDERS_MAY_LEAVE } senders_t;

typedef struct executor {
    lane_t *lane;
    spaces_t spaces;
    const reducer_t *reducer; /* NULL unless the call reduces */
    senders_t senders;
    int error; /* the first; the plan runs on, so that no peer is left waiting */
    unsigned links;

    stepper_t stepper;
    holds_t held[2];
    bool has_older[2];
    flight_t *order[MOST_IN_FLIGHT]; /* the flight of each step in the stepper's window */
    uint32_t busy;                   /* a bit for each of `flights` */
    flight_t flights[MOST_IN_FLIGHT];
} executor_t;

/* `reducer` and `senders` must be set. False when memory is exhausted. */
bool executor_start(executor_t *executor, lane_t *lane, spaces_t spaces);

/* Until it says done. */
progress_t executor_advance(executor_t *executor);

static inline void executor_fail(executor_t *executor, int error)
{
    if (executor->error == MPI_SUCCESS)
        executor->error = error;
}

#endif
