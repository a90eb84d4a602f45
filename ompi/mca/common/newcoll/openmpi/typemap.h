/* Packs and unpacks any byte range of a datatype's signature.
 *
 * It reads the description that Open MPI made at MPI_Type_commit. Open MPI's convertor does too,
 * but cannot start or stop inside a basic element, which is where another rank's segment may end.
 * It is also slower for short runs, by up to 6 times, and no faster for long ones.
 */
#ifndef NEWCOLL_ENGINE_OPENMPI_TYPEMAP_H
#define NEWCOLL_ENGINE_OPENMPI_TYPEMAP_H

#include "ompi/mca/common/newcoll/openmpi/datatypes.h"

/* Whether one element is one run of memory in signature order, from true_lb on. */
static inline bool type_is_one_run(const ompi_datatype_t *type)
{
    return type->super.flags & OPAL_DATATYPE_FLAG_CONTIGUOUS;
}

/* Whether any count of elements is. OPAL_DATATYPE_FLAG_NO_GAPS is meant to say so, but stays set
 * when an empty member moves a struct's bounds. */
static inline bool type_is_dense(const ompi_datatype_t *type)
{
    return type_is_one_run(type) && type->super.ub - type->super.lb == (ptrdiff_t)type->super.size;
}

/* Whether the type is a plain vector or subarray, which Open MPI's convertor can be trusted with.
 * That overruns a buffer if a piece ends in a basic element of more than 8 bytes (4.1.4), and
 * rounds a stride to whole basic elements if a piece ends one run after it began (5.0.7). */
bool type_suits_convertor(const ompi_datatype_t *type);

typedef enum { PACK, UNPACK, LOCATE } direction_t;

/* `count` runs of `length` bytes, `stride` apart. */
typedef struct {
    uintptr_t first;
    size_t length, count;
    ptrdiff_t stride;
} runs_t;

enum { INDEX_STEP = 32 };

/* Where every INDEX_STEP-th entry of a long description lies in the packed element, as far as
 * copies have come. With it a copy starts anywhere without reading the entries before. */
typedef struct {
    size_t *offsets;
    size_t known;
} type_index_t;

/* How many offsets the type's index needs room for. */
static inline size_t type_index_length(const ompi_datatype_t *type)
{
    return type->super.opt_desc.used / INDEX_STEP;
}

typedef struct {
    direction_t direction;
    char *packed;
    size_t bytes;    /* still to go */
    bool past_cache; /* how to write long runs */
    runs_t found;    /* LOCATE copies nothing, and stops at the first evenly spaced runs */
    /* The rest is the view's to set. */
    bool device;         /* the elements lie in device memory */
    type_index_t *index; /* may be NULL */
} packing_t;

/* Starts `skip` bytes into the signature of the elements at `base`. */
void type_copy(const ompi_datatype_t *type, uintptr_t base, size_t skip, packing_t *packing);

/* Copies the source's runs to as many of the target's, which are as long. Both are on the host. */
void runs_copy(const runs_t *target, const runs_t *source, bool past_cache);

#endif
