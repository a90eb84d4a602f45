/* A call's arrays of counts and of displacements.
 *
 * Up to Open MPI 5 their entries are ints. From 6 on they may have 64 bits, and a tag in the
 * pointer says so. These values only point to an array, which stays its owner's. One that is all
 * zeros is null.
 */
#ifndef NEWCOLL_ENGINE_OPENMPI_COUNTS_H
#define NEWCOLL_ENGINE_OPENMPI_COUNTS_H

#include "ompi/mca/common/newcoll/openmpi/compat.h"

/* The native types are those of the parameters in Open MPI's table of collectives. */
#if OMPI_MAJOR_VERSION >= 6
typedef size_t native_count_t;
typedef ompi_count_array_t native_counts_t;
typedef ompi_disp_array_t native_displacements_t;
typedef ompi_disp_array_t native_offsets_t;
#else
typedef int native_count_t;
typedef const int *native_counts_t;
typedef const int *native_displacements_t;
typedef const MPI_Aint *native_offsets_t;
#endif

typedef struct {
    native_counts_t native;
} counts_t;

typedef struct {
    native_displacements_t native;
} displacements_t;

/* For both kinds of array: `_data` gives the entries, `_width` the bytes of one, `_at` the value of
 * one, and `_like` an array of the same width whose entries lie at `data`. */
#if OMPI_MAJOR_VERSION >= 6

static inline const void *counts_data(counts_t counts)
{
    return ompi_count_array_ptr(counts.native);
}

static inline size_t counts_width(counts_t counts)
{
    return ompi_count_array_is_64bit(counts.native) ? sizeof(size_t) : sizeof(int);
}

static inline size_t counts_at(counts_t counts, size_t index)
{
    return ompi_count_array_get(counts.native, index);
}

static inline counts_t counts_like(counts_t model, const void *data)
{
    return (counts_t){opal_count_array_create_with_size(data, counts_width(model))};
}

static inline const void *displacements_data(displacements_t displacements)
{
    return ompi_disp_array_ptr(displacements.native);
}

static inline size_t displacements_width(displacements_t displacements)
{
    return ompi_disp_array_is_64bit(displacements.native) ? sizeof(ptrdiff_t) : sizeof(int);
}

static inline ptrdiff_t displacements_at(displacements_t displacements, size_t index)
{
    return ompi_disp_array_get(displacements.native, index);
}

static inline displacements_t displacements_like(displacements_t model, const void *data)
{
    return (displacements_t){opal_disp_array_create_with_size(data, displacements_width(model))};
}

/* The displacements of a neighbor_alltoallw are MPI_Aint in every binding. */
static inline const MPI_Aint *offsets_data(native_offsets_t offsets)
{
    return ompi_disp_array_ptr(offsets);
}

static inline native_offsets_t offsets_native(const MPI_Aint *data)
{
    return ompi_disp_array_create_c(data);
}

#else

static inline const void *counts_data(counts_t counts)
{
    return counts.native;
}

static inline size_t counts_width(counts_t counts)
{
    return sizeof *counts.native;
}

static inline size_t counts_at(counts_t counts, size_t index)
{
    return (size_t)counts.native[index];
}

static inline counts_t counts_like(counts_t model, const void *data)
{
    (void)model;
    return (counts_t){data};
}

static inline const void *displacements_data(displacements_t displacements)
{
    return displacements.native;
}

static inline size_t displacements_width(displacements_t displacements)
{
    return sizeof *displacements.native;
}

static inline ptrdiff_t displacements_at(displacements_t displacements, size_t index)
{
    return displacements.native[index];
}

static inline displacements_t displacements_like(displacements_t model, const void *data)
{
    (void)model;
    return (displacements_t){data};
}

static inline const MPI_Aint *offsets_data(native_offsets_t offsets)
{
    return offsets;
}

static inline native_offsets_t offsets_native(const MPI_Aint *data)
{
    return data;
}

#endif

static inline bool counts_are_null(counts_t counts)
{
    return !counts_data(counts);
}

static inline size_t counts_bytes(counts_t counts, size_t entries)
{
    return entries * counts_width(counts);
}

/* `room` has counts_bytes, and is aligned to counts_width. The array must not be null. */
static inline counts_t counts_copy(counts_t counts, size_t entries, void *room)
{
    return counts_like(counts, memcpy(room, counts_data(counts), counts_bytes(counts, entries)));
}

static inline bool displacements_are_null(displacements_t displacements)
{
    return !displacements_data(displacements);
}

static inline size_t displacements_bytes(displacements_t displacements, size_t entries)
{
    return entries * displacements_width(displacements);
}

/* As counts_copy. */
static inline displacements_t displacements_copy(displacements_t displacements, size_t entries,
                                                 void *room)
{
    size_t bytes = displacements_bytes(displacements, entries);

    return displacements_like(displacements,
                              memcpy(room, displacements_data(displacements), bytes));
}

#endif
