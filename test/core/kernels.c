/* The kernels of the predefined operations, against plain C and against each other. */
#include "test/core/harness.h"

#include <complex.h>
#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#include "core/reduce/kernels.h"

enum { ELEMENTS = 300, WIDEST = 32, ROOM = ELEMENTS * WIDEST + 128, GUARD = 0x5a, SAMPLES = 4000 };

#define BIT(op) (1U << KERNEL_##op)
#define ON_COMPLEX (BIT(SUM) | BIT(PROD))
#define ON_REALS (ON_COMPLEX | BIT(MAX) | BIT(MIN))
#define ON_PAIRS (BIT(MAXLOC) | BIT(MINLOC))
#define ON_INTEGERS (BIT(MAXLOC) - 1)

typedef struct {
    const char *name;
    size_t size;
    unsigned operations;
    void (*draw)(char *element);
    bool (*is_right)(kernel_op_t op, const char *left, const char *right, const char *result);
} kind_t;

static uint64_t random_bits(void)
{
    return scramble(random_below(SIZE_MAX));
}

/* NOLINTBEGIN(bugprone-macro-parentheses, misc-redundant-expression, bugprone-signed-char-misuse)
 */

#define LOAD(type, name, source)                                                                   \
    type name;                                                                                     \
    memcpy(&name, source, sizeof name)

#define INTEGER(name, type)                                                                        \
    static void draw_##name(char *element)                                                         \
    {                                                                                              \
        type value = (type)(random_int(2) ? random_bits() : random_below(4) - 1);                  \
        memcpy(element, &value, sizeof value);                                                     \
    }                                                                                              \
    static bool right_##name(kernel_op_t op, const char *left, const char *right,                  \
                             const char *result)                                                   \
    {                                                                                              \
        LOAD(type, a, left);                                                                       \
        LOAD(type, b, right);                                                                      \
        LOAD(type, c, result);                                                                     \
        uint64_t x = (uint64_t)a, y = (uint64_t)b;                                                 \
        const uint64_t expected[KERNEL_OPS] = {a > b ? x : y, a < b ? x : y, x + y, x * y, x && y, \
                                               x || y,        !x != !y,      x & y, x | y, x ^ y}; \
        return c == (type)expected[op];                                                            \
    }

/* Special values, NaNs with payloads, and numbers whose sums and products are inexact. */
#define REAL(name, type)                                                                           \
    static void draw_##name(char *element)                                                         \
    {                                                                                              \
        const double special[] = {0.0,                                                             \
                                  -0.0,                                                            \
                                  1,                                                               \
                                  -1,                                                              \
                                  INFINITY,                                                        \
                                  -INFINITY,                                                       \
                                  NAN,                                                             \
                                  -NAN,                                                            \
                                  nan("0x4000000000"),                                             \
                                  nan("0x2000000000"),                                             \
                                  FLT_MAX,                                                         \
                                  FLT_TRUE_MIN,                                                    \
                                  DBL_MAX,                                                         \
                                  -DBL_TRUE_MIN,                                                   \
                                  -FLT_TRUE_MIN,                                                   \
                                  6 * FLT_TRUE_MIN,                                                \
                                  -6 * FLT_TRUE_MIN,                                               \
                                  DBL_TRUE_MIN,                                                    \
                                  6 * DBL_TRUE_MIN,                                                \
                                  -6 * DBL_TRUE_MIN};                                              \
        type value =                                                                               \
            random_int(2) ? (type)RANDOM_ITEM(special) : (type)(int64_t)random_bits() / 3;         \
        memset(element, random_int(256), sizeof value);                                            \
        memcpy(element, &value,                                                                    \
               _Generic(value, long double                                                         \
                        : LDBL_MANT_DIG == 64 ? 10 : sizeof value, default                         \
                        : sizeof value));                                                          \
    }                                                                                              \
    static bool same_##name(type a, type b)                                                        \
    {                                                                                              \
        return a != a ? b != b : a == b && (a != 0 || 1 / a == 1 / b);                             \
    }                                                                                              \
    static bool right_##name(kernel_op_t op, const char *left, const char *right,                  \
                             const char *result)                                                   \
    {                                                                                              \
        LOAD(type, a, left);                                                                       \
        LOAD(type, b, right);                                                                      \
        LOAD(type, c, result);                                                                     \
        bool less = a == 0 && b == 0 ? 1 / a < 0 : a < b;                                          \
        const type expected[] = {less ? b : a, less ? a : b, a + b, a * b};                        \
        return a != a || b != b ? c != c : same_##name(c, expected[op]);                           \
    }

/* The product is the schoolbook's with no fused step, or C's where that gives two NaNs. */
#define COMPLEX(name, type, c_type)                                                                \
    static void draw_##name##_complex(char *element)                                               \
    {                                                                                              \
        draw_##name(element);                                                                      \
        draw_##name(element + sizeof(type));                                                       \
    }                                                                                              \
    static bool right_##name##_complex(kernel_op_t op, const char *left, const char *right,        \
                                       const char *result)                                         \
    {                                                                                              \
        typedef type parts_t[2];                                                                   \
        LOAD(parts_t, a, left);                                                                    \
        LOAD(parts_t, b, right);                                                                   \
        LOAD(parts_t, c, result);                                                                  \
        if (op == KERNEL_SUM)                                                                      \
            return same_##name(c[0], a[0] + b[0]) && same_##name(c[1], a[1] + b[1]);               \
        volatile type terms[] = {a[0] * b[0], a[1] * b[1], a[0] * b[1], a[1] * b[0]};              \
        type real = terms[0] - terms[1], imaginary = terms[2] + terms[3];                          \
        if (real != real && imaginary != imaginary) {                                              \
            c_type parts[] = {(c_type)a[0], (c_type)a[1], (c_type)b[0], (c_type)b[1]};             \
            LOAD(c_type complex, x, parts);                                                        \
            LOAD(c_type complex, y, parts + 2);                                                    \
            real = (type)creall(x * y);                                                            \
            imaginary = (type)cimagl(x * y);                                                       \
        }                                                                                          \
        return same_##name(c[0], real) && same_##name(c[1], imaginary);                            \
    }

#define PAIR(value, value_t, index_t)                                                              \
    static void draw_##value##_##index_t(char *element)                                            \
    {                                                                                              \
        index_t index = (index_t)(random_int(9) - 4);                                              \
        draw_##value(element);                                                                     \
        memcpy(element + sizeof(value_t), &index, sizeof index);                                   \
    }                                                                                              \
    static bool right_##value##_##index_t(kernel_op_t op, const char *left, const char *right,     \
                                          const char *result)                                      \
    {                                                                                              \
        LOAD(value_t, a, left);                                                                    \
        LOAD(value_t, b, right);                                                                   \
        LOAD(value_t, c, result);                                                                  \
        LOAD(index_t, i, left + sizeof a);                                                         \
        LOAD(index_t, j, right + sizeof b);                                                        \
        LOAD(index_t, k, result + sizeof c);                                                       \
        bool from_left = a == c || a != a, from_right = b == c || b != b;                          \
        return right_##value(op == KERNEL_MAXLOC ? KERNEL_MAX : KERNEL_MIN, left, right,           \
                             result) &&                                                            \
               k == (from_left && (!from_right || i < j) ? i : j);                                 \
    }

INTEGER(int8, int8_t)
INTEGER(int16, int16_t)
INTEGER(int32, int32_t)
INTEGER(int64, int64_t)
INTEGER(uint8, uint8_t)
INTEGER(uint16, uint16_t)
INTEGER(uint32, uint32_t)
INTEGER(uint64, uint64_t)
INTEGER(long, long)
REAL(float, float)
REAL(double, double)
REAL(long_double, long double)
COMPLEX(float, float, float)
COMPLEX(double, double, double)
COMPLEX(long_double, long double, long double)
#if KERNELS_HAVE_QUAD
REAL(quad, __float128)
COMPLEX(quad, __float128, long double)
#endif
PAIR(int16, short, int)
PAIR(int32, int, int)
PAIR(long, long, int)
PAIR(float, float, int)
PAIR(double, double, int)
PAIR(long_double, long double, int)
PAIR(int64, int64_t, int64_t)
PAIR(float, float, float)
PAIR(double, double, double)

/* NOLINTEND(bugprone-macro-parentheses, misc-redundant-expression, bugprone-signed-char-misuse) */

#define KIND(name, size, operations)                                                               \
    {                                                                                              \
#name, size, operations, draw_##name, right_##name                                         \
    }

static const kind_t kinds[ELEMENT_KINDS] = {
    [ELEMENT_INT8] = KIND(int8, 1, ON_INTEGERS),
    [ELEMENT_INT16] = KIND(int16, 2, ON_INTEGERS),
    [ELEMENT_INT32] = KIND(int32, 4, ON_INTEGERS),
    [ELEMENT_INT64] = KIND(int64, 8, ON_INTEGERS),
    [ELEMENT_UINT8] = KIND(uint8, 1, ON_INTEGERS),
    [ELEMENT_UINT16] = KIND(uint16, 2, ON_INTEGERS),
    [ELEMENT_UINT32] = KIND(uint32, 4, ON_INTEGERS),
    [ELEMENT_UINT64] = KIND(uint64, 8, ON_INTEGERS),
    [ELEMENT_FLOAT] = KIND(float, 4, ON_REALS),
    [ELEMENT_DOUBLE] = KIND(double, 8, ON_REALS),
    [ELEMENT_LONG_DOUBLE] = KIND(long_double, sizeof(long double), ON_REALS),
    [ELEMENT_FLOAT_COMPLEX] = KIND(float_complex, 8, ON_COMPLEX),
    [ELEMENT_DOUBLE_COMPLEX] = KIND(double_complex, 16, ON_COMPLEX),
    [ELEMENT_LONG_DOUBLE_COMPLEX] = KIND(long_double_complex, 2 * sizeof(long double), ON_COMPLEX),
#if KERNELS_HAVE_QUAD
    [ELEMENT_QUAD] = KIND(quad, 16, ON_REALS),
    [ELEMENT_QUAD_COMPLEX] = KIND(quad_complex, 32, ON_COMPLEX),
#endif
    [ELEMENT_SHORT_INT] = KIND(int16_int, 6, ON_PAIRS),
    [ELEMENT_INT_INT] = KIND(int32_int, 8, ON_PAIRS),
    [ELEMENT_LONG_INT] = KIND(long_int, sizeof(long) + 4, ON_PAIRS),
    [ELEMENT_FLOAT_INT] = KIND(float_int, 8, ON_PAIRS),
    [ELEMENT_DOUBLE_INT] = KIND(double_int, 12, ON_PAIRS),
    [ELEMENT_LONG_DOUBLE_INT] = KIND(long_double_int, sizeof(long double) + 4, ON_PAIRS),
    [ELEMENT_INT64_INT64] = KIND(int64_int64_t, 16, ON_PAIRS),
    [ELEMENT_FLOAT_FLOAT] = KIND(float_float, 8, ON_PAIRS),
    [ELEMENT_DOUBLE_DOUBLE] = KIND(double_double, 16, ON_PAIRS),
};

static void for_each_kernel(void (*check)(const kind_t *, kernel_op_t, kernel_t, kernel_t portable))
{
    for (element_kind_t kind = 0; kind < ELEMENT_KINDS; kind++)
        for (kernel_op_t op = 0; op < KERNEL_OPS; op++)
            for (isa_t isa = 0; isa <= kernels_best_isa(); isa++) {
                kernel_t kernel = kernel_find(op, kind, isa),
                         portable = kernel_find(op, kind, ISA_PORTABLE);

                assert_int_equal(kernel != NULL, kinds[kind].operations >> op & 1);
                if (kernel && (isa == ISA_PORTABLE || kernel != portable))
                    check(&kinds[kind], op, kernel, portable);
            }
}

static void check_arithmetic(const kind_t *kind, kernel_op_t op, kernel_t kernel, kernel_t portable)
{
    for (int i = 0; i < SAMPLES; i++) {
        char a[WIDEST], b[WIDEST], result[WIDEST], swapped[WIDEST];

        kind->draw(a);
        kind->draw(b);
        memset(result, 0, WIDEST);
        memset(swapped, GUARD, WIDEST);
        kernel(a, b, result, kind->size);
        portable(b, a, swapped, kind->size);
        if (!kind->is_right(op, a, b, result))
            fail_msg("operation %d on %s differs from C's", op, kind->name);
        if (memcmp(result, swapped, kind->size) != 0)
            fail_msg("operation %d on %s depends on the operands' order", op, kind->name);
    }
}

TEST(every_kernel_gives_the_result_of_c_in_either_order)
{
    for_each_kernel(check_arithmetic);
}

/* The target is the left operand, the right one, or apart. Nothing else may change. */
static bool gives(kernel_t kernel, char vectors[3][ROOM], size_t start, size_t bytes, int target)
{
    static char memory[3][ROOM], expected[3][ROOM];
    size_t shifts[3], used = bytes + 128;

    for (int i = 0; i < 3; i++) {
        shifts[i] = 1 + random_below(64);
        memset(memory[i], GUARD, used);
        memcpy(memory[i] + shifts[i], vectors[i] + start, i < 2 ? bytes : 0);
        memcpy(expected[i], memory[i], used);
    }
    memcpy(expected[target] + shifts[target], vectors[2] + start, bytes);
    kernel(memory[0] + shifts[0], memory[1] + shifts[1], memory[target] + shifts[target], bytes);
    return !memcmp(memory[0], expected[0], used) && !memcmp(memory[1], expected[1], used) &&
           !memcmp(memory[2], expected[2], used);
}

/* Of floats or doubles; for other elements, it is merely true now and then. */
static bool starts_with_nan(const kind_t *kind, const char *element)
{
    float narrow = 0;
    double wide = 0;

    if (kind->size == sizeof narrow)
        memcpy(&narrow, element, sizeof narrow);
    else if (kind->size == sizeof wide)
        memcpy(&wide, element, sizeof wide);
    return isnan(narrow) || isnan(wide);
}

/* The first half of the results has no NaN, since a kernel may take a shorter way until one. */
static void check_bits(const kind_t *kind, kernel_op_t op, kernel_t kernel, kernel_t portable)
{
    static char vectors[3][ROOM];

    for (size_t at = 0; at < ELEMENTS * kind->size; at += kind->size) {
        do {
            kind->draw(vectors[0] + at);
            kind->draw(vectors[1] + at);
            portable(vectors[0] + at, vectors[1] + at, vectors[2] + at, kind->size);
        } while (at < ELEMENTS / 2 * kind->size && starts_with_nan(kind, vectors[2] + at));
    }
    for (size_t count = 0; count <= ELEMENTS; count++)
        for (int target = 0; target < 3; target++)
            if (!gives(kernel, vectors, random_below(ELEMENTS - count + 1) * kind->size,
                       count * kind->size, target))
                fail_msg("operation %d on %zu of %s gives other bits than one by one", op, count,
                         kind->name);
}

TEST(bits_are_the_same_at_every_length_alignment_and_instruction_set)
{
    for_each_kernel(check_bits);
}

/* Sets the mode that programs built with -ffast-math run in. */
static void read_subnormals_as_zero(bool on)
{
#if defined __x86_64__
    enum { FLUSH = 0x8040 };

    _mm_setcsr(on ? _mm_getcsr() | FLUSH : _mm_getcsr() & ~(unsigned)FLUSH);
#elif defined __aarch64__
    const uint64_t flush = UINT64_C(1) << 24;
    uint64_t control;

    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    __asm__ volatile("msr fpcr, %0" : : "r"(on ? control | flush : control & ~flush) : "memory");
#else
    print_message("this test cannot set the mode of this processor\n");
    skip();
#endif

    volatile float least = FLT_TRUE_MIN;
    assert_int_equal(least == 0, on);
}

static void check_flushing(const kind_t *kind, kernel_op_t op, kernel_t kernel, kernel_t portable)
{
    static char left[ROOM], right[ROOM], usual[ROOM], flushing[ROOM];
    size_t bytes = ELEMENTS * kind->size;

    for (int i = 0; (BIT(MAX) | BIT(MIN) | ON_PAIRS) >> op & 1 && i < SAMPLES; i += ELEMENTS) {
        for (size_t at = 0; at < bytes; at += kind->size) {
            kind->draw(left + at);
            kind->draw(right + at);
        }
        portable(left, right, usual, bytes);
        read_subnormals_as_zero(true);
        kernel(left, right, flushing, bytes);
        read_subnormals_as_zero(false);
        if (memcmp(usual, flushing, bytes) != 0)
            fail_msg("operation %d on %s changes where subnormals read as zero", op, kind->name);
    }
}

TEST(extremes_are_exact_where_subnormals_read_as_zero)
{
    for_each_kernel(check_flushing);
}

typedef struct {
    kernel_op_t op;
    uint64_t a, b, result;
} known_t;

/* A double's bits as a float's, for values that have nothing in the bits that a float lacks. */
static uint32_t narrowed(uint64_t bits)
{
    return (uint32_t)(bits >> 32 & 0xc0000000) | (uint32_t)(bits >> 29 & 0x3fffffff);
}

static void check_known(const known_t *known, isa_t isa)
{
    enum { COUNT = 37 };
    uint64_t wide[3][COUNT];
    uint32_t narrow[3][COUNT];

    for (size_t i = 0; i < COUNT; i++) {
        narrow[0][i] = narrowed(wide[0][i] = i % 2 ? known->a : known->b);
        narrow[1][i] = narrowed(wide[1][i] = i % 2 ? known->b : known->a);
    }
    kernel_find(known->op, ELEMENT_DOUBLE, isa)((char *)wide[0], (char *)wide[1], (char *)wide[2],
                                                sizeof wide[2]);
    kernel_find(known->op, ELEMENT_FLOAT, isa)((char *)narrow[0], (char *)narrow[1],
                                               (char *)narrow[2], sizeof narrow[2]);
    for (size_t i = 0; i < COUNT; i++) {
        assert_int_equal(wide[2][i], known->result);
        assert_int_equal(narrow[2][i], narrowed(known->result));
    }
}

/* IEEE 754 fixes all other results, so with these, every processor gives the same bits. */
TEST(a_nan_has_the_same_bits_on_every_processor)
{
    const uint64_t two = 0x4000000000000000, minus = 0x8000000000000000;
    const uint64_t infinity = 0x7ff0000000000000, quiet = 0x0008000000000000;
    const uint64_t signalling = infinity | 0x0000050000000000,
                   other = infinity | 0x0000a00000000000;
    const uint64_t plain = signalling | quiet;
    const known_t cases[] = {
        {KERNEL_SUM, plain, two, plain},
        {KERNEL_SUM, minus | signalling, two, minus | plain},
        {KERNEL_SUM, plain, minus | other, plain | minus | other},
        {KERNEL_SUM, infinity, minus | infinity, minus | infinity | quiet},
        {KERNEL_PROD, plain, minus | two, plain},
        {KERNEL_PROD, signalling, other, plain | other},
        {KERNEL_PROD, infinity, 0, minus | infinity | quiet},
        {KERNEL_PROD, infinity, minus, minus | infinity | quiet},
        {KERNEL_MAX, minus | signalling, infinity, minus | signalling},
        {KERNEL_MAX, plain, two, plain},
        {KERNEL_MAX, signalling, other, other},
        {KERNEL_MIN, signalling, minus | infinity, signalling},
        {KERNEL_MIN, minus | plain, two, minus | plain},
        {KERNEL_MIN, signalling, other, signalling},
    };

    for (isa_t isa = 0; isa <= kernels_best_isa(); isa++)
        for (size_t i = 0; i < COUNT_OF(cases); i++)
            check_known(&cases[i], isa);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kernel_gives_the_result_of_c_in_either_order),
        cmocka_unit_test(bits_are_the_same_at_every_length_alignment_and_instruction_set),
        cmocka_unit_test(extremes_are_exact_where_subnormals_read_as_zero),
        cmocka_unit_test(a_nan_has_the_same_bits_on_every_processor),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
