#include "ompi/mca/common/newcoll/data/reducer.h"

#include "ompi/mca/common/newcoll/data/callback.h"

int reducer_open(reducer_t *reducer, ompi_op_t *op, ompi_datatype_t *type)
{
    *reducer = (reducer_t){NULL, type_bytes(type), ompi_op_is_commute(op), op, type};
    return ompi_op_is_intrinsic(op) ? predefined_kernel(op, type, &reducer->kernel) : MPI_SUCCESS;
}

bool reducer_apply(const reducer_t *reducer, const char *left, const char *right, char *target,
                   size_t bytes)
{
    if (!reducer->kernel)
        return callback_apply(reducer, left, right, target, bytes);
    reducer->kernel(left, right, target, bytes);
    return true;
}
