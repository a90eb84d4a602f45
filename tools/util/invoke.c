#include "tools/util/invoke.h"

#include "tools/util/persistent.h"

#define FORMS(Name, name, suffix, ...)                                                             \
    call->form == BLOCKING      ? MPI_##Name##suffix(__VA_ARGS__)                                  \
    : call->form == NONBLOCKING ? MPI_I##name##suffix(__VA_ARGS__, request)                        \
                                : PERSISTENT_##suffix(Name)(__VA_ARGS__, MPI_INFO_NULL, request)
#define PERSISTENT_ PERSISTENT
#define PERSISTENT__c(Name) MPI_##Name##_init_c

/* One function for each operation, from its two spellings and its arguments. Those are a macro of
 * the prefix of the arrays' names. */
#if HAVE_LARGE_COUNTS
#define CALL(Name, name, ARGUMENTS)                                                                \
    static int call_##name(const invocation_t *call, MPI_Request *request)                         \
    {                                                                                              \
        if (call->large)                                                                           \
            return FORMS(Name, name, _c, ARGUMENTS(large_));                                       \
        return FORMS(Name, name, , ARGUMENTS());                                                   \
    }
#else
#define CALL(Name, name, ARGUMENTS)                                                                \
    static int call_##name(const invocation_t *call, MPI_Request *request)                         \
    {                                                                                              \
        return FORMS(Name, name, , ARGUMENTS());                                                   \
    }
#endif

#define EQUAL(side) call->side.buffer, call->side.count, call->side.type
#define LISTED(side, width)                                                                        \
    call->side.buffer, call->side.width##counts, call->side.width##displacements, call->side.type
#define TYPED(side, width, places)                                                                 \
    call->side.buffer, call->side.width##counts, call->side.places, call->side.types
#define REDUCED(size)                                                                              \
    call->send.buffer, call->receive.buffer, call->receive.size, call->receive.type, call->op

#define BCAST(width) EQUAL(receive), call->root, call->comm
#define ALL_EQUAL(width) EQUAL(send), EQUAL(receive), call->comm
#define ALLGATHERV(width) EQUAL(send), LISTED(receive, width), call->comm
#define ALLTOALLV(width) LISTED(send, width), LISTED(receive, width), call->comm
#define ALLTOALLW(width)                                                                           \
    TYPED(send, width, width##displacements), TYPED(receive, width, width##displacements),         \
        call->comm
#define NEIGHBOR_ALLTOALLW(width)                                                                  \
    TYPED(send, width, wide_displacements), TYPED(receive, width, wide_displacements), call->comm
#define ROOTED_EQUAL(width) EQUAL(send), EQUAL(receive), call->root, call->comm
#define GATHERV(width) EQUAL(send), LISTED(receive, width), call->root, call->comm
#define SCATTERV(width) LISTED(send, width), EQUAL(receive), call->root, call->comm
#define REDUCE(width) REDUCED(count), call->root, call->comm
#define ALLREDUCE(width) REDUCED(count), call->comm
#define REDUCE_SCATTER(width) REDUCED(width##counts), call->comm

CALL(Bcast, bcast, BCAST)
CALL(Allgather, allgather, ALL_EQUAL)
CALL(Allgatherv, allgatherv, ALLGATHERV)
CALL(Alltoall, alltoall, ALL_EQUAL)
CALL(Alltoallv, alltoallv, ALLTOALLV)
CALL(Alltoallw, alltoallw, ALLTOALLW)
CALL(Gather, gather, ROOTED_EQUAL)
CALL(Gatherv, gatherv, GATHERV)
CALL(Scatter, scatter, ROOTED_EQUAL)
CALL(Scatterv, scatterv, SCATTERV)
CALL(Neighbor_allgather, neighbor_allgather, ALL_EQUAL)
CALL(Neighbor_allgatherv, neighbor_allgatherv, ALLGATHERV)
CALL(Neighbor_alltoall, neighbor_alltoall, ALL_EQUAL)
CALL(Neighbor_alltoallv, neighbor_alltoallv, ALLTOALLV)
CALL(Neighbor_alltoallw, neighbor_alltoallw, NEIGHBOR_ALLTOALLW)
CALL(Reduce, reduce, REDUCE)
CALL(Allreduce, allreduce, ALLREDUCE)
CALL(Reduce_scatter, reduce_scatter, REDUCE_SCATTER)
CALL(Reduce_scatter_block, reduce_scatter_block, ALLREDUCE)
CALL(Scan, scan, ALLREDUCE)
CALL(Exscan, exscan, ALLREDUCE)

static int call_barrier(const invocation_t *call, MPI_Request *request)
{
    return FORMS(Barrier, barrier, , call->comm);
}

int invoke(const invocation_t *call, MPI_Request *request)
{
    static int (*const calls[OP_COUNT])(const invocation_t *, MPI_Request *) = {
#define OPERATION(symbol, name, ...) call_##name,
#include "core/op/operations.def"
#undef OPERATION
    };

    return calls[call->operation](call, request);
}
