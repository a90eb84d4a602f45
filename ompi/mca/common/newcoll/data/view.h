/* A user's buffer as plans see it: the packed bytes of its blocks, end to end.
 * A view borrows the buffer's tables and owns its offsets and indexes. A zeroed one is empty.
 */
#ifndef NEWCOLL_ENGINE_DATA_VIEW_H
#define NEWCOLL_ENGINE_DATA_VIEW_H

#include "core/base/region.h"
#include "ompi/mca/common/newcoll/data/call.h"
#include "ompi/mca/common/newcoll/openmpi/pml.h"
#include "ompi/mca/common/newcoll/openmpi/typemap.h"

typedef struct {
    const newcoll_buffer_t *buffer;
    int count;
    blocks_t blocks;
    char *flat; /* all the bytes, if they are one run of host memory */
    bool device;
    type_index_t *indexes; /* one for each type of the buffer; NULL if all are short */
    region_t starts, index_memory;
} view_t;

static inline bool buffer_has_counts(const newcoll_buffer_t *buffer)
{
    return !counts_are_null(buffer->counts);
}

static inline bool buffer_has_places(const newcoll_buffer_t *buffer)
{
    return !displacements_are_null(buffer->displacements) || buffer->offsets;
}

/* Of a buffer with places or equal blocks. */
static inline elements_t buffer_block(const newcoll_buffer_t *buffer, int index)
{
    const ompi_datatype_t *type = buffer->types ? buffer->types[index] : buffer->type;
    size_t count =
        buffer_has_counts(buffer) ? counts_at(buffer->counts, (size_t)index) : buffer->count;
    uintptr_t place = buffer->offsets ? (uintptr_t)buffer->offsets[index]
                      : buffer_has_places(buffer)
                          ? (uintptr_t)displacements_at(buffer->displacements, (size_t)index)
                          : (size_t)index * count;

    /* The type of an empty block need not be valid. */
    if (count == 0)
        return (elements_t){0, MPI_BYTE, 0};
    place *= buffer->types ? 1 : (uintptr_t)type_extent(type);
    return (elements_t){(uintptr_t)buffer->base + place, type, count};
}

static inline size_t elements_bytes(elements_t elements)
{
    return elements.count * type_bytes(elements.type);
}

static inline char *elements_first_byte(elements_t elements)
{
    return (char *)(elements.base + (uintptr_t)type_bounds(elements.type).true_lb);
}

static inline bool elements_are_one_run(elements_t elements)
{
    return elements.count == 1 ? type_is_one_run(elements.type) : type_is_dense(elements.type);
}

/* Views the first `count` blocks. False when memory is exhausted. */
bool view_open(view_t *view, const newcoll_buffer_t *buffer, int count);
void view_free(view_t *view);

static inline size_t view_bytes(const view_t *view)
{
    return blocks_start(view->blocks, view->count);
}

/* The elements of one block, or of all if the buffer has no places for them. */
elements_t view_elements(const view_t *view, int block);

/* Where the bytes lie, if they are one run of host memory; else NULL. */
char *view_address(const view_t *view, size_t offset, size_t bytes);

void view_copy(view_t *view, size_t offset, packing_t *packing);

#endif
