/* MPI_Reduce_local, with the arithmetic of the collectives. Any thread may call it. */
#ifndef NEWCOLL_ENGINE_DATA_LOCAL_REDUCTION_H
#define NEWCOLL_ENGINE_DATA_LOCAL_REDUCTION_H

#include "ompi/mca/common/newcoll/openmpi/compat.h"

#pragma GCC visibility push(default)

/* inout = in op inout. Returns an error class. */
int newcoll_reduce_local(const void *in, void *inout, size_t count, ompi_datatype_t *type,
                         ompi_op_t *op);

#pragma GCC visibility pop

#endif
