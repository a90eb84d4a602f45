/* Lets the scoll components take turns inside one job, which Open MPI has no setting for. They are
 * put into the table of the set of all PEs by hand. All PEs call these alike.
 */
#ifndef NEWCOLL_PERF_SHMEM_COMPONENTS_H
#define NEWCOLL_PERF_SHMEM_COMPONENTS_H

typedef enum { SCOLL_NEWSCOLL, SCOLL_BASIC, SCOLL_MPI, SCOLL_COUNT } scoll_t;

const char *scoll_name(scoll_t scoll);

/* After shmem_init, which must have chosen newscoll. Ends the job if another is missing. */
void scolls_open(void);

/* Between two calls. The last before shmem_finalize must be newscoll. */
void scoll_use(scoll_t scoll);

#endif
