#include "ompi/mca/common/newcoll/data/view.h"

#include <string.h>

static elements_t all_elements(const view_t *view)
{
    const newcoll_buffer_t *buffer = view->buffer;

    if (view->blocks.start)
        return (elements_t){(uintptr_t)buffer->base, buffer->type,
                            view_bytes(view) / max_size(type_bytes(buffer->type), 1)};

    elements_t elements = buffer_block(buffer, 0);
    elements.count *= (size_t)view->count;
    return elements;
}

elements_t view_elements(const view_t *view, int block)
{
    return buffer_has_places(view->buffer) ? buffer_block(view->buffer, block) : all_elements(view);
}

static void open_end_to_end(view_t *view, size_t *starts)
{
    const newcoll_buffer_t *buffer = view->buffer;

    for (int i = 0; starts && i < view->count; i++)
        starts[i + 1] = starts[i] + counts_at(buffer->counts, (size_t)i) * type_bytes(buffer->type);
    view->blocks = (blocks_t){.start = starts ? starts : buffer->starts};
    if (!view->blocks.start)
        view->blocks.each = elements_bytes(buffer_block(view->buffer, 0));

    elements_t elements = all_elements(view);
    view->device = view_bytes(view) > 0 && compat_is_device_memory(elements_first_byte(elements));
    view->flat = elements_are_one_run(elements) ? elements_first_byte(elements) : NULL;
}

static void open_with_places(view_t *view, size_t *starts)
{
    uintptr_t first = 0;
    bool flat = true;

    for (int i = 0; i < view->count; i++) {
        elements_t block = buffer_block(view->buffer, i);
        uintptr_t address = (uintptr_t)elements_first_byte(block);

        starts[i + 1] = starts[i] + elements_bytes(block);
        if (starts[i + 1] == starts[i])
            continue;
        first = starts[i] == 0 ? address : first;
        flat = flat && address == first + starts[i] && elements_are_one_run(block);
        /* Only blocks with types of their own can lie in different allocations. */
        if (starts[i] == 0 || view->buffer->types)
            view->device |= compat_is_device_memory((const void *)address);
    }
    view->blocks = (blocks_t){.start = starts};
    view->flat = flat ? (char *)first : NULL;
}

static size_t index_length(const view_t *view, int type)
{
    return type_index_length(view->buffer->types ? buffer_block(view->buffer, type).type
                                                 : view->buffer->type);
}

static bool open_indexes(view_t *view)
{
    int types = view->buffer->types ? view->count : 1;
    size_t length = 0;

    for (int i = 0; i < types; i++)
        length += index_length(view, i);
    if (length == 0)
        return true;
    view->indexes = region_reserve(&view->index_memory,
                                   (size_t)types * sizeof(type_index_t) + length * sizeof(size_t));
    if (!view->indexes)
        return false;

    size_t *offsets = (size_t *)(view->indexes + types);
    for (int i = 0; i < types; offsets += index_length(view, i++))
        view->indexes[i] = (type_index_t){offsets, 0};
    return true;
}

bool view_open(view_t *view, const newcoll_buffer_t *buffer, int count)
{
    view->buffer = buffer;
    view->count = count;
    view->device = false;

    size_t *starts = NULL;
    if (buffer_has_counts(buffer)) {
        if (!(starts = region_reserve(&view->starts, ((size_t)count + 1) * sizeof *starts)))
            return false;
        starts[0] = 0;
    }
    if (starts && buffer_has_places(buffer))
        open_with_places(view, starts);
    else
        open_end_to_end(view, starts);
    if (view->device)
        view->flat = NULL;
    view->indexes = NULL;
    return view->flat || view_bytes(view) == 0 || open_indexes(view);
}

void view_free(view_t *view)
{
    region_free(&view->starts);
    region_free(&view->index_memory);
}

char *view_address(const view_t *view, size_t offset, size_t bytes)
{
    if (view->flat)
        return view->flat + offset;
    if (view->device || (view->blocks.start && !buffer_has_places(view->buffer)))
        return NULL;

    int index = blocks_find(view->blocks, view->count, offset);
    elements_t block = buffer_block(view->buffer, index);
    offset -= blocks_start(view->blocks, index);
    return elements_are_one_run(block) && offset + bytes <= elements_bytes(block)
               ? elements_first_byte(block) + offset
               : NULL;
}

__attribute__((noinline)) void view_copy(view_t *view, size_t offset, packing_t *packing)
{
    bool tables = buffer_has_places(view->buffer);

    packing->device = view->device;
    for (size_t end = offset + packing->bytes; offset < end;) {
        int index = blocks_find(view->blocks, view->count, offset);
        elements_t elements = view_elements(view, index);
        size_t skip = offset - (tables ? blocks_start(view->blocks, index) : 0);

        packing->bytes = min_size(end - offset, elements_bytes(elements) - skip);
        packing->index = view->indexes ? &view->indexes[view->buffer->types ? index : 0] : NULL;
        offset = packing->direction == LOCATE ? end : offset + packing->bytes;
        type_copy(elements.type, elements.base, skip, packing);
    }
}
