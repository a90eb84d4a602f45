#include "core/reduce/scalar.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "core/reduce/order.h"

/* NOLINTBEGIN(bugprone-macro-parentheses, misc-redundant-expression): types, and tests for NaN */

#define IS_NAN(x) ((x) != (x))

/* x87's format fills 10 bytes. The rest is zeroed, so that equal results are equal bytes. */
#define BYTES_USED(x)                                                                              \
    _Generic((x), long double : LDBL_MANT_DIG == 64 ? 10 : sizeof(x), default : sizeof(x))
#define STORE(target, x)                                                                           \
    (memcpy(target, &(x), BYTES_USED(x)),                                                          \
     memset((target) + BYTES_USED(x), 0, sizeof(x) - BYTES_USED(x)))

/* `combine` handles one element of `size` bytes. */
#define KERNEL(name, size, combine)                                                                \
    static void name(const char *left, const char *right, char *target, size_t bytes)              \
    {                                                                                              \
        for (size_t at = 0; at < bytes; at += (size))                                              \
            combine(left + at, right + at, target + at);                                           \
    }

static const float no_number = NAN;

#define LOAD(name, type)                                                                           \
    static inline type name##_load(const char *source)                                             \
    {                                                                                              \
        type value;                                                                                \
        memcpy(&value, source, sizeof value);                                                      \
        return value;                                                                              \
    }

/* Each type gets a minimum and a maximum as in IEEE 754: a NaN beats any number, and -0 is less
 * than +0. For a location, though, two zeros tie, and so do two NaNs. */
#define EXTREME(name, type, comparison)                                                            \
    static inline bool name##_beats(type a, type b)                                                \
    {                                                                                              \
        return a comparison b || (IS_NAN(a) && !IS_NAN(b));                                        \
    }                                                                                              \
    static inline type name(type a, type b)                                                        \
    {                                                                                              \
        if (IS_NAN(a) && IS_NAN(b))                                                                \
            return (type)no_number;                                                                \
        if (a == 0 && b == 0)                                                                      \
            return copysign(1, (double)a) comparison 0 ? a : b;                                    \
        return name##_beats(a, b) ? a : b;                                                         \
    }

#define ORDER(name, type)                                                                          \
    LOAD(name, type)                                                                               \
    EXTREME(name##_min, type, <)                                                                   \
    EXTREME(name##_max, type, >)

/* The same for the types whose subnormals a processor may read as zero, on their bits. */
#define EXTREME_OF_BITS(name, bits, is_extreme)                                                    \
    static inline bool name##_beats(uint##bits##_t a, uint##bits##_t b)                            \
    {                                                                                              \
        bool both_zero = !((a | b) << 1);                                                          \
        return is_extreme(a, b, bits) && !both_zero && !IS_NAN_BITS(b, bits);                      \
    }                                                                                              \
    static inline uint##bits##_t name(uint##bits##_t a, uint##bits##_t b)                          \
    {                                                                                              \
        return is_extreme(a, b, bits) ? a : b;                                                     \
    }

#define ORDER_OF_BITS(name, bits)                                                                  \
    LOAD(name, uint##bits##_t)                                                                     \
    EXTREME_OF_BITS(name##_min, bits, IS_MIN)                                                      \
    EXTREME_OF_BITS(name##_max, bits, IS_MAX)

ORDER(short, short)
ORDER(int, int)
ORDER(long, long)
ORDER(int64, int64_t)
ORDER(long_double, long double)
ORDER_OF_BITS(real32, 32)
ORDER_OF_BITS(real64, 64)
LOAD(float, float)
LOAD(double, double)

#define REAL_KERNEL(name, type, op, result)                                                        \
    static inline void name##_##op##_one(const char *left, const char *right, char *target)        \
    {                                                                                              \
        type a = name##_load(left), b = name##_load(right);                                        \
        type c = IS_NAN(a) && IS_NAN(b) ? no_number : (result);                                    \
        STORE(target, c);                                                                          \
    }                                                                                              \
    KERNEL(op##_##name, sizeof(type), name##_##op##_one)

#define REAL(name, type)                                                                           \
    REAL_KERNEL(name, type, max, name##_max(a, b))                                                 \
    REAL_KERNEL(name, type, min, name##_min(a, b))                                                 \
    REAL_KERNEL(name, type, sum, a + b)                                                            \
    REAL_KERNEL(name, type, prod, (a * b))

/* No compiler may fuse a volatile product with the sum that follows. Where both parts come out as
 * NaN, C's own product recovers the infinities (C11, G.5.1). */
#define COMPLEX_PRODUCT(name, type, c_type)                                                        \
    static inline void name##_complex_one(const char *left, const char *right, char *target)       \
    {                                                                                              \
        type a = name##_load(left), b = name##_load(left + sizeof a);                              \
        type c = name##_load(right), d = name##_load(right + sizeof c);                            \
        volatile type ac = a * c, bd = b * d, ad = a * d, bc = b * c;                              \
        type real = ac - bd, imaginary = ad + bc;                                                  \
        if (IS_NAN(real) && IS_NAN(imaginary)) {                                                   \
            union {                                                                                \
                c_type parts[2];                                                                   \
                c_type _Complex whole;                                                             \
            } x = {{(c_type)a, (c_type)b}}, y = {{(c_type)c, (c_type)d}};                          \
            x.whole *= y.whole;                                                                    \
            real = x.parts[0];                                                                     \
            imaginary = x.parts[1];                                                                \
        }                                                                                          \
        real = IS_NAN(real) ? no_number : real;                                                    \
        imaginary = IS_NAN(imaginary) ? no_number : imaginary;                                     \
        STORE(target, real);                                                                       \
        STORE(target + sizeof real, imaginary);                                                    \
    }                                                                                              \
    KERNEL(prod_##name##_complex, 2 * sizeof(type), name##_complex_one)

REAL(long_double, long double)
COMPLEX_PRODUCT(float, float, float)
COMPLEX_PRODUCT(double, double, double)
COMPLEX_PRODUCT(long_double, long double, long double)

#if KERNELS_HAVE_QUAD
ORDER(quad, __float128)
REAL(quad, __float128)
COMPLEX_PRODUCT(quad, __float128, long double)
#endif

/* Of equal values, the lower index wins. */
#define LOCATION(value, value_t, index, index_t, op)                                               \
    static inline void value##_##index##_##op(const char *left, const char *right, char *target)   \
    {                                                                                              \
        value_t a = value##_load(left), b = value##_load(right), c = value##_##op(a, b);           \
        index_t i = index##_load(left + sizeof a), j = index##_load(right + sizeof b);             \
        index_t k = value##_##op##_beats(a, b)   ? i                                               \
                    : value##_##op##_beats(b, a) ? j                                               \
                                                 : index##_min(i, j);                              \
        STORE(target, c);                                                                          \
        STORE(target + sizeof c, k);                                                               \
    }                                                                                              \
    KERNEL(op##loc_##value##_##index, sizeof(value_t) + sizeof(index_t), value##_##index##_##op)

#define PAIR(value, value_t, index, index_t)                                                       \
    LOCATION(value, value_t, index, index_t, min)                                                  \
    LOCATION(value, value_t, index, index_t, max)

PAIR(short, short, int, int)
PAIR(int, int, int, int)
PAIR(long, long, int, int)
PAIR(real32, uint32_t, int, int)
PAIR(real64, uint64_t, int, int)
PAIR(long_double, long double, int, int)
PAIR(int64, int64_t, int64, int64_t)
PAIR(real32, uint32_t, real32, uint32_t)
PAIR(real64, uint64_t, real64, uint64_t)

/* NOLINTEND(bugprone-macro-parentheses, misc-redundant-expression) */

#define REAL_ROW(name)                                                                             \
    {                                                                                              \
        [KERNEL_MAX] = max_##name, [KERNEL_MIN] = min_##name, [KERNEL_SUM] = sum_##name,           \
        [KERNEL_PROD] = prod_##name                                                                \
    }
#define PAIR_ROW(name)                                                                             \
    {                                                                                              \
        [KERNEL_MAXLOC] = maxloc_##name, [KERNEL_MINLOC] = minloc_##name                           \
    }

const kernel_t scalar_kernels[ELEMENT_KINDS][KERNEL_OPS] = {
    [ELEMENT_LONG_DOUBLE] = REAL_ROW(long_double),
    [ELEMENT_FLOAT_COMPLEX] = {[KERNEL_PROD] = prod_float_complex},
    [ELEMENT_DOUBLE_COMPLEX] = {[KERNEL_PROD] = prod_double_complex},
    [ELEMENT_LONG_DOUBLE_COMPLEX] =
        {[KERNEL_SUM] = sum_long_double, [KERNEL_PROD] = prod_long_double_complex},
#if KERNELS_HAVE_QUAD
    [ELEMENT_QUAD] = REAL_ROW(quad),
    [ELEMENT_QUAD_COMPLEX] = {[KERNEL_SUM] = sum_quad, [KERNEL_PROD] = prod_quad_complex},
#endif
    [ELEMENT_SHORT_INT] = PAIR_ROW(short_int),
    [ELEMENT_INT_INT] = PAIR_ROW(int_int),
    [ELEMENT_LONG_INT] = PAIR_ROW(long_int),
    [ELEMENT_FLOAT_INT] = PAIR_ROW(real32_int),
    [ELEMENT_DOUBLE_INT] = PAIR_ROW(real64_int),
    [ELEMENT_LONG_DOUBLE_INT] = PAIR_ROW(long_double_int),
    [ELEMENT_INT64_INT64] = PAIR_ROW(int64_int64),
    [ELEMENT_FLOAT_FLOAT] = PAIR_ROW(real32_real32),
    [ELEMENT_DOUBLE_DOUBLE] = PAIR_ROW(real64_real64),
};
