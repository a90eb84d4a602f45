#include "ompi/mca/common/newcoll/data/input.h"

__attribute__((noinline)) void input_pack_dense(const arguments_t *arguments, space_t space,
                                                char *packed)
{
    const newcoll_buffer_t *buffer = arguments_buffer(arguments, space);

    for (int i = 0; i < arguments->blocks[space]; i++) {
        elements_t block = buffer_block(buffer, i);

        if (block.count > 0)
            packed = mempcpy(packed, elements_first_byte(block), elements_bytes(block));
    }
}

static bounds_t bounds_of(elements_t elements)
{
    type_bounds_t type = type_bounds(elements.type);

    if (elements_bytes(elements) == 0)
        return (bounds_t){0};

    uintptr_t others = (elements.count - 1) * (uintptr_t)(type.ub - type.lb);
    bool descends = type.ub < type.lb;
    return (bounds_t){elements.base + (uintptr_t)type.true_lb + (descends ? others : 0),
                      elements.base + (uintptr_t)type.true_ub + (descends ? 0 : others)};
}

/* How many times view_elements must be asked for all of the view. */
static int part_count(const view_t *view)
{
    return buffer_has_places(view->buffer) ? view->count : 1;
}

bounds_t view_bounds(const view_t *view)
{
    bounds_t all = {0};

    if (view->flat)
        return (bounds_t){(uintptr_t)view->flat, (uintptr_t)view->flat + view_bytes(view)};
    for (int i = 0; i < part_count(view); i++) {
        bounds_t part = bounds_of(view_elements(view, i));

        if (part.end)
            all = all.end ? (bounds_t){min_size(all.first, part.first), max_size(all.end, part.end)}
                          : part;
    }
    return all;
}

bool views_may_overlap(const view_t *input, const view_t *output)
{
    return view_bytes(input) > 0 && view_bytes(output) > 0 &&
           ((input->flat && output->flat) || input->count == 1 || output->count == 1);
}

/* A root's own block, named where it lies, is only ever copied onto itself. */
static bool is_own_block(const call_t *call, const view_t *one, const view_t *each)
{
    const operation_row_t *row = call_row(call);

    if (row->effect != EFFECT_MOVE || !operation_has_root(call->operation))
        return false;

    elements_t named = view_elements(one, 0), own = buffer_block(each->buffer, call->rank);
    return named.base == own.base && named.type == own.type && named.count == own.count;
}

bool input_is_in_danger(const call_t *call, const view_t *input, const view_t *output)
{
    if (!views_may_overlap(input, output))
        return false;
    if (input->flat && output->flat && !bounds_meet(view_bounds(input), view_bounds(output)))
        return false;

    const view_t *one = input->count == 1 ? input : output, *each = one == input ? output : input;
    bounds_t bounds = view_bounds(one);
    if (!call->remote_size && is_own_block(call, one, each))
        return false;
    for (int i = 0; i < part_count(each); i++)
        if (bounds_meet(bounds, bounds_of(view_elements(each, i))))
            return true;
    return false;
}
