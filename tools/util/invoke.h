/* The one place that makes MPI's collective calls: every operation, in every form. */
#ifndef NEWCOLL_TOOLS_UTIL_INVOKE_H
#define NEWCOLL_TOOLS_UTIL_INVOKE_H

#include "core/op/operation.h"
#include "tools/util/form.h"

#include <mpi.h>

#define HAVE_LARGE_COUNTS (MPI_VERSION >= 4)

/* One buffer of a call. MPI gets the fields that the operation has arguments for, as they are. */
typedef struct {
    void *buffer;
    int count;
    MPI_Datatype type;
    const int *counts, *displacements;
    const MPI_Aint *wide_displacements; /* neighbor_alltoallw takes these instead */
    const MPI_Datatype *types;
    const MPI_Count *large_counts; /* a call with large counts takes these two instead */
    const MPI_Aint *large_displacements;
} operand_t;

/* A broadcast takes `receive` alone. A reduction takes only the buffer of `send`, and its type and
 * its count or counts from `receive`. */
typedef struct {
    operation_t operation;
    form_t form;
    operand_t send, receive;
    MPI_Op op;
    int root;
    MPI_Comm comm;
    bool large; /* through MPI_Bcast_c and its like; only with HAVE_LARGE_COUNTS */
} invocation_t;

/* Runs a blocking call, starts a nonblocking one, or makes a persistent request. Returns MPI's
 * result. A blocking call leaves `request` alone. */
int invoke(const invocation_t *call, MPI_Request *request);

#endif
