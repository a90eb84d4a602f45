/* Tells Open MPI's own calls from the program's, where that matters.
 *
 * MPI_Comm_idup agrees on a context with nonblocking allreduces of one MPI_INT, which each rank
 * starts from a progress callback, at any point among the program's calls on that communicator.
 * The program may make the very same call. But Open MPI's operands lie inside an object of one
 * class, its record of the agreement, and this module knows which of those are alive.
 */
#ifndef NEWCOLL_ENGINE_OPENMPI_CALLER_H
#define NEWCOLL_ENGINE_OPENMPI_CALLER_H

#include "ompi/mca/common/newcoll/openmpi/compat.h"

#include "ompi/op/op.h"

#pragma GCC visibility push(default)

/* Before a communicator's first call, and once Open MPI can make communicators. Only the first use
 * does anything. False if Open MPI does not behave as described above, or has no memory. */
bool newcoll_watch_agreements(void);
void newcoll_unwatch_agreements(void);

/* Any thread may ask. */
bool newcoll_is_in_agreement(const void *address);

#pragma GCC visibility pop

/* Of a nonblocking allreduce. */
static inline bool is_making_communicator(const void *result, size_t count,
                                          const ompi_datatype_t *type, const ompi_op_t *op)
{
    return count == 1 && type == MPI_INT && (op == MPI_MAX || op == MPI_MIN) &&
           newcoll_is_in_agreement(result);
}

#endif
