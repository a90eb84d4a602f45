/* The MPI job that measures: its ranks, their hosts, and a clock on which they agree.
 * All ranks call these alike. The job's own messages never go through newcoll.
 */
#ifndef NEWCOLL_TOOLS_MEASURE_JOB_H
#define NEWCOLL_TOOLS_MEASURE_JOB_H

#include "core/topology/layout.h"

#include <mpi.h>
#include <time.h>

typedef struct {
    MPI_Comm comm;
    int rank, size;
    uint64_t *hosts; /* a key for each rank */
    layout_t layout;
    int priority; /* newcoll's, as the user set it; negative if it is off or not loaded */
    double epoch;
} job_t;

/* These start and stop MPI. */
job_t job_start(int thread_level);
void job_stop(job_t *job);

/* A job of those ranks that take part, in their order. For the others, only job_close_part may
 * follow, in which they sleep until the part is done. */
job_t job_open_part(const job_t *job, bool takes_part);
void job_close_part(const job_t *job, job_t *part);

/* Whether newcoll may take the communicators made from now on. At the start it may not. */
void job_admit_newcoll(const job_t *job, bool admit);

/* Ends the job with rank 0's `problem`, unless that is NULL. */
void job_require(const job_t *job, const char *problem);

double job_max(const job_t *job, double value);

/* Seconds since the start, equal on all ranks, so that they may branch on it. */
double job_elapsed(const job_t *job);

/* This rank's own clock. */
static inline double seconds_now(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
