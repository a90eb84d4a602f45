/* The order of floats and doubles, read from their bits as unsigned integers.
 *
 * A processor can be set to read subnormal numbers as zero, as programs built with -ffast-math do,
 * and its comparisons then find different numbers equal. These do not depend on that mode.
 *
 * They are macros so that they serve single integers and vectors of them alike.
 */
#ifndef NEWCOLL_REDUCE_ORDER_H
#define NEWCOLL_REDUCE_ORDER_H

#include <stdint.h>

#define SIGN_32 (UINT32_C(1) << 31)
#define SIGN_64 (UINT64_C(1) << 63)

/* How many NaNs have each sign: one for each fraction but zero. */
#define NANS_32 ((UINT32_C(1) << 23) - 1)
#define NANS_64 ((UINT64_C(1) << 52) - 1)

/* Rises through the negative NaNs, -infinity, -0, +0, +infinity and the positive NaNs. */
#define TOTAL_ORDER(x, bits) ((x) ^ (-((x) >> ((bits)-1)) | SIGN_##bits))

/* The same, but the NaNs of one end wrap round to the other, so that a NaN beats every number. */
#define ORDER_FOR_MAX(x, bits) (TOTAL_ORDER(x, bits) - NANS_##bits)
#define ORDER_FOR_MIN(x, bits) (TOTAL_ORDER(x, bits) + NANS_##bits)

#define IS_NAN_BITS(x, bits) (ORDER_FOR_MIN(x, bits) < 2 * NANS_##bits)

/* Whether `a` is the result, as in IEEE 754's maximum and minimum. Only equal bits tie. */
#define IS_MAX(a, b, bits) (ORDER_FOR_MAX(a, bits) > ORDER_FOR_MAX(b, bits))
#define IS_MIN(a, b, bits) (ORDER_FOR_MIN(a, bits) < ORDER_FOR_MIN(b, bits))

#endif
