/* What Open MPI knows of this process's circumstances. */
#ifndef NEWCOLL_ENGINE_OPENMPI_PROCESS_H
#define NEWCOLL_ENGINE_OPENMPI_PROCESS_H

#include "ompi/mca/common/newcoll/openmpi/compat.h"

/* Open MPI sets this when the node has more ranks than cores, or mpi_yield_when_idle says so.
 * opal_progress then yields whenever it finds nothing to do. */
static inline bool cores_are_shared(void)
{
    return opal_progress_yield_when_idle;
}

/* Whether MPI_Comm_spawn has started this job. */
bool process_was_spawned(void);

/* The rank that the launcher lists first for this node. */
unsigned process_first_of_node(void);

/* Whether other ranks' one-sided calls may be waiting for this one's progress. */
bool process_has_windows(void);

/* Whether OpenSHMEM has started, so that the same holds for their puts. */
bool process_has_symmetric_heap(void);

/* Whether the program has sends or receives under way, as far as the PML shows that. This looks at
 * every communicator. */
bool process_has_messages_pending(void);

/* The engine counts the references to communicators that it holds, or that its messages do. */
void process_count_references(int change);

/* opal_progress. Returns whether that found anything to do, as far as Open MPI says. */
bool process_progress(void);

#endif
