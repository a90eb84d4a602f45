/* The engine's calls, turned back into MPI's argument lists: the reverse of operations.c. */
#include "ompi/mca/coll/newcoll/taker.h"

#define EQUAL(side) (void *)(side)->base, (native_count_t)(side)->count, (side)->type
#define PLACED(side) (void *)(side)->base, (side)->counts.native, (side)->displacements.native
#define LISTED(side) PLACED(side), (side)->type
#define TYPED(side) PLACED(side), (side)->types
#define OFFSET(side)                                                                               \
    (void *)(side)->base, (side)->counts.native, offsets_native((side)->offsets), (side)->types
#define VECTORS(count) send->base, (void *)receive->base, count, send->type, call->op
#define EQUAL_VECTORS VECTORS((native_count_t)send->count)

#define ARGUMENTS_barrier comm
#define ARGUMENTS_bcast EQUAL(receive), call->root, comm
#define ARGUMENTS_gather EQUAL(send), EQUAL(receive), call->root, comm
#define ARGUMENTS_gatherv EQUAL(send), LISTED(receive), call->root, comm
#define ARGUMENTS_scatter ARGUMENTS_gather
#define ARGUMENTS_scatterv LISTED(send), EQUAL(receive), call->root, comm
#define ARGUMENTS_allgather EQUAL(send), EQUAL(receive), comm
#define ARGUMENTS_allgatherv EQUAL(send), LISTED(receive), comm
#define ARGUMENTS_alltoall ARGUMENTS_allgather
#define ARGUMENTS_alltoallv LISTED(send), LISTED(receive), comm
#define ARGUMENTS_alltoallw TYPED(send), TYPED(receive), comm
#define ARGUMENTS_neighbor_allgather ARGUMENTS_allgather
#define ARGUMENTS_neighbor_allgatherv ARGUMENTS_allgatherv
#define ARGUMENTS_neighbor_alltoall ARGUMENTS_alltoall
#define ARGUMENTS_neighbor_alltoallv ARGUMENTS_alltoallv
#define ARGUMENTS_neighbor_alltoallw OFFSET(send), OFFSET(receive), comm
#define ARGUMENTS_reduce EQUAL_VECTORS, call->root, comm
#define ARGUMENTS_allreduce EQUAL_VECTORS, comm
#define ARGUMENTS_reduce_scatter VECTORS(send->counts.native), comm
#define ARGUMENTS_reduce_scatter_block ARGUMENTS_allreduce
#define ARGUMENTS_scan ARGUMENTS_allreduce
#define ARGUMENTS_exscan ARGUMENTS_allreduce

static int call_through_table(ompi_communicator_t *comm, const newcoll_call_t *call)
{
    const newcoll_buffer_t *send = &call->send, *receive = &call->receive;

    switch (call->operation) {
#define OPERATION(symbol, name, ...)                                                               \
    case OP_##symbol:                                                                              \
        return comm->c_coll->coll_##name(ARGUMENTS_##name, comm->c_coll->coll_##name##_module);
#include "core/op/operations.def"
#undef OPERATION
    default:
        return MPI_ERR_INTERN;
    }
}

/* Stock builds some operations on others, which it calls through the communicator's table. Where
 * coll/han cannot serve, it even replaces its own entries and calls again. So for the length of the
 * call, the table is as it would be without newcoll. The nonblocking slots stay newcoll's, since
 * MPI_Comm_idup may use them at any moment. */
static int run(newcoll_taker_t *base, const newcoll_call_t *call)
{
    taker_t *taker = (taker_t *)base;

    blocking_slots_swap(&taker->slots, taker->comm);

    int error = call_through_table(taker->comm, call);
    blocking_slots_swap(&taker->slots, taker->comm);
    return error;
}

void taker_open(taker_t *taker, ompi_communicator_t *comm)
{
    taker->comm = comm;
    blocking_slots_copy(&taker->slots, comm);
}

/* coll/sync adds barriers by its count of calls. Between groups, that count would differ: the rest
 * of a root's group cannot know a call's size, and so hands none over. */
newcoll_taker_t *taker_complete(taker_t *taker)
{
    bool miscounts = OMPI_COMM_IS_INTER(taker->comm) && slots_module_named(taker->comm, "sync");

    taker->super.run = run;
#define OPERATION(symbol, name, ...)                                                               \
    taker->super.takes[OP_##symbol] = taker->slots.name && !miscounts;
#include "core/op/operations.def"
#undef OPERATION
    return &taker->super;
}

void taker_close(taker_t *taker)
{
    blocking_slots_release(&taker->slots);
}
