/* What it takes to call Open MPI's progress from a thread of the engine's own. */
#ifndef NEWCOLL_ENGINE_OPENMPI_THREADS_H
#define NEWCOLL_ENGINE_OPENMPI_THREADS_H

#include "ompi/mca/common/newcoll/openmpi/compat.h"

/* When the engine opens. Returns whether Open MPI takes its locks, as under MPI_THREAD_MULTIPLE.
 * `impose` makes it do so, unknown to MPI_Query_thread, unless the PML has been selected already.
 */
bool threads_prepare(bool impose);

/* Once it has been: why a thread may not call opal_progress, or NULL if it may. */
const char *threads_obstacle(void);

/* MPI_Finalize will begin by calling the function. False if no MPI_Finalize is to come, as in a
 * program that has only sessions. */
bool threads_call_before_finalize(void (*function)(void));

#endif
