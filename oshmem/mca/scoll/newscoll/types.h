/* OpenSHMEM's operations, types and strides, as MPI describes them. */
#ifndef NEWCOLL_NEWSCOLL_TYPES_H
#define NEWCOLL_NEWSCOLL_TYPES_H

#include "oshmem_config.h"

#include <mpi.h>

#include "oshmem/op/op.h"

/* NULL if MPI has none. */
MPI_Op operation_of(int code);
MPI_Datatype type_of(const oshmem_op_t *op);

/* For the SHMEM_CHAR, SHMEM_INT and so on that a team's calls pass. NULL for any other code. */
MPI_Datatype type_of_code(int code);

/* Makes `*type`, which is NULL or from an earlier call, one element of so many bytes with the gap
 * that follows it. Returns an error class. */
int type_with_stride(MPI_Datatype *type, size_t element, ptrdiff_t stride);
void type_free(MPI_Datatype *type);

#endif
