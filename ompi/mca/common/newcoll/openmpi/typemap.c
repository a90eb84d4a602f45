#include "ompi/mca/common/newcoll/openmpi/typemap.h"

#include "opal/datatype/opal_datatype_internal.h"

#include "core/base/copy.h"
#include "core/base/numbers.h"

/* A loop has two passes at least, so nesting doubles a size that has 64 bits. */
enum { DEEPEST = 64 };

enum { SHORT_RUN = 32, LONG_RUN = 2048, FEW_RUNS = 8 };

/* A place in a description, whose entries are runs and the starts and ends of loops. */
typedef struct {
    const dt_elem_desc_t *entries;
    type_index_t *index;
    size_t at;      /* the entry */
    size_t offset;  /* its place in the packed element, in the first pass of each loop */
    uintptr_t base; /* of the element, moved by the passes that are done */
    struct passes {
        uint32_t end, done;
    } * innermost; /* of the loops around the entry that are past their first pass */
} cursor_t;

static uintptr_t advanced(uintptr_t address, size_t count, ptrdiff_t stride)
{
    return address + count * (uintptr_t)stride;
}

/* A short run is not worth a call. Moves that overlap serve lengths of 8 to 32 bytes without a
 * branch, which an irregular type would mispredict. */
static inline void copy_run(char *to, const char *from, size_t length, bool past_cache)
{
    if (length > SHORT_RUN) {
        copy_bytes(to, from, length, past_cache && length >= LONG_RUN);
    } else if (length >= 8) {
        size_t last = length - 8, second = min_size(last, 8);

        memcpy(to, from, 8);
        memcpy(to + second, from + second, 8);
        memcpy(to + last - second, from + last - second, 8);
        memcpy(to + last, from + last, 8);
    } else if (length >= 4) {
        memcpy(to, from, 4);
        memcpy(to + length - 4, from + length - 4, 4);
    } else {
        to[0] = from[0];
        to[length / 2] = from[length / 2];
        to[length - 1] = from[length - 1];
    }
}

static inline void copy_each(const runs_t *target, const runs_t *source, size_t length,
                             bool past_cache)
{
    uintptr_t to = target->first, from = source->first;
    uintptr_t to_stride = (uintptr_t)target->stride, from_stride = (uintptr_t)source->stride;

    for (size_t left = source->count; left > 0; left--, to += to_stride, from += from_stride)
        if (__builtin_constant_p(length))
            memcpy((char *)to, (const char *)from, length);
        else
            copy_run((char *)to, (const char *)from, length, past_cache);
}

/* A constant length turns memcpy into a single move. */
void runs_copy(const runs_t *target, const runs_t *source, bool past_cache)
{
    if (source->length == 1)
        copy_each(target, source, 1, false);
    else if (source->length == 2)
        copy_each(target, source, 2, false);
    else if (source->length == 4)
        copy_each(target, source, 4, false);
    else if (source->length == 8)
        copy_each(target, source, 8, false);
    else if (source->length == 16)
        copy_each(target, source, 16, false);
    else
        copy_each(target, source, source->length, past_cache);
}

/* Open MPI's own copy knows how to reach a device. */
static void copy_on_device(const packing_t *packing, const runs_t *runs)
{
    bool packs = packing->direction == PACK;

    for (size_t i = 0; i < runs->count; i++) {
        char *packed = packing->packed + i * runs->length;
        char *run = (char *)advanced(runs->first, i, runs->stride);

        ompi_datatype_copy_content_same_ddt(MPI_BYTE, runs->length, packs ? packed : run,
                                            packs ? run : packed);
    }
}

static inline void copy_whole_runs(packing_t *packing, const runs_t *runs)
{
    runs_t packed = {(uintptr_t)packing->packed, runs->length, runs->count,
                     (ptrdiff_t)runs->length};

    if (packing->direction == LOCATE) {
        packing->found = *runs;
        packing->bytes = 0;
        return;
    }
    if (packing->device)
        copy_on_device(packing, runs);
    else if (packing->direction == PACK)
        runs_copy(&packed, runs, packing->past_cache);
    else
        runs_copy(runs, &packed, packing->past_cache);
    packing->packed += runs->count * runs->length;
    packing->bytes -= runs->count * runs->length;
}

static void copy_runs(packing_t *packing, const runs_t *runs, size_t skip)
{
    if (runs->count == 1 || (size_t)runs->stride == runs->length) {
        size_t length = min_size(runs->count * runs->length - skip, packing->bytes);

        copy_whole_runs(packing, &(runs_t){runs->first + skip, length, 1, 0});
        return;
    }

    size_t index = skip ? skip / runs->length : 0;
    for (skip -= index * runs->length; index < runs->count && packing->bytes > 0; skip = 0) {
        runs_t part = {advanced(runs->first, index, runs->stride) + skip,
                       min_size(runs->length - skip, packing->bytes), 1, runs->stride};

        if (part.length == runs->length)
            part.count = (runs->count - index) * runs->length <= packing->bytes
                             ? runs->count - index
                             : packing->bytes / runs->length;
        copy_whole_runs(packing, &part);
        index += part.count;
    }
}

static runs_t runs_at(const dt_elem_desc_t *entry, uintptr_t base)
{
    const ddt_elem_desc_t *runs = &entry->elem;

    return (runs_t){base + (uintptr_t)runs->disp,
                    runs->blocklen * opal_datatype_basicDatatypes[runs->common.type]->size,
                    runs->count, runs->extent};
}

static inline void next_entry(cursor_t *cursor, size_t bytes)
{
    type_index_t *index = cursor->index;

    cursor->offset += bytes;
    if (++cursor->at % INDEX_STEP == 0 && index && cursor->at / INDEX_STEP == index->known + 1)
        index->offsets[index->known++] = cursor->offset;
}

/* At the end of a loop: completes `passes` more of them, and begins the next or leaves it. */
static inline void end_passes(cursor_t *cursor, size_t passes)
{
    const ddt_endloop_desc_t *end = &cursor->entries[cursor->at].end_loop;
    const ddt_loop_desc_t *loop = &cursor->entries[cursor->at - end->items].loop;
    size_t before = 0;

    if (cursor->innermost->end == cursor->at)
        before = (cursor->innermost--)->done;
    if (before + passes < loop->loops) {
        *++cursor->innermost = (struct passes){(uint32_t)cursor->at, (uint32_t)(before + passes)};
        cursor->base = advanced(cursor->base, passes, loop->extent);
        cursor->at -= end->items - 1;
        cursor->offset -= end->size;
    } else {
        cursor->base = advanced(cursor->base, before, -loop->extent);
        next_entry(cursor, (loop->loops - 1) * end->size);
    }
}

/* Skips ahead to the last indexed entry at or before `offset`. */
static inline void consult_index(cursor_t *cursor, size_t offset)
{
    size_t low = 0, high = cursor->index ? cursor->index->known : 0;

    while (low < high) {
        size_t middle = (low + high) / 2;

        if (cursor->index->offsets[middle] <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    if (low * INDEX_STEP > cursor->at) {
        cursor->at = low * INDEX_STEP;
        cursor->offset = cursor->index->offsets[low - 1];
    }
}

/* Moves from the element's start to the runs that hold its byte `offset`, and returns how far
 * into them that is. */
static inline size_t seek(cursor_t *cursor, size_t offset)
{
    consult_index(cursor, offset);
    for (;;) {
        const dt_elem_desc_t *entry = &cursor->entries[cursor->at];
        size_t ahead = offset - cursor->offset;

        if (entry->elem.common.type == OPAL_DATATYPE_LOOP) {
            next_entry(cursor, 0);
        } else if (entry->elem.common.type == OPAL_DATATYPE_END_LOOP) {
            size_t passes = 1 + ahead / entry->end_loop.size;

            if (passes < (entry - entry->end_loop.items)->loop.loops)
                offset -= passes * entry->end_loop.size;
            end_passes(cursor, passes);
            consult_index(cursor, offset);
        } else {
            runs_t runs = runs_at(entry, 0);

            if (ahead < runs.length * runs.count)
                return ahead;
            next_entry(cursor, runs.length * runs.count);
        }
    }
}

/* Moves past the next entry that has runs, and returns them. */
__attribute__((always_inline)) static inline runs_t next_runs(cursor_t *cursor,
                                                              const opal_datatype_t *element)
{
    for (;;) {
        const dt_elem_desc_t *entry = &cursor->entries[cursor->at];

        if (cursor->at == element->opt_desc.used) {
            cursor->at = cursor->offset = 0;
            cursor->base += (uintptr_t)(element->ub - element->lb);
        } else if (entry->elem.common.type == OPAL_DATATYPE_LOOP) {
            next_entry(cursor, 0);
        } else if (entry->elem.common.type == OPAL_DATATYPE_END_LOOP) {
            end_passes(cursor, 1);
        } else {
            runs_t runs = runs_at(entry, cursor->base);

            next_entry(cursor, runs.length * runs.count);
            return runs;
        }
    }
}

/* Copies whole entries while they have few runs, as most of an irregular type do. Returns the runs
 * of the first entry that it leaves. */
__attribute__((always_inline)) static inline runs_t
copy_small_entries(cursor_t *cursor, const opal_datatype_t *element, packing_t *packing, bool packs)
{
    char *packed = packing->packed, *end = packed + packing->bytes;
    runs_t runs = next_runs(cursor, element);

    while (runs.count <= FEW_RUNS && runs.length * runs.count < (size_t)(end - packed)) {
        for (char *run = (char *)runs.first; runs.count > 0; runs.count--) {
            copy_run(packs ? packed : run, packs ? run : packed, runs.length, packing->past_cache);
            packed += runs.length;
            run = (char *)advanced((uintptr_t)run, 1, runs.stride);
        }
        runs = next_runs(cursor, element);
    }
    packing->packed = packed;
    packing->bytes = (size_t)(end - packed);
    return runs;
}

static void walk(const opal_datatype_t *element, uintptr_t base, size_t skip, packing_t *packing)
{
    struct passes loops[DEEPEST];
    cursor_t cursor = {element->opt_desc.desc, packing->index, 0, 0, base, loops};

    loops[0] = (struct passes){0}; /* no loop ends at the first entry */
    if (skip > 0) {
        cursor.base = advanced(base, skip / element->size, element->ub - element->lb);
        skip = seek(&cursor, skip % element->size);
    }
    for (; packing->bytes > 0; skip = 0) {
        runs_t runs;

        if (skip > 0 || packing->device || packing->direction == LOCATE)
            runs = next_runs(&cursor, element);
        else if (packing->direction == PACK)
            runs = copy_small_entries(&cursor, element, packing, true);
        else
            runs = copy_small_entries(&cursor, element, packing, false);
        copy_runs(packing, &runs, skip);
    }
}

void type_copy(const ompi_datatype_t *type, uintptr_t base, size_t skip, packing_t *packing)
{
    const opal_datatype_t *element = &type->super;

    if (element->opt_desc.used > 1 || element->opt_desc.desc->elem.count > 1) {
        walk(element, base, skip, packing);
        return;
    }

    size_t end = skip + packing->bytes;
    runs_t runs = {runs_at(element->opt_desc.desc, base).first, element->size,
                   end <= element->size ? 1 : divide_up(end, element->size),
                   element->ub - element->lb};
    copy_runs(packing, &runs, skip);
}

bool type_suits_convertor(const ompi_datatype_t *type)
{
    const opal_datatype_t *opal = &type->super;
    const dt_elem_desc_t *entries = opal->opt_desc.desc;
    size_t loops = opal->opt_desc.used / 2;

    if (type_is_one_run(type) || opal->opt_desc.used % 2 == 0 ||
        opal->ub - opal->lb < opal->true_ub - opal->true_lb)
        return false;
    for (size_t i = 0; i < loops; i++)
        if (entries[i].loop.common.type != OPAL_DATATYPE_LOOP || entries[i].loop.extent <= 0)
            return false;

    const ddt_elem_desc_t *runs = &entries[loops].elem;
    size_t basic = opal_datatype_basicDatatypes[runs->common.type]->size;
    return basic <= sizeof(uint64_t) && runs->extent > 0 && (size_t)runs->extent % basic == 0;
}
