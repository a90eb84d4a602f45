/* The arithmetic of MPI's predefined operations, on packed elements. Any thread may use it.
 *
 * A result's bits depend on the two operands alone: not on their order, the length, the position,
 * the alignment or the instruction set. For integers, floats and doubles they are also the same on
 * x86-64 and on Arm.
 */
#ifndef NEWCOLL_REDUCE_KERNELS_H
#define NEWCOLL_REDUCE_KERNELS_H

#include <stddef.h>

/* target = left op right, over whole elements. The target may be the very same memory as either
 * operand. Nothing need be aligned. */
typedef void (*kernel_t)(const char *left, const char *right, char *target, size_t bytes);

typedef enum {
    KERNEL_MAX,
    KERNEL_MIN,
    KERNEL_SUM,
    KERNEL_PROD,
    KERNEL_LAND,
    KERNEL_LOR,
    KERNEL_LXOR,
    KERNEL_BAND,
    KERNEL_BOR,
    KERNEL_BXOR,
    KERNEL_MAXLOC,
    KERNEL_MINLOC,
    KERNEL_OPS
} kernel_op_t;

/* QUAD is IEEE's 128-bit format on x86, where long double is something else. A pair is a value and
 * then its index, with no padding between or after them. */
typedef enum {
    ELEMENT_NONE,
    ELEMENT_INT8,
    ELEMENT_INT16,
    ELEMENT_INT32,
    ELEMENT_INT64,
    ELEMENT_UINT8,
    ELEMENT_UINT16,
    ELEMENT_UINT32,
    ELEMENT_UINT64,
    ELEMENT_FLOAT,
    ELEMENT_DOUBLE,
    ELEMENT_LONG_DOUBLE,
    ELEMENT_QUAD,
    ELEMENT_FLOAT_COMPLEX,
    ELEMENT_DOUBLE_COMPLEX,
    ELEMENT_LONG_DOUBLE_COMPLEX,
    ELEMENT_QUAD_COMPLEX,
    ELEMENT_SHORT_INT,
    ELEMENT_INT_INT,
    ELEMENT_LONG_INT,
    ELEMENT_FLOAT_INT,
    ELEMENT_DOUBLE_INT,
    ELEMENT_LONG_DOUBLE_INT,
    ELEMENT_INT64_INT64,
    ELEMENT_FLOAT_FLOAT,
    ELEMENT_DOUBLE_DOUBLE,
    ELEMENT_KINDS
} element_kind_t;

#if defined __SIZEOF_FLOAT128__ && (defined __x86_64__ || defined __i386__)
#define KERNELS_HAVE_QUAD 1
#else
#define KERNELS_HAVE_QUAD 0
#endif

/* A processor that has one instruction set has those before it. */
typedef enum { ISA_PORTABLE, ISA_AVX2, ISA_AVX512, ISA_COUNT } isa_t;

isa_t kernels_best_isa(void);

/* NULL where the operation is not defined on such elements. */
kernel_t kernel_find(kernel_op_t op, element_kind_t kind, isa_t isa);

#endif
