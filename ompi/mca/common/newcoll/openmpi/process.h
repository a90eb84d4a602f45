/* What Open MPI knows of this process's circumstances. */
#ifndef NEWCOLL_ENGINE_OPENMPI_PROCESS_H
#define NEWCOLL_ENGINE_OPENMPI_PROCESS_H

#include "ompi/mca/common/newcoll/openmpi/compat.h"

#include "ompi/win/win.h"

/* Open MPI sets this when the node has more ranks than cores. opal_progress then yields whenever
 * it finds nothing to do. */
static inline bool cores_are_shared(void)
{
    return opal_progress_yield_when_idle;
}

/* Whether other ranks' one-sided calls may be waiting for this one's progress. The table's first
 * entry is MPI_WIN_NULL. */
static inline bool process_has_windows(void)
{
    return ompi_mpi_windows.size - ompi_mpi_windows.number_free > 1;
}

#endif
