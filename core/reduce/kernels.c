/* The vectorised kernels, and the choice among all. Each operation is one formula in the compiler's
 * vector types, used at every width down to one element, so that all widths give the same bits.
 * The portable width of 16 bytes is SSE2 on x86-64, and NEON on Arm.
 */
#include "core/reduce/kernels.h"

#include <stdint.h>
#include <string.h>
#ifdef __aarch64__
#include <arm_neon.h>
#endif

#include "core/reduce/order.h"
#include "core/reduce/scalar.h"

/* NOLINTBEGIN(bugprone-macro-parentheses, misc-redundant-expression): types, and tests for NaN */

/* A comparison of vectors gives a mask: integers of all ones where it holds, else zero. */
#define BITS(x) ((mask_t)(x))
#define SELECT(mask, a, b) ((BITS(a) & BITS(mask)) | (BITS(b) & ~BITS(mask)))

#define MAX(a, b) SELECT((a) > (b), a, b)
#define MIN(a, b) SELECT((a) < (b), a, b)
#define SUM(a, b) ((a) + (b))
#define PROD(a, b) ((a) * (b))
#define LAND(a, b) (((a) != 0) & ((b) != 0) & 1)
#define LOR(a, b) ((((a) | (b)) != 0) & 1)
#define LXOR(a, b) ((((a) != 0) ^ ((b) != 0)) & 1)
#define BAND(a, b) ((a) & (b))
#define BOR(a, b) ((a) | (b))
#define BXOR(a, b) ((a) ^ (b))

/* Of two NaNs a processor keeps one, and a compiler may swap them; this merges their bits. */
#define BOTH_NAN(a, b) ((BITS(a) | BITS(b)) & BITS((a) != (a)) & BITS((b) != (b)))

/* The NaN that two numbers give, as infinity minus infinity does, has its sign set on x86 and clear
 * on Arm. This sets it everywhere. */
#ifdef __x86_64__
#define SIGN_OF_NEW_NAN(a, b, c) 0
#else
#define SIGN_OF_NEW_NAN(a, b, c)                                                                   \
    (BITS(-(vector_t){0}) & BITS((a) == (a)) & BITS((b) == (b)) & BITS((c) != (c)))
#endif

#define REAL_RESULT(a, b, c) (BITS(c) | BOTH_NAN(a, b) | SIGN_OF_NEW_NAN(a, b, c))
#define REAL_SUM(a, b) REAL_RESULT(a, b, SUM(a, b))
#define REAL_PROD(a, b) REAL_RESULT(a, b, PROD(a, b))

/* SSE2 cannot compare 64-bit integers, so there the borrow out of a - b stands in for a < b. */
#ifdef __x86_64__
#define BORROW(a, b) (-(((~(a) & (b)) | (~((a) ^ (b)) & ((a) - (b)))) >> 63))
#define BELOW_64(a, b) __builtin_choose_expr(sizeof(a) == 16, BORROW(a, b), (a) < (b))
#else
#define BELOW_64(a, b) ((a) < (b))
#endif

/* On the bits of reals, so the result is always one of the operands. */
#define REAL_MAX_32(a, b) SELECT(IS_MAX(a, b, 32), a, b)
#define REAL_MIN_32(a, b) SELECT(IS_MIN(a, b, 32), a, b)
#define REAL_MAX_64(a, b) SELECT(BELOW_64(ORDER_FOR_MAX(a, 64), ORDER_FOR_MAX(b, 64)), b, a)
#define REAL_MIN_64(a, b) SELECT(BELOW_64(ORDER_FOR_MIN(a, 64), ORDER_FOR_MIN(b, 64)), a, b)

/* With masks of 64-bit integers, gcc would take SSE2's vectors apart. */
typedef int32_t narrow_mask_t __attribute__((vector_size(16)));

#define VECTORS(type, width)                                                                       \
    typedef type vector_t __attribute__((vector_size(width)));                                     \
    vector_t a, b;                                                                                 \
    typedef __typeof__(__builtin_choose_expr((width) == 16, (narrow_mask_t){0}, a < b)) mask_t     \
        __attribute__((unused))

/* Advances `at` over as many vectors of `width` bytes as are left. */
#define COMBINE(type, formula, width)                                                              \
    for (; at + (width) <= bytes; at += (width)) {                                                 \
        VECTORS(type, width);                                                                      \
        memcpy(&a, left + at, width);                                                              \
        memcpy(&b, right + at, width);                                                             \
        a = (vector_t)formula(a, b);                                                               \
        memcpy(target + at, &a, width);                                                            \
    }

/* The last elements go one at a time. A real number stays in a vector register for that. */
#define PORTABLE(name, type, formula)                                                              \
    __attribute__((noinline)) static void name(const char *left, const char *right, char *target,  \
                                               size_t bytes)                                       \
    {                                                                                              \
        size_t at = 0;                                                                             \
        COMBINE(type, formula, 16)                                                                 \
        for (type x, y; at < bytes; at += sizeof x) {                                              \
            VECTORS(type, _Generic(x, float : 16, double : 16, default : sizeof x));               \
            memcpy(&x, left + at, sizeof x);                                                       \
            memcpy(&y, right + at, sizeof y);                                                      \
            a = (vector_t){x};                                                                     \
            b = (vector_t){y};                                                                     \
            x = ((vector_t)formula(a, b))[0];                                                      \
            memcpy(target + at, &x, sizeof x);                                                     \
        }                                                                                          \
    }

#ifdef __x86_64__

/* A short call touches no wide register, which could lower the processor's clock. */
#define WIDE(name, type, formula, isa, features, width)                                            \
    __attribute__((target(features))) static void name##_##isa(                                    \
        const char *left, const char *right, char *target, size_t bytes)                           \
    {                                                                                              \
        size_t at = 0;                                                                             \
        if (bytes >= 128) {                                                                        \
            COMBINE(type, formula, width)                                                          \
            __builtin_ia32_vzeroupper();                                                           \
        }                                                                                          \
        name(left + at, right + at, target + at, bytes - at);                                      \
    }

#define KERNEL(name, type, formula)                                                                \
    PORTABLE(name, type, formula)                                                                  \
    WIDE(name, type, formula, avx2, "avx2", 32)                                                    \
    WIDE(name, type, formula, avx512, "avx512f,avx512bw,avx512dq", 64)
#define BY_ISA(name)                                                                               \
    {                                                                                              \
        name, name##_avx2, name##_avx512                                                           \
    }

isa_t kernels_best_isa(void)
{
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq"))
        return ISA_AVX512;
    return __builtin_cpu_supports("avx2") ? ISA_AVX2 : ISA_PORTABLE;
}

#else

#define KERNEL PORTABLE
#define BY_ISA(name)                                                                               \
    {                                                                                              \
        name                                                                                       \
    }

isa_t kernels_best_isa(void)
{
    return ISA_PORTABLE;
}

#endif

#ifdef __aarch64__

/* With NEON, the care for NaNs is ten times the work of a sum. So whole cache lines get the `plain`
 * formula, until one has a NaN among its results. */
#define REAL_KERNEL(name, type, plain, formula)                                                    \
    PORTABLE(name##_with_nans, type, formula)                                                      \
    static void name(const char *left, const char *right, char *target, size_t bytes)              \
    {                                                                                              \
        size_t at = 0;                                                                             \
        for (; at + 64 <= bytes; at += 64) {                                                       \
            VECTORS(type, 16);                                                                     \
            vector_t results[4];                                                                   \
            mask_t numbers = ~(mask_t){0};                                                         \
            _Pragma("GCC unroll 4") for (size_t i = 0; i < 4; i++)                                 \
            {                                                                                      \
                memcpy(&a, left + at + 16 * i, 16);                                                \
                memcpy(&b, right + at + 16 * i, 16);                                               \
                results[i] = plain(a, b);                                                          \
                numbers &= BITS(results[i] == results[i]);                                         \
            }                                                                                      \
            if (vminvq_u32((uint32x4_t)numbers) == 0)                                              \
                break;                                                                             \
            _Pragma("GCC unroll 4") for (size_t i = 0; i < 4; i++)                                 \
                memcpy(target + at + 16 * i, &results[i], 16);                                     \
        }                                                                                          \
        name##_with_nans(left + at, right + at, target + at, bytes - at);                          \
    }

#else
#define REAL_KERNEL(name, type, plain, formula) KERNEL(name, type, formula)
#endif

/* Only the order depends on the sign. The rest is done unsigned, where it wraps. */
#define INTEGERS(bits)                                                                             \
    KERNEL(max_int##bits, int##bits##_t, MAX)                                                      \
    KERNEL(min_int##bits, int##bits##_t, MIN)                                                      \
    KERNEL(max_uint##bits, uint##bits##_t, MAX)                                                    \
    KERNEL(min_uint##bits, uint##bits##_t, MIN)                                                    \
    KERNEL(sum_##bits, uint##bits##_t, SUM)                                                        \
    KERNEL(prod_##bits, uint##bits##_t, PROD)                                                      \
    KERNEL(land_##bits, uint##bits##_t, LAND)                                                      \
    KERNEL(lor_##bits, uint##bits##_t, LOR)                                                        \
    KERNEL(lxor_##bits, uint##bits##_t, LXOR)                                                      \
    KERNEL(band_##bits, uint##bits##_t, BAND)                                                      \
    KERNEL(bor_##bits, uint##bits##_t, BOR)                                                        \
    KERNEL(bxor_##bits, uint##bits##_t, BXOR)

#define REALS(type, bits)                                                                          \
    KERNEL(max_##type, uint##bits##_t, REAL_MAX_##bits)                                            \
    KERNEL(min_##type, uint##bits##_t, REAL_MIN_##bits)                                            \
    REAL_KERNEL(sum_##type, type, SUM, REAL_SUM)                                                   \
    REAL_KERNEL(prod_##type, type, PROD, REAL_PROD)

INTEGERS(8)
INTEGERS(16)
INTEGERS(32)
INTEGERS(64)
REALS(float, 32)
REALS(double, 64)

/* NOLINTEND(bugprone-macro-parentheses, misc-redundant-expression) */

#define ARITHMETIC(ordered, name)                                                                  \
    [KERNEL_MAX] = BY_ISA(max_##ordered), [KERNEL_MIN] = BY_ISA(min_##ordered),                    \
    [KERNEL_SUM] = BY_ISA(sum_##name), [KERNEL_PROD] = BY_ISA(prod_##name)
#define LOGIC(bits)                                                                                \
    [KERNEL_LAND] = BY_ISA(land_##bits), [KERNEL_LOR] = BY_ISA(lor_##bits),                        \
    [KERNEL_LXOR] = BY_ISA(lxor_##bits), [KERNEL_BAND] = BY_ISA(band_##bits),                      \
    [KERNEL_BOR] = BY_ISA(bor_##bits), [KERNEL_BXOR] = BY_ISA(bxor_##bits)

static const kernel_t vector_kernels[ELEMENT_KINDS][KERNEL_OPS][ISA_COUNT] = {
    [ELEMENT_INT8] = {ARITHMETIC(int8, 8), LOGIC(8)},
    [ELEMENT_INT16] = {ARITHMETIC(int16, 16), LOGIC(16)},
    [ELEMENT_INT32] = {ARITHMETIC(int32, 32), LOGIC(32)},
    [ELEMENT_INT64] = {ARITHMETIC(int64, 64), LOGIC(64)},
    [ELEMENT_UINT8] = {ARITHMETIC(uint8, 8), LOGIC(8)},
    [ELEMENT_UINT16] = {ARITHMETIC(uint16, 16), LOGIC(16)},
    [ELEMENT_UINT32] = {ARITHMETIC(uint32, 32), LOGIC(32)},
    [ELEMENT_UINT64] = {ARITHMETIC(uint64, 64), LOGIC(64)},
    [ELEMENT_FLOAT] = {ARITHMETIC(float, float)},
    [ELEMENT_DOUBLE] = {ARITHMETIC(double, double)},
    [ELEMENT_FLOAT_COMPLEX] = {[KERNEL_SUM] = BY_ISA(sum_float)},
    [ELEMENT_DOUBLE_COMPLEX] = {[KERNEL_SUM] = BY_ISA(sum_double)},
};

kernel_t kernel_find(kernel_op_t op, element_kind_t kind, isa_t isa)
{
    kernel_t vector = vector_kernels[kind][op][isa];

    return vector ? vector : scalar_kernels[kind][op];
}
