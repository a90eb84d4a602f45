#include "ompi/mca/common/newcoll/data/spaces.h"

#include "core/base/copy.h"
#include "ompi/mca/common/newcoll/data/pool.h"

/* Small enough to stay in the first-level cache between its two copies. */
enum { BOUNCE_BYTES = 8 << 10 };

/* What a thread with a small stack has room for. */
enum { STACK_BOUNCE_BYTES = 512 };

/* A shorter copy does not repay the search for its runs. */
enum { LONG_COPY = 1 << 10 };

char *spaces_search(const spaces_t *spaces, const range_t *range)
{
    range_t run = plan_locate(spaces->plan, *range);

    if (run.bytes < range->bytes)
        return NULL;
    return view_address(spaces->views[run.space], run.offset, run.bytes);
}

elements_t spaces_block(const spaces_t *spaces, range_t range)
{
    const view_t *view = range.space <= SPACE_OUTPUT ? spaces->views[range.space] : NULL;

    if (!view || view->device || range.bytes == 0 ||
        (view->blocks.start && !buffer_has_places(view->buffer)))
        return (elements_t){0};

    elements_t block =
        buffer_block(view->buffer, blocks_find(view->blocks, view->count, range.offset));
    return elements_bytes(block) == range.bytes && type_suits_convertor(block.type)
               ? block
               : (elements_t){0};
}

static inline void pack(const spaces_t *spaces, range_t range, packing_t *packing)
{
    while (range.bytes > 0) {
        range_t run = plan_locate(spaces->plan, range);
        char *flat = spaces->flat[run.space];
        bool packs = packing->direction == PACK;

        range_take(&range, run.bytes);
        if (!flat) {
            packing->bytes = run.bytes;
            view_copy(spaces->views[run.space], run.offset, packing);
            continue;
        }
        copy_bytes(packs ? packing->packed : flat + run.offset,
                   packs ? flat + run.offset : packing->packed, run.bytes, packing->past_cache);
        packing->packed += run.bytes;
    }
}

void spaces_pack(const spaces_t *spaces, const range_t *range, direction_t direction, char *packed)
{
    pack(spaces, *range,
         &(packing_t){.direction = direction,
                      .packed = packed,
                      .past_cache = direction == UNPACK && spaces_are_cold(spaces, *range)});
}

/* The first evenly spaced runs of the range; none if they are not on the host. */
static inline runs_t first_runs(const spaces_t *spaces, range_t range)
{
    range_t run = plan_locate(spaces->plan, range);
    packing_t search = {.direction = LOCATE, .bytes = run.bytes};

    if (spaces->flat[run.space])
        return (runs_t){(uintptr_t)spaces->flat[run.space] + run.offset, run.bytes, 1, 0};
    if (!spaces->views[run.space]->device)
        view_copy(spaces->views[run.space], run.offset, &search);
    return search.found;
}

/* Copies a start of the range with no stop in between, if the runs allow. Returns its bytes. */
static size_t copy_directly(const spaces_t *spaces, const range_t *source, const range_t *target)
{
    runs_t from = first_runs(spaces, *source), to = first_runs(spaces, *target);
    bool cold = spaces_are_cold(spaces, *target);

    from.count = min_size(from.count, to.count);
    if (from.length == to.length &&
        from.length * from.count >= min_size(source->bytes, LONG_COPY)) {
        runs_copy(&to, &from, cold);
        return from.length * from.count;
    }

    bool packs = to.length > from.length;
    runs_t longer = packs ? to : from;
    if (longer.length < LONG_COPY)
        return 0;
    pack(spaces, range_part(packs ? *source : *target, 0, longer.length),
         &(packing_t){.direction = packs ? PACK : UNPACK,
                      .packed = (char *)longer.first,
                      .past_cache = cold});
    return longer.length;
}

static void copy_between_types(const spaces_t *spaces, range_t source, range_t target)
{
    char on_stack[STACK_BOUNCE_BYTES];
    char *pooled = source.bytes > sizeof on_stack ? pool_take(BOUNCE_BYTES) : NULL;
    char *bounce = pooled ? pooled : on_stack;
    size_t room = pooled ? BOUNCE_BYTES : sizeof on_stack;

    while (source.bytes > 0) {
        size_t done = copy_directly(spaces, &source, &target);
        range_t from = range_take(&source, done ? done : room);
        range_t to = range_take(&target, from.bytes);

        if (!done) {
            spaces_pack(spaces, &from, PACK, bounce);
            spaces_pack(spaces, &to, UNPACK, bounce);
        }
    }
    pool_give(pooled, BOUNCE_BYTES);
}

void spaces_copy(const spaces_t *spaces, const range_t *source, const range_t *target)
{
    char *from = spaces_address(spaces, source), *to = spaces_address(spaces, target);

    if (from && from == to)
        return;
    if (from && to)
        copy_bytes(to, from, target->bytes, spaces_are_cold(spaces, *target));
    else if (from)
        spaces_pack(spaces, target, UNPACK, from);
    else if (to)
        spaces_pack(spaces, source, PACK, to);
    else
        copy_between_types(spaces, *source, *target);
}
