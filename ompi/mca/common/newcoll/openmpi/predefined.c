#include "ompi/mca/common/newcoll/openmpi/predefined.h"

#include <float.h>

#include "ompi/datatype/ompi_datatype_internal.h"

#include "core/base/numbers.h"

#define BY_SIZE(size, of_4, of_8, of_16)                                                           \
    ((size) == 4 ? (of_4) : (size) == 8 ? (of_8) : (size) == 16 ? (of_16) : ELEMENT_NONE)
#define SIGNED(size) BY_SIZE(size, ELEMENT_INT32, ELEMENT_INT64, ELEMENT_NONE)
#define UNSIGNED(size) BY_SIZE(size, ELEMENT_UINT32, ELEMENT_UINT64, ELEMENT_NONE)
#define REAL(size) BY_SIZE(size, ELEMENT_FLOAT, ELEMENT_DOUBLE, REAL16)
#define COMPLEX(size) BY_SIZE(size, ELEMENT_FLOAT_COMPLEX, ELEMENT_DOUBLE_COMPLEX, COMPLEX32)
#define REAL_PAIR(size) BY_SIZE(size, ELEMENT_FLOAT_FLOAT, ELEMENT_DOUBLE_DOUBLE, ELEMENT_NONE)

/* Open MPI 4 and 5 take Fortran's REAL*16 for C's long double, which on x86 it is not. */
#if LDBL_MANT_DIG == 64
#define REAL16 ELEMENT_QUAD
#define COMPLEX32 ELEMENT_QUAD_COMPLEX
#elif OMPI_REAL16_MATCHES_C
#define REAL16 ELEMENT_LONG_DOUBLE
#define COMPLEX32 ELEMENT_LONG_DOUBLE_COMPLEX
#else
#define REAL16 ELEMENT_NONE
#define COMPLEX32 ELEMENT_NONE
#endif

/* Up to Open MPI 5, MPI_REAL16 shares its id with MPI_LONG_DOUBLE, so it gets another here. */
enum { ID_REAL16 = OMPI_DATATYPE_MPI_MAX_PREDEFINED, IDS };

/* The other predefined types, and those of MPI_Type_create_f90_*, have the id of one of these. */
/* NOLINTBEGIN(bugprone-branch-clone, misc-redundant-expression): sizes that are equal here */
static const struct {
    int id;
    element_kind_t kind;
} types[] = {
    {OMPI_DATATYPE_MPI_INT8_T, ELEMENT_INT8},
    {OMPI_DATATYPE_MPI_INT16_T, ELEMENT_INT16},
    {OMPI_DATATYPE_MPI_INT32_T, ELEMENT_INT32},
    {OMPI_DATATYPE_MPI_INT64_T, ELEMENT_INT64},
    {OMPI_DATATYPE_MPI_UINT8_T, ELEMENT_UINT8},
    {OMPI_DATATYPE_MPI_UINT16_T, ELEMENT_UINT16},
    {OMPI_DATATYPE_MPI_UINT32_T, ELEMENT_UINT32},
    {OMPI_DATATYPE_MPI_UINT64_T, ELEMENT_UINT64},
    {OMPI_DATATYPE_MPI_LONG, SIGNED(sizeof(long))},
    {OMPI_DATATYPE_MPI_UNSIGNED_LONG, UNSIGNED(sizeof(long))},
    {OMPI_DATATYPE_MPI_AINT, SIGNED(sizeof(MPI_Aint))},
    {OMPI_DATATYPE_MPI_OFFSET, SIGNED(sizeof(MPI_Offset))},
    {OMPI_DATATYPE_MPI_COUNT, SIGNED(sizeof(MPI_Count))},
    {OMPI_DATATYPE_MPI_BOOL, sizeof(bool) == 1 ? ELEMENT_UINT8 : UNSIGNED(sizeof(bool))},
    {OMPI_DATATYPE_MPI_C_BOOL, sizeof(bool) == 1 ? ELEMENT_UINT8 : UNSIGNED(sizeof(bool))},
    {OMPI_DATATYPE_MPI_FLOAT, ELEMENT_FLOAT},
    {OMPI_DATATYPE_MPI_DOUBLE, ELEMENT_DOUBLE},
    {OMPI_DATATYPE_MPI_LONG_DOUBLE, ELEMENT_LONG_DOUBLE},
    {OMPI_DATATYPE_MPI_C_COMPLEX, ELEMENT_FLOAT_COMPLEX},
    {OMPI_DATATYPE_MPI_C_FLOAT_COMPLEX, ELEMENT_FLOAT_COMPLEX},
    {OMPI_DATATYPE_MPI_C_DOUBLE_COMPLEX, ELEMENT_DOUBLE_COMPLEX},
    {OMPI_DATATYPE_MPI_C_LONG_DOUBLE_COMPLEX, ELEMENT_LONG_DOUBLE_COMPLEX},
    {OMPI_DATATYPE_MPI_LONG_DOUBLE_COMPLEX, ELEMENT_LONG_DOUBLE_COMPLEX},
    {OMPI_DATATYPE_MPI_SHORT_INT, ELEMENT_SHORT_INT},
    {OMPI_DATATYPE_MPI_2INT, ELEMENT_INT_INT},
    {OMPI_DATATYPE_MPI_LONG_INT, ELEMENT_LONG_INT},
    {OMPI_DATATYPE_MPI_FLOAT_INT, ELEMENT_FLOAT_INT},
    {OMPI_DATATYPE_MPI_DOUBLE_INT, ELEMENT_DOUBLE_INT},
    {OMPI_DATATYPE_MPI_LONG_DOUBLE_INT, ELEMENT_LONG_DOUBLE_INT},
    {OMPI_DATATYPE_MPI_CHARACTER, ELEMENT_UINT8},
    {OMPI_DATATYPE_MPI_LOGICAL, UNSIGNED(OMPI_SIZEOF_FORTRAN_LOGICAL)},
    {OMPI_DATATYPE_MPI_INTEGER, SIGNED(OMPI_SIZEOF_FORTRAN_INTEGER)},
    {OMPI_DATATYPE_MPI_REAL, REAL(OMPI_SIZEOF_FORTRAN_REAL)},
    {OMPI_DATATYPE_MPI_DOUBLE_PRECISION, REAL(OMPI_SIZEOF_FORTRAN_DOUBLE_PRECISION)},
    {ID_REAL16, REAL16},
    {OMPI_DATATYPE_MPI_COMPLEX, COMPLEX(OMPI_SIZEOF_FORTRAN_REAL)},
    {OMPI_DATATYPE_MPI_DOUBLE_COMPLEX, COMPLEX(OMPI_SIZEOF_FORTRAN_DOUBLE_PRECISION)},
    {OMPI_DATATYPE_MPI_COMPLEX8, ELEMENT_FLOAT_COMPLEX},
    {OMPI_DATATYPE_MPI_COMPLEX16, ELEMENT_DOUBLE_COMPLEX},
    {OMPI_DATATYPE_MPI_COMPLEX32, COMPLEX32},
    {OMPI_DATATYPE_MPI_2INTEGER,
     BY_SIZE(OMPI_SIZEOF_FORTRAN_INTEGER, ELEMENT_INT_INT, ELEMENT_INT64_INT64, ELEMENT_NONE)},
    {OMPI_DATATYPE_MPI_2REAL, REAL_PAIR(OMPI_SIZEOF_FORTRAN_REAL)},
    {OMPI_DATATYPE_MPI_2DBLPREC, REAL_PAIR(OMPI_SIZEOF_FORTRAN_DOUBLE_PRECISION)},
};
/* NOLINTEND(bugprone-branch-clone, misc-redundant-expression) */

static const enum ompi_op_type op_types[KERNEL_OPS] = {
    [KERNEL_MAX] = OMPI_OP_MAX,       [KERNEL_MIN] = OMPI_OP_MIN,
    [KERNEL_SUM] = OMPI_OP_SUM,       [KERNEL_PROD] = OMPI_OP_PROD,
    [KERNEL_LAND] = OMPI_OP_LAND,     [KERNEL_LOR] = OMPI_OP_LOR,
    [KERNEL_LXOR] = OMPI_OP_LXOR,     [KERNEL_BAND] = OMPI_OP_BAND,
    [KERNEL_BOR] = OMPI_OP_BOR,       [KERNEL_BXOR] = OMPI_OP_BXOR,
    [KERNEL_MAXLOC] = OMPI_OP_MAXLOC, [KERNEL_MINLOC] = OMPI_OP_MINLOC,
};

static kernel_t kernels[IDS][OMPI_OP_NUM_OF_TYPES];
static uint8_t handovers[IDS][OMPI_OP_NUM_OF_TYPES];

/* docs/differences.md lists where Open MPI's arithmetic is not newcoll's. */
static handover_t compare_arithmetic(kernel_op_t op, element_kind_t kind, int id)
{
    bool compares = op == KERNEL_MAX || op == KERNEL_MIN;
    bool is_misread = id == OMPI_DATATYPE_MPI_UNSIGNED_LONG || id == OMPI_DATATYPE_MPI_OFFSET;

    switch (kind) {
    case ELEMENT_INT8:
    case ELEMENT_INT16:
    case ELEMENT_UINT8:
    case ELEMENT_UINT16:
        return op == KERNEL_SUM ? HANDOVER_OTHER_ARITHMETIC : HANDOVER_EXACT;
    case ELEMENT_INT32:
    case ELEMENT_INT64:
    case ELEMENT_UINT32:
    case ELEMENT_UINT64:
    case ELEMENT_SHORT_INT:
    case ELEMENT_INT_INT:
    case ELEMENT_LONG_INT:
    case ELEMENT_INT64_INT64:
        return compares && is_misread ? HANDOVER_OTHER_ARITHMETIC : HANDOVER_EXACT;
    case ELEMENT_FLOAT:
    case ELEMENT_DOUBLE:
    case ELEMENT_LONG_DOUBLE:
        return compares ? HANDOVER_OTHER_ARITHMETIC : HANDOVER_ROUNDED;
    case ELEMENT_FLOAT_COMPLEX:
    case ELEMENT_DOUBLE_COMPLEX:
    case ELEMENT_LONG_DOUBLE_COMPLEX:
        return op == KERNEL_SUM ? HANDOVER_ROUNDED : HANDOVER_OTHER_ARITHMETIC;
    default:
        return HANDOVER_OTHER_ARITHMETIC;
    }
}

void predefined_prepare(void)
{
    isa_t isa = kernels_best_isa();

    /* The types that have no kernel are Open MPI's 16-bit reals. */
    memset(handovers, HANDOVER_ROUNDED, sizeof handovers);
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        for (kernel_op_t op = 0; op < KERNEL_OPS; op++) {
            kernels[types[i].id][op_types[op]] = kernel_find(op, types[i].kind, isa);
            handovers[types[i].id][op_types[op]] =
                (uint8_t)compare_arithmetic(op, types[i].kind, types[i].id);
        }
    }
}

static int id_of(const ompi_datatype_t *type)
{
    return type == &ompi_mpi_real16.dt ? ID_REAL16 : type->id;
}

/* The same test as the bindings make, unless mpi_param_check is off. */
static bool is_defined(const ompi_op_t *op, const ompi_datatype_t *type)
{
    int column = ompi_op_ddt_map[type->id];

    return column >= 0 && op->o_func.intrinsic.fns[column];
}

/* The 16-bit reals of Open MPI 5 and 6 and their complex numbers, which it reduces rightly. */
static bool is_half_precision(const ompi_datatype_t *type)
{
    int class = type->super.flags & OMPI_DATATYPE_FLAG_DATA_TYPE;

    return (class == OMPI_DATATYPE_FLAG_DATA_FLOAT && type->super.size == 2) ||
           (class == OMPI_DATATYPE_FLAG_DATA_COMPLEX && type->super.size == 4);
}

int predefined_kernel(const ompi_op_t *op, ompi_datatype_t *type, kernel_t *kernel)
{
    /* With mpi_param_check off, Open MPI accepts a type that is made of one predefined type. */
    const ompi_datatype_t *basic = ompi_datatype_is_predefined(type)
                                       ? type
                                       : ompi_datatype_get_single_predefined_type_from_args(type);
    if (!basic || !is_defined(op, basic))
        return MPI_ERR_OP;
    *kernel = kernels[id_of(basic)][op->op_type];
    return *kernel || (basic == type && is_half_precision(type)) ? MPI_SUCCESS : MPI_ERR_OP;
}

handover_t predefined_handover(const ompi_op_t *op, const ompi_datatype_t *type)
{
    return ompi_datatype_is_predefined(type) ? (handover_t)handovers[id_of(type)][op->op_type]
                                             : HANDOVER_OTHER_ARITHMETIC;
}
