/* Every predefined operation on every predefined type. Real operands are small whole numbers, so
 * that every order of combining gives the same bits. */
#include "test/mpi/reductions/problem.h"

#include <float.h>
#include <math.h>
#include <mpi-ext.h>
#include <stdlib.h>

#include "core/reduce/kernels.h"

typedef enum { SIGNED, UNSIGNED, TRUTH, REAL, QUAD, COMPLEX, QUAD_COMPLEX, ABSENT } format_t;
typedef enum { MAX, MIN, SUM, PROD, LAND, LOR, LXOR, BAND, BOR, BXOR, MAXLOC, MINLOC } op_t;

/* A pair has the format and the size of its value, and then those of its index. */
typedef struct {
    const char *name;
    MPI_Datatype handle;
    op_t first_op, last_op;
    format_t format;
    size_t size;
    format_t index_format;
    size_t index_size;
} type_t;

#define C_INTEGER(name, format, c_type)                                                            \
    {                                                                                              \
#name, name, MAX, BXOR, format, sizeof(c_type), ABSENT, 0                                  \
    }
#define SIMPLE(name, first, last, format, size)                                                    \
    {                                                                                              \
#name, name, first, last, format, size, ABSENT, 0                                          \
    }
#define FORTRAN_INTEGER(name, size)                                                                \
    SIMPLE(name, MAX, PROD, SIGNED, size), SIMPLE(name, BAND, BXOR, SIGNED, size)
#define PAIR(name, format, value, index_format, index)                                             \
    {                                                                                              \
#name, name, MAXLOC, MINLOC, format, sizeof(value), index_format, sizeof(index)            \
    }

static const type_t types[] = {
    C_INTEGER(MPI_SIGNED_CHAR, SIGNED, char),
    C_INTEGER(MPI_UNSIGNED_CHAR, UNSIGNED, char),
    C_INTEGER(MPI_SHORT, SIGNED, short),
    C_INTEGER(MPI_UNSIGNED_SHORT, UNSIGNED, short),
    C_INTEGER(MPI_INT, SIGNED, int),
    C_INTEGER(MPI_UNSIGNED, UNSIGNED, int),
    C_INTEGER(MPI_LONG, SIGNED, long),
    C_INTEGER(MPI_UNSIGNED_LONG, UNSIGNED, long),
    C_INTEGER(MPI_LONG_LONG, SIGNED, long long),
    C_INTEGER(MPI_UNSIGNED_LONG_LONG, UNSIGNED, long long),
    C_INTEGER(MPI_INT8_T, SIGNED, int8_t),
    C_INTEGER(MPI_UINT8_T, UNSIGNED, int8_t),
    C_INTEGER(MPI_INT16_T, SIGNED, int16_t),
    C_INTEGER(MPI_UINT16_T, UNSIGNED, int16_t),
    C_INTEGER(MPI_INT32_T, SIGNED, int32_t),
    C_INTEGER(MPI_UINT32_T, UNSIGNED, int32_t),
    C_INTEGER(MPI_INT64_T, SIGNED, int64_t),
    C_INTEGER(MPI_UINT64_T, UNSIGNED, int64_t),
    C_INTEGER(MPI_AINT, SIGNED, MPI_Aint),
    C_INTEGER(MPI_OFFSET, SIGNED, MPI_Offset),
    C_INTEGER(MPI_COUNT, SIGNED, MPI_Count),
    C_INTEGER(MPI_CHAR, SIGNED, char),
    SIMPLE(MPI_BYTE, BAND, BXOR, UNSIGNED, 1),
    SIMPLE(MPI_C_BOOL, LAND, LXOR, TRUTH, sizeof(bool)),
    SIMPLE(MPI_CXX_BOOL, LAND, LXOR, TRUTH, sizeof(bool)),
    SIMPLE(MPI_FLOAT, MAX, PROD, REAL, 4),
    SIMPLE(MPI_DOUBLE, MAX, PROD, REAL, 8),
    SIMPLE(MPI_LONG_DOUBLE, MAX, PROD, REAL, sizeof(long double)),
    SIMPLE(MPI_C_FLOAT_COMPLEX, SUM, PROD, COMPLEX, 4),
    SIMPLE(MPI_C_DOUBLE_COMPLEX, SUM, PROD, COMPLEX, 8),
    SIMPLE(MPI_C_LONG_DOUBLE_COMPLEX, SUM, PROD, COMPLEX, sizeof(long double)),
    SIMPLE(MPI_CXX_FLOAT_COMPLEX, SUM, PROD, COMPLEX, 4),
    SIMPLE(MPI_CXX_DOUBLE_COMPLEX, SUM, PROD, COMPLEX, 8),
    SIMPLE(MPI_CXX_LONG_DOUBLE_COMPLEX, SUM, PROD, COMPLEX, sizeof(long double)),
    PAIR(MPI_SHORT_INT, SIGNED, short, SIGNED, int),
    PAIR(MPI_2INT, SIGNED, int, SIGNED, int),
    PAIR(MPI_LONG_INT, SIGNED, long, SIGNED, int),
    PAIR(MPI_FLOAT_INT, REAL, float, SIGNED, int),
    PAIR(MPI_DOUBLE_INT, REAL, double, SIGNED, int),
    PAIR(MPI_LONG_DOUBLE_INT, REAL, long double, SIGNED, int),
#ifdef MPI_INTEGER8 /* Open MPI was built with Fortran */
    FORTRAN_INTEGER(MPI_INTEGER, sizeof(MPI_Fint)),
    FORTRAN_INTEGER(MPI_INTEGER1, 1),
    FORTRAN_INTEGER(MPI_INTEGER2, 2),
    FORTRAN_INTEGER(MPI_INTEGER4, 4),
    FORTRAN_INTEGER(MPI_INTEGER8, 8),
    SIMPLE(MPI_LOGICAL, LAND, LXOR, TRUTH, sizeof(MPI_Fint)),
    SIMPLE(MPI_LOGICAL1, LAND, LXOR, TRUTH, 1),
    SIMPLE(MPI_LOGICAL2, LAND, LXOR, TRUTH, 2),
    SIMPLE(MPI_LOGICAL4, LAND, LXOR, TRUTH, 4),
    SIMPLE(MPI_LOGICAL8, LAND, LXOR, TRUTH, 8),
    SIMPLE(MPI_REAL, MAX, PROD, REAL, 4),
    SIMPLE(MPI_REAL4, MAX, PROD, REAL, 4),
    SIMPLE(MPI_REAL8, MAX, PROD, REAL, 8),
    SIMPLE(MPI_DOUBLE_PRECISION, MAX, PROD, REAL, 8),
    SIMPLE(MPI_COMPLEX, SUM, PROD, COMPLEX, 4),
    SIMPLE(MPI_COMPLEX8, SUM, PROD, COMPLEX, 4),
    SIMPLE(MPI_COMPLEX16, SUM, PROD, COMPLEX, 8),
    SIMPLE(MPI_DOUBLE_COMPLEX, SUM, PROD, COMPLEX, 8),
    PAIR(MPI_2INTEGER, SIGNED, MPI_Fint, SIGNED, MPI_Fint),
    PAIR(MPI_2REAL, REAL, float, REAL, float),
    PAIR(MPI_2DOUBLE_PRECISION, REAL, double, REAL, double),
#endif
#if defined MPIX_SHORT_FLOAT && defined __FLT16_MAX__
    SIMPLE(MPIX_SHORT_FLOAT, MAX, PROD, REAL, 2),
    SIMPLE(MPIX_C_SHORT_FLOAT_COMPLEX, SUM, PROD, COMPLEX, 2),
#endif
#if defined MPI_REAL16 && defined MPI_COMPLEX32
    SIMPLE(MPI_REAL16, MAX, PROD, QUAD, 16),
    SIMPLE(MPI_COMPLEX32, SUM, PROD, QUAD_COMPLEX, 16),
#endif
};

static const MPI_Op handles[] = {MPI_MAX,  MPI_MIN,  MPI_SUM, MPI_PROD, MPI_LAND,   MPI_LOR,
                                 MPI_LXOR, MPI_BAND, MPI_BOR, MPI_BXOR, MPI_MAXLOC, MPI_MINLOC};

static const type_t *type;
static op_t op;

/* `second` is an index or an imaginary part. */
typedef struct {
    int64_t first, second;
} value_t;

static bool is_complex(void)
{
    return type->format == COMPLEX || type->format == QUAD_COMPLEX;
}

/* No product of these has a real or imaginary part of zero, whose sign would depend on the order.
 */
static value_t operand(int rank, size_t index)
{
    uint64_t word = random_word(rank, index);
    int64_t small = (int64_t)(word % 3 + 1) * (word & 8 ? 1 : -1);
    size_t unused = 64 - 8 * min_size(type->size, 8);

    if (is_complex())
        return (value_t){small, 2 * small};
    if (op >= MAXLOC || type->format >= REAL)
        return (value_t){small, (int64_t)(word >> 60) - 8};
    if (type->format == TRUTH || word % 4 == 0)
        return (value_t){(int64_t)(word >> 63), 0};
    return (value_t){type->format == SIGNED ? (int64_t)word >> unused : (int64_t)(word >> unused),
                     0};
}

static value_t combine(value_t left, value_t right)
{
    uint64_t a = (uint64_t)left.first, b = (uint64_t)right.first;
    bool less = type->format == UNSIGNED ? a < b : left.first < right.first;
    const uint64_t results[] = {less ? b : a, less ? a : b, a + b, a * b, a && b,
                                a || b,       !a != !b,     a & b, a | b, a ^ b};

    if (op >= MAXLOC)
        return (a == b ? left.second < right.second : less == (op == MINLOC)) ? left : right;
    if (is_complex() && op == PROD)
        return (value_t){left.first * right.first - left.second * right.second,
                         left.first * right.second + left.second * right.first};
    return (value_t){(int64_t)results[op], left.second + right.second};
}

static void put(char *target, format_t format, size_t size, int64_t value)
{
    union {
        int8_t i8;
        int16_t i16;
        int32_t i32;
        int64_t i64;
        float single;
        double twice;
        long double extended;
#if KERNELS_HAVE_QUAD
        __float128 quad;
#endif
        char bytes[16];
    } number = {.i64 = value};

    if (format < REAL && size == 1)
        number.i8 = (int8_t)value;
    else if (format < REAL && size == 2)
        number.i16 = (int16_t)value;
    else if (format < REAL && size == 4)
        number.i32 = (int32_t)value;
    else if (format >= REAL && size == 4)
        number.single = (float)value;
    else if (format >= REAL && size == 8)
        number.twice = (double)value;
#ifdef __FLT16_MAX__
    else if (format >= REAL && size == 2)
        memcpy(&number, &(_Float16){(_Float16)value}, size);
#endif
#if KERNELS_HAVE_QUAD
    else if (format == QUAD || format == QUAD_COMPLEX)
        number.quad = value;
#endif
    else if (format >= REAL) {
        number.extended = (long double)value;
        memset(number.bytes + 10, 0, LDBL_MANT_DIG == 64 ? 6 : 0);
    }
    memcpy(target, &number, size);
}

static void write_term(char *element, term_t term)
{
    value_t value = operand(term.first, term.index);

    for (int rank = term.first + 1; rank < term.end; rank++)
        value = combine(value, operand(rank, term.index));
    put(element, type->format, type->size, value.first);
    if (is_complex())
        put(element + type->size, type->format, type->size, value.second);
    if (op >= MAXLOC)
        put(element + max_size(type->size, type->index_size), type->index_format, type->index_size,
            value.second);
}

/* Every byte is compared, and so a pair's padding too. */
static void reduce_locally(size_t count)
{
    MPI_Aint lower, extent;

    MPI_Type_get_extent(type->handle, &lower, &extent);

    size_t bytes = count * (size_t)extent;
    char *in = memset(allocated(malloc(3 * bytes)), 0x5a, 3 * bytes);
    char *inout = in + bytes, *expected = inout + bytes;

    for (size_t i = 0; i < count; i++) {
        write_term(in + i * (size_t)extent, (term_t){0, 1, i});
        write_term(inout + i * (size_t)extent, (term_t){1, 2, i});
        write_term(expected + i * (size_t)extent, (term_t){0, 2, i});
    }
    test_begin("MPI_Reduce_local of operation %d on %s", op, type->name);
    EXPECT(MPI_Reduce_local(in, inout, (int)count, type->handle, handles[op]) == MPI_SUCCESS);
    EXPECT(memcmp(inout, expected, bytes) == 0);
    free(in);
}

/* Each pair of type and operation meets every reduction; the variants and the counts take turns. */
static void solve_all(const type_t *row)
{
    static const int counts[] = {1, 67, 2, 300, 19};
    static int turn;
    char name[80];

    type = row;
    for (op = type->first_op; op <= type->last_op; op++) {
        snprintf(name, sizeof name, "operation %d on %s", op, type->name);
        for (int i = 0; i < REDUCTIONS; i++, turn++)
            solve((problem_t){name, type->handle, handles[op], write_term, false}, turn,
                  counts[turn % (int)COUNT_OF(counts)]);
        reduce_locally(301);
    }
    type = NULL;
}

CASE(predefined, every_operation_is_right_on_every_type)
{
    for (size_t i = 0; i < COUNT_OF(types); i++)
        solve_all(&types[i]);
}

CASE(predefined, types_chosen_by_precision_are_right)
{
    type_t chosen[] = {SIMPLE(MPI_DATATYPE_NULL, MAX, PROD, SIGNED, 2),
                       SIMPLE(MPI_DATATYPE_NULL, MAX, PROD, REAL, 8),
                       SIMPLE(MPI_DATATYPE_NULL, SUM, PROD, COMPLEX, 8)};

    MPI_Type_create_f90_integer(4, &chosen[0].handle);
    MPI_Type_create_f90_real(12, MPI_UNDEFINED, &chosen[1].handle);
    MPI_Type_create_f90_complex(12, MPI_UNDEFINED, &chosen[2].handle);
    for (size_t i = 0; i < COUNT_OF(chosen); i++)
        solve_all(&chosen[i]);
}

/* Packed, these have 6, 12 and 20 bytes, which divide no segment and no ring. */
CASE(predefined, long_vectors_of_padded_pairs_are_cut_between_elements)
{
    int variant = 0;

    for (type = types; type < types + COUNT_OF(types); type++) {
        op = MINLOC;
        for (int i = 0; type->index_size && type->index_size != type->size && i < REDUCTIONS; i++)
            solve((problem_t){type->name, type->handle, MPI_MINLOC, write_term, false}, variant++,
                  30011);
        variant += type->index_size ? REDUCTIONS : 0;
    }
}

/* Open MPI's bindings refuse these first, unless mpi_param_check is off. */
CASE(refused, an_undefined_operation_is_an_error)
{
    const struct {
        MPI_Op op;
        MPI_Datatype type;
    } pairs[] = {{MPI_BAND, MPI_DOUBLE}, {MPI_MAX, MPI_C_DOUBLE_COMPLEX},
                 {MPI_SUM, MPI_C_BOOL},  {MPI_SUM, MPI_DOUBLE_INT},
                 {MPI_MINLOC, MPI_INT},  {MPI_SUM, MPI_WCHAR},
                 {MPI_REPLACE, MPI_INT}, {MPI_NO_OP, MPI_INT}};
    double in[2] = {0}, out[2];
    int class;

    return_errors(MPI_COMM_WORLD);
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        MPI_Error_class(MPI_Allreduce(in, out, 1, pairs[i].type, pairs[i].op, MPI_COMM_WORLD),
                        &class);
        EXPECT(class == MPI_ERR_OP);
    }
    type = &types[0];
    op = SUM;
    solve((problem_t){"after the errors", type->handle, MPI_SUM, write_term, false}, 1, 5);
}

static void subtract(void *in, void *inout, int *count, MPI_Datatype *handle)
{
    (void)handle;
    for (int i = 0; i < *count; i++)
        ((int *)inout)[i] = ((const int *)in)[i] - ((int *)inout)[i];
}

/* Open MPI's own arithmetic knows no NaN that wins from either side. */
CASE(predefined, a_local_reduction_has_newcolls_arithmetic_and_keeps_the_order)
{
    double in[] = {NAN, 1}, inout[] = {1, NAN};
    int difference = 3;
    MPI_Op minus;

    MPI_Reduce_local(in, inout, 2, MPI_DOUBLE, MPI_MAX);
    EXPECT(isnan(inout[0]) && isnan(inout[1]));
    MPI_Op_create(subtract, false, &minus);
    MPI_Reduce_local(&(int){10}, &difference, 1, MPI_INT, minus);
    EXPECT(difference == 7);
    MPI_Op_free(&minus);
}

CASE(predefined, a_scan_between_groups_is_refused)
{
    testbed_t testbed = fresh_testbed(true);
    int one = 1, result = -1, class;

    return_errors(testbed.comm);
    for (int i = 0; i < 2 * FORM_COUNT; i++) {
        MPI_Request request;

        MPI_Error_class(invoke(&(invocation_t){.operation = i % 2 ? OP_SCAN : OP_EXSCAN,
                                               .form = (form_t)(i / 2),
                                               .send.buffer = &one,
                                               .receive = {&result, 1, MPI_INT},
                                               .op = MPI_SUM,
                                               .comm = testbed.comm},
                               &request),
                        &class);
        EXPECT(class == MPI_ERR_COMM && result == -1);
    }
    MPI_Allreduce(&one, &result, 1, MPI_INT, MPI_SUM, testbed.comm);
    EXPECT(result == testbed.partners);
    MPI_Comm_free(&testbed.comm);
}

/* MPI forbids it, but Open MPI lets it pass, programs rely on that, and Open MPI does it itself. */
CASE(predefined, the_same_buffer_on_both_sides_means_in_place)
{
    int *ones = allocated(calloc(2 * (size_t)world.size, sizeof *ones)),
        *values = ones + world.size;

    for (int variant = 0; variant < REDUCTIONS * FORM_COUNT; variant++) {
        operation_t operation = variant_operation(variant);
        const operation_row_t *row = &operations[operation];
        int givers =
            row->partners == PARTNERS_ALL ? world.size : world.rank + (operation == OP_SCAN);
        int block = side_is_each(row->gives) ? world.rank : 0;

        if (operation == OP_REDUCE)
            continue;
        for (int i = 0; i < world.size; i++) {
            ones[i] = 1;
            values[i] = (i + 1) << world.rank;
        }
        test_begin("%s on one buffer", row->name);
        complete(&(invocation_t){.operation = operation,
                                 .form = (form_t)(variant / REDUCTIONS),
                                 .send.buffer = values,
                                 .receive = {values, 1, MPI_INT, ones},
                                 .op = MPI_SUM,
                                 .comm = MPI_COMM_WORLD});
        EXPECT(givers == 0 || *values == (block + 1) * ((1 << givers) - 1));
    }
    free(ones);
}
