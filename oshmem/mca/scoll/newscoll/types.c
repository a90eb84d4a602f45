#include "oshmem/mca/scoll/newscoll/types.h"

#include <limits.h>

#include "oshmem/constants.h"

#include "core/base/numbers.h"
#include "ompi/mca/common/newcoll/newcoll.h"

MPI_Op operation_of(int code)
{
    static ompi_op_t *const counterparts[] = {
        [OSHMEM_OP_AND] = MPI_BAND, [OSHMEM_OP_OR] = MPI_BOR,  [OSHMEM_OP_XOR] = MPI_BXOR,
        [OSHMEM_OP_MAX] = MPI_MAX,  [OSHMEM_OP_MIN] = MPI_MIN, [OSHMEM_OP_SUM] = MPI_SUM,
        [OSHMEM_OP_PROD] = MPI_PROD};

    return (size_t)code < COUNT_OF(counterparts) ? counterparts[code] : NULL;
}

MPI_Datatype type_of(const oshmem_op_t *op)
{
    static ompi_datatype_t *const counterparts[] = {
        [OSHMEM_OP_TYPE_SHORT] = MPI_SHORT,
        [OSHMEM_OP_TYPE_INT] = MPI_INT,
        [OSHMEM_OP_TYPE_LONG] = MPI_LONG,
        [OSHMEM_OP_TYPE_LLONG] = MPI_LONG_LONG,
        [OSHMEM_OP_TYPE_INT16_T] = MPI_INT16_T,
        [OSHMEM_OP_TYPE_INT32_T] = MPI_INT32_T,
        [OSHMEM_OP_TYPE_INT64_T] = MPI_INT64_T,
        [OSHMEM_OP_TYPE_FLOAT] = MPI_FLOAT,
        [OSHMEM_OP_TYPE_DOUBLE] = MPI_DOUBLE,
        [OSHMEM_OP_TYPE_LDOUBLE] = MPI_LONG_DOUBLE,
        [OSHMEM_OP_TYPE_FCOMPLEX] = MPI_C_FLOAT_COMPLEX,
        [OSHMEM_OP_TYPE_DCOMPLEX] = MPI_C_DOUBLE_COMPLEX,
        [OSHMEM_OP_TYPE_FINT2] = MPI_INT16_T,
        [OSHMEM_OP_TYPE_FINT4] = MPI_INT32_T,
        [OSHMEM_OP_TYPE_FINT8] = MPI_INT64_T,
        [OSHMEM_OP_TYPE_FREAL4] = MPI_FLOAT,
        [OSHMEM_OP_TYPE_FREAL8] = MPI_DOUBLE,
#if OMPI_HAVE_FORTRAN_REAL16
        [OSHMEM_OP_TYPE_FREAL16] = MPI_REAL16,
#endif
    };

    return (size_t)op->dt < COUNT_OF(counterparts) ? counterparts[op->dt] : NULL;
}

#ifdef SHMEM_TEAM_WORLD
MPI_Datatype type_of_code(int code)
{
    _Static_assert(sizeof(size_t) == sizeof(long) && sizeof(ptrdiff_t) == sizeof(long),
                   "size_t and ptrdiff_t are taken for longs");
    static ompi_datatype_t *const counterparts[] = {
        /* MPI does not reduce MPI_CHAR. */
        [SHMEM_CHAR] = CHAR_MIN < 0 ? MPI_SIGNED_CHAR : MPI_UNSIGNED_CHAR,
        [SHMEM_SCHAR] = MPI_SIGNED_CHAR,
        [SHMEM_UCHAR] = MPI_UNSIGNED_CHAR,
        [SHMEM_SHORT] = MPI_SHORT,
        [SHMEM_USHORT] = MPI_UNSIGNED_SHORT,
        [SHMEM_INT] = MPI_INT,
        [SHMEM_UINT] = MPI_UNSIGNED,
        [SHMEM_LONG] = MPI_LONG,
        [SHMEM_ULONG] = MPI_UNSIGNED_LONG,
        [SHMEM_LLONG] = MPI_LONG_LONG,
        [SHMEM_ULLONG] = MPI_UNSIGNED_LONG_LONG,
        [SHMEM_BYTE] = MPI_BYTE,
        [SHMEM_INT8_T] = MPI_INT8_T,
        [SHMEM_INT16_T] = MPI_INT16_T,
        [SHMEM_INT32_T] = MPI_INT32_T,
        [SHMEM_INT64_T] = MPI_INT64_T,
        [SHMEM_UINT8_T] = MPI_UINT8_T,
        [SHMEM_UINT16_T] = MPI_UINT16_T,
        [SHMEM_UINT32_T] = MPI_UINT32_T,
        [SHMEM_UINT64_T] = MPI_UINT64_T,
        [SHMEM_SIZE_T] = MPI_UNSIGNED_LONG,
        [SHMEM_PTRDIFF_T] = MPI_LONG,
        [SHMEM_FLOAT] = MPI_FLOAT,
        [SHMEM_DOUBLE] = MPI_DOUBLE,
        [SHMEM_LDOUBLE] = MPI_LONG_DOUBLE,
        [SHMEM_COMPLEXF] = MPI_C_FLOAT_COMPLEX,
        [SHMEM_COMPLEXD] = MPI_C_DOUBLE_COMPLEX,
    };

    return (size_t)code < COUNT_OF(counterparts) ? counterparts[code] : NULL;
}
#endif

static MPI_Datatype type_of_size(size_t bytes)
{
    static ompi_datatype_t *const types[] = {MPI_UINT8_T, MPI_UINT16_T, MPI_UINT32_T, MPI_UINT64_T,
                                             MPI_LONG_DOUBLE};

    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (types[i]->super.size == bytes)
            return types[i];
    return NULL;
}

int type_with_stride(MPI_Datatype *type, size_t element, ptrdiff_t stride)
{
    MPI_Aint extent = stride * (MPI_Aint)element;

    if (*type && (*type)->super.size == element && (*type)->super.ub == extent)
        return MPI_SUCCESS;
    type_free(type);

    MPI_Datatype dense = type_of_size(element);
    int status = dense ? PMPI_Type_create_resized(dense, 0, extent, type) : MPI_ERR_TYPE;
    return status == MPI_SUCCESS ? PMPI_Type_commit(type) : status;
}

void type_free(MPI_Datatype *type)
{
    if (*type)
        PMPI_Type_free(type);
    *type = NULL;
}
