/* A call as a component describes it. All that it points to is the user's. */
#ifndef NEWCOLL_ENGINE_DATA_CALL_H
#define NEWCOLL_ENGINE_DATA_CALL_H

#include "core/plan/call.h"
#include "ompi/mca/common/newcoll/openmpi/counts.h"

/* A user's buffer: blocks of `count` elements end to end, unless a table says otherwise. */
typedef struct {
    const void *base;
    size_t count;
    ompi_datatype_t *type;
    counts_t counts;
    displacements_t displacements;
    ompi_datatype_t *const *types; /* with these, displacements are in bytes */
    const MPI_Aint *offsets;       /* in place of displacements */
    const size_t *starts; /* blocks of MPI_BYTE end to end: each one's offset, then the total */
} newcoll_buffer_t;

/* A buffer that MPI says to ignore may hold anything. The other's base may be MPI_IN_PLACE; the
 * receive buffer of a reduce_scatter then describes the whole vector. */
typedef struct {
    operation_t operation;
    int root;       /* in the team, or MPI_ROOT or MPI_PROC_NULL; 0 if there is none */
    bool auxiliary; /* a part of another call, and so not counted */
    bool unordered; /* Open MPI's own, which the ranks start at different points among the user's */
    ompi_op_t *op;  /* of a reduction, on the type of the receive buffer */
    newcoll_buffer_t send, receive;
} newcoll_call_t;

#endif
