/* An MPI operation on a datatype, as a function of packed bytes. A reducer holds no reference and
 * no memory: its user keeps the operation and the type alive. Any thread may use one.
 */
#ifndef NEWCOLL_ENGINE_DATA_REDUCER_H
#define NEWCOLL_ENGINE_DATA_REDUCER_H

#include "ompi/mca/common/newcoll/openmpi/predefined.h"

typedef struct {
    kernel_t kernel; /* NULL: a user's operation, or one that Open MPI does */
    size_t element;  /* packed bytes of one; 0 for an empty type */
    bool commutes;
    ompi_op_t *op;
    ompi_datatype_t *type;
} reducer_t;

/* Whether it may be applied under a lock of ours, which only exists with threads. */
static inline bool reducer_may_hold_locks(const reducer_t *reducer)
{
    return reducer->kernel || !opal_using_threads();
}

/* MPI_SUCCESS, or MPI_ERR_OP for what cannot be reduced rightly. */
int reducer_open(reducer_t *reducer, ompi_op_t *op, ompi_datatype_t *type);

/* target = left op right, in that order, over whole elements in host memory. The target may be the
 * very same memory as either operand. False when memory is exhausted. */
bool reducer_apply(const reducer_t *reducer, const char *left, const char *right, char *target,
                   size_t bytes);

#endif
