/* Times candidates against each other inside one job. All ranks call these alike, and get the
 * same result.
 *
 * The candidates take turns in short rounds, on the same buffers, so that a change in the machine
 * meets both. A round's time is its slowest rank's, and its last call is verified.
 */
#ifndef NEWCOLL_TOOLS_MEASURE_RACE_H
#define NEWCOLL_TOOLS_MEASURE_RACE_H

#include "tools/measure/candidate.h"
#include "tools/measure/statistics.h"

typedef enum {
    PACE_BACK_TO_BACK,
    PACE_ISOLATED, /* one call at a time */
    /* As an administrator first measures: each side once, with a short warm-up, one root, unchanged
     * buffers and a barrier between calls. Times are means, so that first-use costs count. */
    PACE_COLD,
    /* One call at a time, with work between its start and its wait that makes no MPI call. The
     * work is as long as the slower side's call alone. */
    PACE_OVERLAP
} pace_t;

typedef struct {
    const job_t *job;
    candidate_t candidates[MOST_SIDES];
    int sides; /* 1 if there is no peer */
    const workload_t *workload;
    form_t form;
    pace_t pace;
    double rest; /* the least idle time before an isolated call */
    MPI_Comm comms[MOST_SIDES];
} race_t;

typedef struct {
    size_t bytes;
    double seconds[MOST_SIDES]; /* of a call: the median round's */
    /* The median of the peer's time over the subject's, and its 95% confidence interval. */
    double speedup, low, high;
    double hidden[MOST_SIDES]; /* the share of a call alone that the work hides, from 0 to 1 */
    double least_cost;         /* seconds that the shortest race at this size would take */
    service_t service;         /* the subject's */
} result_t;

/* Makes the communicators of a race whose other fields are set, and warms them unless it is cold.
 */
void race_open(race_t *race);
void race_close(race_t *race);

/* Takes about `seconds`, or longer if the fewest rounds need it. A cold race takes no heed. */
result_t race_run(const race_t *race, size_t bytes, double seconds);

#endif
