/* MPI's argument lists, turned into the engine's calls. */
#include "ompi/mca/coll/newcoll/module.h"
#include "ompi/mca/coll/newcoll/signatures.h"
#include "ompi/mca/common/newcoll/openmpi/caller.h"

typedef ompi_datatype_t type_t;

static newcoll_run_t *run;
static newcoll_start_t *start;

static newcoll_buffer_t equal_blocks(const void *base, size_t count, type_t *type)
{
    return (newcoll_buffer_t){.base = base, .count = count, .type = type};
}

static newcoll_buffer_t listed_blocks(const void *base, counts_t counts,
                                      displacements_t displacements, type_t *type)
{
    return (newcoll_buffer_t){
        .base = base, .counts = counts, .displacements = displacements, .type = type};
}

static newcoll_buffer_t typed_blocks(const void *base, counts_t counts,
                                     displacements_t displacements, type_t *const *types)
{
    return (newcoll_buffer_t){
        .base = base, .counts = counts, .displacements = displacements, .types = types};
}

static newcoll_buffer_t offset_blocks(const void *base, counts_t counts, const MPI_Aint *offsets,
                                      type_t *const *types)
{
    return (newcoll_buffer_t){.base = base, .counts = counts, .offsets = offsets, .types = types};
}

/* Open MPI lets a reduction without a root name one buffer twice, and does so itself. A rank that
 * gets nothing may pass any address. */
static const void *input_of(const void *send, const void *receive, size_t count,
                            ompi_communicator_t *comm)
{
    return send == receive && count > 0 && OMPI_COMM_IS_INTRA(comm) ? MPI_IN_PLACE : send;
}

/* MPI defines no scan between two groups, and only some of Open MPI's bindings know that. */
static inline bool is_undefined(operation_t operation, const ompi_communicator_t *comm)
{
    return (operation == OP_SCAN || operation == OP_EXSCAN) && OMPI_COMM_IS_INTER(comm);
}

static inline bool is_unordered(const newcoll_call_t *call)
{
    const newcoll_buffer_t *result = &call->receive;

    return call->operation == OP_ALLREDUCE &&
           is_making_communicator(result->base, result->count, result->type, call->op);
}

/* An operation's three forms differ only in the parameters that follow its own. */
#define THREE_FORMS(name, operation, ...)                                                          \
    static int name(SIGNATURE_##name(DECLARED), mca_coll_base_module_t *module)                    \
    {                                                                                              \
        if (is_undefined(operation, comm))                                                         \
            return MPI_ERR_COMM;                                                                   \
        return run(team_of(module, comm), &(newcoll_call_t){operation, __VA_ARGS__});              \
    }                                                                                              \
    static int i##name(SIGNATURE_##name(DECLARED), ompi_request_t **request,                       \
                       mca_coll_base_module_t *module)                                             \
    {                                                                                              \
        newcoll_call_t made = {operation, __VA_ARGS__};                                            \
                                                                                                   \
        if (is_undefined(operation, comm))                                                         \
            return MPI_ERR_COMM;                                                                   \
        made.unordered = is_unordered(&made);                                                      \
        return start(team_of(module, comm), &made, request);                                       \
    }                                                                                              \
    static int name##_init(SIGNATURE_##name(DECLARED), struct ompi_info_t *info,                   \
                           ompi_request_t **request, mca_coll_base_module_t *module)               \
    {                                                                                              \
        (void)info;                                                                                \
        if (is_undefined(operation, comm))                                                         \
            return MPI_ERR_COMM;                                                                   \
        return newcoll_prepare(team_of(module, comm), &(newcoll_call_t){operation, __VA_ARGS__},   \
                               request);                                                           \
    }

#define COUNTS(native) ((counts_t){native})
#define PLACES(native) ((displacements_t){native})

/* Spelt out, since gcc would zero what is left unnamed with a string instruction, slow to start. */
#define UNUSED(side) .side = equal_blocks(NULL, 0, NULL)
#define AS_EQUAL(side) .side = equal_blocks(side, (size_t)side##_count, side##_type)
#define AS_LISTED(side)                                                                            \
    .side = listed_blocks(side, COUNTS(side##_counts), PLACES(side##_places), side##_type)
#define AS_TYPED(side)                                                                             \
    .side = typed_blocks(side, COUNTS(side##_counts), PLACES(side##_places), side##_types)
#define AS_OFFSET(side)                                                                            \
    .side = offset_blocks(side, COUNTS(side##_counts), offsets_data(side##_places), side##_types)
#define AS_VECTORS_FROM(input)                                                                     \
    .op = op, .send = equal_blocks(input, (size_t)count, type),                                    \
    .receive = equal_blocks(receive, (size_t)count, type)
#define AS_VECTORS AS_VECTORS_FROM(input_of(send, receive, (size_t)count, comm))
#define OWN_COUNT counts_at(COUNTS(counts), (size_t)ompi_comm_rank(comm))
#define SHARES_OF(base) listed_blocks(base, COUNTS(counts), PLACES(0), type)

THREE_FORMS(bcast, OP_BCAST, root, UNUSED(send), AS_EQUAL(receive))
THREE_FORMS(allgather, OP_ALLGATHER, AS_EQUAL(send), AS_EQUAL(receive))
THREE_FORMS(allgatherv, OP_ALLGATHERV, AS_EQUAL(send), AS_LISTED(receive))
THREE_FORMS(alltoall, OP_ALLTOALL, AS_EQUAL(send), AS_EQUAL(receive))
THREE_FORMS(alltoallv, OP_ALLTOALLV, AS_LISTED(send), AS_LISTED(receive))
THREE_FORMS(alltoallw, OP_ALLTOALLW, AS_TYPED(send), AS_TYPED(receive))
THREE_FORMS(barrier, OP_BARRIER, .root = 0)
THREE_FORMS(gather, OP_GATHER, root, AS_EQUAL(send), AS_EQUAL(receive))
THREE_FORMS(gatherv, OP_GATHERV, root, AS_EQUAL(send), AS_LISTED(receive))
THREE_FORMS(scatter, OP_SCATTER, root, AS_EQUAL(send), AS_EQUAL(receive))
THREE_FORMS(scatterv, OP_SCATTERV, root, AS_LISTED(send), AS_EQUAL(receive))
THREE_FORMS(neighbor_allgather, OP_NEIGHBOR_ALLGATHER, AS_EQUAL(send), AS_EQUAL(receive))
THREE_FORMS(neighbor_allgatherv, OP_NEIGHBOR_ALLGATHERV, AS_EQUAL(send), AS_LISTED(receive))
THREE_FORMS(neighbor_alltoall, OP_NEIGHBOR_ALLTOALL, AS_EQUAL(send), AS_EQUAL(receive))
THREE_FORMS(neighbor_alltoallv, OP_NEIGHBOR_ALLTOALLV, AS_LISTED(send), AS_LISTED(receive))
THREE_FORMS(neighbor_alltoallw, OP_NEIGHBOR_ALLTOALLW, AS_OFFSET(send), AS_OFFSET(receive))
THREE_FORMS(reduce, OP_REDUCE, root, AS_VECTORS_FROM(send))
THREE_FORMS(allreduce, OP_ALLREDUCE, AS_VECTORS)
THREE_FORMS(reduce_scatter, OP_REDUCE_SCATTER, .op = op,
            .send = SHARES_OF(input_of(send, receive, OWN_COUNT, comm)),
            .receive = input_of(send, receive, OWN_COUNT, comm) == MPI_IN_PLACE
                           ? SHARES_OF(receive)
                           : equal_blocks(receive, OWN_COUNT, type))
THREE_FORMS(reduce_scatter_block, OP_REDUCE_SCATTER_BLOCK, AS_VECTORS)
THREE_FORMS(scan, OP_SCAN, AS_VECTORS)
THREE_FORMS(exscan, OP_EXSCAN, AS_VECTORS)

static int reduce_local(const void *in, void *inout, native_count_t count, type_t *type,
                        ompi_op_t *op, mca_coll_base_module_t *module)
{
    (void)module;
    return newcoll_reduce_local(in, inout, (size_t)count, type, op);
}

/* A row without its entry points does not compile. */
void module_claim_operations(mca_coll_base_module_t *module, ompi_communicator_t *comm)
{
    /* Other threads may be calling through these by the time that a later communicator is made. */
    if (run != newcoll_choose_run()) {
        run = newcoll_choose_run();
        start = newcoll_choose_start();
    }
#define OPERATION(symbol, name, ...)                                                               \
    if (newcoll_serves(OP_##symbol)) {                                                             \
        SLOT_CLAIM(comm, module, name, name);                                                      \
        SLOT_CLAIM(comm, module, i##name, i##name);                                                \
        SLOT_CLAIM(comm, module, name##_init, name##_init);                                        \
    }
#include "core/op/operations.def"
#undef OPERATION
    if (newcoll_serves(OP_REDUCE))
        SLOT_CLAIM(comm, module, reduce_local, reduce_local);
}

int module_release_operations(mca_coll_base_module_t *module, ompi_communicator_t *comm)
{
#define OPERATION(symbol, name, ...)                                                               \
    SLOT_RELEASE(comm, module, name);                                                              \
    SLOT_RELEASE(comm, module, i##name);                                                           \
    SLOT_RELEASE(comm, module, name##_init);
#include "core/op/operations.def"
#undef OPERATION
    SLOT_RELEASE(comm, module, reduce_local);
    return OMPI_SUCCESS;
}
