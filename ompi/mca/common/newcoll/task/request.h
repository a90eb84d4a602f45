/* Nonblocking and persistent calls: their requests, and what moves them on. */
#ifndef NEWCOLL_ENGINE_TASK_REQUEST_H
#define NEWCOLL_ENGINE_TASK_REQUEST_H

#include "ompi/mca/common/newcoll/data/arguments.h"
#include "ompi/mca/common/newcoll/openmpi/references.h"
#include "ompi/mca/common/newcoll/task/small.h"
#include "ompi/mca/common/newcoll/task/execution.h"

typedef struct request {
    ompi_coll_base_nbc_request_t super;
    lane_t *lane;
    own_lane_t own; /* of a persistent request */
    const policy_t *policy;
    references_t references;
    kept_t kept;
    small_t small;
    bool begun, runs_small; /* of the present start */
    task_t *task;           /* from when it is needed; a persistent request keeps it */
    struct request *next;   /* in its lane, or in the pool */
} request_t;

/* Runs the first request of a lane a little. */
progress_t request_advance(request_t *request);

/* Hands a request that is done back to the user, who may free it and its lane at once. */
void request_complete(request_t *request);

/* Empties the pool. */
void requests_free(void);

/* Queues the request in its lane. It then advances inside any MPI call. */
void progress_submit(request_t *request);
void progress_stop(void);

#endif
