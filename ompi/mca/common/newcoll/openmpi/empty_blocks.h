/* The calls in which Open MPI sends an empty block as a message.
 *
 * There a program may name room for a block that turns out to be empty. In all other calls it may
 * count on nobody waiting for such a block. So newcoll does as Open MPI does, call by call.
 */
#ifndef NEWCOLL_ENGINE_OPENMPI_EMPTY_BLOCKS_H
#define NEWCOLL_ENGINE_OPENMPI_EMPTY_BLOCKS_H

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

/* Of an MPI call. All its ranks get the same answer. */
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

#endif
