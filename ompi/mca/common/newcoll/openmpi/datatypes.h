/* The fields of Open MPI's datatypes and operations that the engine reads. */
#ifndef NEWCOLL_ENGINE_OPENMPI_DATATYPES_H
#define NEWCOLL_ENGINE_OPENMPI_DATATYPES_H

#include "ompi/mca/common/newcoll/openmpi/compat.h"

#include "ompi/op/op.h"

/* Of one element, packed. */
static inline size_t type_bytes(const ompi_datatype_t *type)
{
    return type->super.size;
}

/* An element's displacements: where MPI says that it begins and ends, and where its data does. */
typedef struct {
    ptrdiff_t lb, ub, true_lb, true_ub;
} type_bounds_t;

static inline type_bounds_t type_bounds(const ompi_datatype_t *type)
{
    const opal_datatype_t *opal = &type->super;

    return (type_bounds_t){opal->lb, opal->ub, opal->true_lb, opal->true_ub};
}

static inline ptrdiff_t type_extent(const ompi_datatype_t *type)
{
    return type->super.ub - type->super.lb;
}

static inline const char *type_name(const ompi_datatype_t *type)
{
    return type->name;
}

static inline const char *op_name(const ompi_op_t *op)
{
    return op->o_name;
}

static inline void object_hold(opal_object_t *object, bool hold)
{
    if (hold) {
        OBJ_RETAIN(object);
    } else {
        OBJ_RELEASE(object);
    }
}

/* These take or drop a reference, unless the object is NULL or predefined. */
static inline void type_hold(ompi_datatype_t *type, bool hold)
{
    if (type && !ompi_datatype_is_predefined(type))
        object_hold(&type->super.super, hold);
}

static inline void op_hold(ompi_op_t *op, bool hold)
{
    if (op && !ompi_op_is_intrinsic(op))
        object_hold(&op->super, hold);
}

#endif
