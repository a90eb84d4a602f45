/* One timed OpenSHMEM collective over all PEs, with its result checked. All PEs call these alike.
 *
 * Buffers are page-aligned in the symmetric heap. Before each call the source is rewritten and the
 * PEs meet in a barrier of MPI's, neither of which is timed; a broadcast's root rotates. `sum` adds
 * doubles, and an alltoall's size is that of one block. Barriers are timed back to back.
 */
#ifndef NEWCOLL_PERF_SHMEM_CALLS_H
#define NEWCOLL_PERF_SHMEM_CALLS_H

#include <stdbool.h>
#include <stddef.h>

typedef enum { BARRIER, BROADCAST, FCOLLECT, COLLECT, SUM, ALLTOALL, ROUTINES } routine_t;

typedef struct {
    routine_t routine;
    size_t bytes; /* a multiple of 8 */
    bool on_team; /* in place of the active set */
    bool reads;   /* the time includes reading the whole result */
} shmem_call_t;

/* NULL past the last. */
const char *routine_name(size_t routine);

/* Whether this shmem.h has the teams of OpenSHMEM 1.5. */
bool calls_have_teams(void);

/* After shmem_init, for calls of up to so many bytes. */
void calls_open(size_t largest);

/* This PE's mean seconds for one of so many calls. */
double calls_time(const shmem_call_t *call, int calls);

#endif
