/* Which of newcoll's kernels a predefined operation on a datatype comes to. */
#ifndef NEWCOLL_ENGINE_OPENMPI_PREDEFINED_H
#define NEWCOLL_ENGINE_OPENMPI_PREDEFINED_H

#include "ompi/mca/common/newcoll/openmpi/datatypes.h"

#include "core/reduce/kernels.h"
#include "core/rules/stock.h"

/* Chooses the kernels for this processor. It looks at no datatype and no operation. */
void predefined_prepare(void);

/* MPI_SUCCESS, or MPI_ERR_OP for what cannot be reduced rightly. The kernel is NULL where Open
 * MPI's own arithmetic is to be used. */
int predefined_kernel(const ompi_op_t *op, ompi_datatype_t *type, kernel_t *kernel);

/* How Open MPI's own result of a reduction that predefined_kernel accepts compares with newcoll's.
 */
handover_t predefined_handover(const ompi_op_t *op, const ompi_datatype_t *type);

#endif
