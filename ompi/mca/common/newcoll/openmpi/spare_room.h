/* What Open MPI bears, in some calls only, of a receiver that names more room than is sent.
 * These take an MPI call, and give all its ranks the same answer.
 */
#ifndef NEWCOLL_ENGINE_OPENMPI_SPARE_ROOM_H
#define NEWCOLL_ENGINE_OPENMPI_SPARE_ROOM_H

#include "core/plan/call.h"
#include "ompi/mca/common/newcoll/openmpi/compat.h"

static inline bool release_is_before(int major, int minor, int release)
{
    if (OMPI_MAJOR_VERSION != major)
        return OMPI_MAJOR_VERSION < major;
    return OMPI_MINOR_VERSION != minor ? OMPI_MINOR_VERSION < minor
                                       : OMPI_RELEASE_VERSION < release;
}

/* coll/tuned's linear algorithm left them out from 4.1.6, and its pairwise one from 5.0.3. */
static inline bool tuned_alltoallv_sends_empty_blocks(int ranks)
{
    bool is_pairwise = ranks < 4 || (ranks >= 64 && ranks < 128) || (ranks >= 256 && ranks < 1024);

    return is_pairwise ? release_is_before(5, 0, 3) : release_is_before(4, 1, 6);
}

/* If so, a program may name room for a block that turns out to be empty. If not, it may count on
 * nobody waiting for such a block. So newcoll does as Open MPI does, call by call. */
static inline bool stock_sends_empty_blocks(const call_t *call, bool is_blocking)
{
    bool inter = call->remote_size > 0;

    switch (call->operation) {
    case OP_ALLGATHERV:
        return is_blocking && inter;
    case OP_GATHERV:
        return !is_blocking || inter;
    case OP_SCATTERV:
        return !is_blocking;
    case OP_ALLTOALLV:
        return is_blocking && !inter && !call->in_place &&
               tuned_alltoallv_sends_empty_blocks(call->size);
    /* Open MPI drops the blocking forms of these two on a rank whose blocks are empty, so its
     * neighbours must not wait for it. */
    case OP_NEIGHBOR_ALLGATHER:
    case OP_NEIGHBOR_ALLTOALL:
        return !is_blocking;
    default:
        return call_row(call)->partners == PARTNERS_NEIGHBOURS;
    }
}

/* coll/libnbc sends each block of these straight, where the blocking forms may use a tree. */
static inline bool stock_bears_loose_sizes(const call_t *call, bool is_blocking)
{
    return !is_blocking && (call->operation == OP_GATHER || call->operation == OP_SCATTER);
}

#endif
