/* From a call to its key in the team's cache.
 *
 * A call whose buffers are dense host memory is keyed by its arguments as they are, so that a small
 * one costs a look-up and its moves. Any other is keyed by the sizes that its views have found.
 * No key holds a handle, since one that is freed may come back with another meaning.
 */
#ifndef NEWCOLL_ENGINE_TASK_KEY_H
#define NEWCOLL_ENGINE_TASK_KEY_H

#include "ompi/mca/common/newcoll/data/arguments.h"
#include "ompi/mca/common/newcoll/data/view.h"
#include "ompi/mca/common/newcoll/exec/single_copy.h"
#include "ompi/mca/common/newcoll/task/handover.h"

/* A signature's `rest` has these bits, then the operation, and the root in its upper half. */
enum {
    KEY_IN_PLACE = 1,
    KEY_COMMUTES = 2,
    KEY_LINK_IS_KNOWN = 4,
    KEY_NONBLOCKING = 8,
    KEY_BY_VIEWS = 16,
    KEY_HANDOVER = 32, /* times a handover_t */
    KEY_FLAG_BITS = 8
};

_Static_assert(HANDOVER_KINDS *KEY_HANDOVER <= 1 << KEY_FLAG_BITS, "too few bits for the flags");

static inline uint64_t key_mix(uint64_t hash, uint64_t value)
{
    hash = (hash + value) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

static inline void key_begin(cache_key_t *key, const team_t *team, const arguments_t *arguments,
                             const policy_t *policy, form_t form, unsigned flags)
{
    flags |= (arguments->in_place ? KEY_IN_PLACE : 0U) |
             (arguments->reducer.commutes ? KEY_COMMUTES : 0U) |
             (form_is_nonblocking(form) ? KEY_NONBLOCKING : 0U) |
             (team->link_is_known ? KEY_LINK_IS_KNOWN : 0U) |
             KEY_HANDOVER * (unsigned)handover_of(team, arguments, policy, form);
    key->signature =
        (signature_t){.policy = policy,
                      .element = arguments->reducer.element,
                      .rest = (uint64_t)arguments->root << 32 |
                              (uint64_t)arguments->user->operation << KEY_FLAG_BITS | flags};
    key->hash = key->table_bytes = 0;
    key->table_count = 0;
}

static inline void key_add_table(cache_key_t *key, const void *data, size_t bytes)
{
    uint64_t hash = key->hash;

    for (size_t at = 0; at < bytes; at += sizeof(uint32_t))
        hash = hash * UINT64_C(0x100000001b3) + table_word(data, at);
    key->hash = hash;
    key->tables[key->table_count].data = data;
    key->tables[key->table_count++].bytes = bytes;
    key->table_bytes += bytes;
}

static inline void key_end(cache_key_t *key)
{
    const signature_t *signature = &key->signature;
    uint64_t sizes = signature->units[SPACE_INPUT] * UINT64_C(0xc2b2ae3d27d4eb4f) +
                     signature->units[SPACE_OUTPUT] * UINT64_C(0x165667b19e3779f9) +
                     signature->element * UINT64_C(0x27d4eb2f165667c5) +
                     (uintptr_t)signature->policy * UINT64_C(0x85ebca77c2b2ae63);

    key->hash = key_mix(key->hash * UINT64_C(0xff51afd7ed558ccd) + sizes, signature->rest);
}

/* Of a dense buffer. Its base need not lie in it, but its first block that is not empty does. */
static inline bool is_on_device(const newcoll_buffer_t *buffer, int blocks, const char *origin)
{
    int first = 0;

    if (!COMPAT_KNOWS_DEVICES)
        return false;
    if (!buffer_has_places(buffer))
        return compat_is_device_memory(origin);
    while (first < blocks - 1 && counts_at(buffer->counts, (size_t)first) == 0)
        first++;
    return compat_is_device_memory(elements_first_byte(buffer_block(buffer, first)));
}

/* Its unit is the bytes of a block, or with tables of an element. False unless it is dense. */
static inline bool key_add_buffer(cache_key_t *key, const arguments_t *arguments, space_t space,
                                  char **origin)
{
    const newcoll_buffer_t *buffer = arguments_buffer(arguments, space);
    size_t blocks = (size_t)arguments->blocks[space];

    *origin = NULL;
    if (blocks == 0)
        return true;
    if (buffer->types || buffer->starts || !type_is_dense(buffer->type))
        return false;
    *origin = elements_first_byte((elements_t){(uintptr_t)buffer->base, buffer->type, 0});
    key->signature.units[space] = type_bytes(buffer->type);
    if (!buffer_has_counts(buffer))
        key->signature.units[space] *= buffer->count;
    else
        key_add_table(key, counts_data(buffer->counts), counts_bytes(buffer->counts, blocks));
    if (buffer_has_counts(buffer) && buffer_has_places(buffer))
        key_add_table(key, displacements_data(buffer->displacements),
                      displacements_bytes(buffer->displacements, blocks));
    return !is_on_device(buffer, (int)blocks, *origin);
}

/* Also finds the origins of the input and output. False if the call must be keyed by its views,
 * which is also so where no moves may run it. */
static inline bool key_by_arguments(cache_key_t *key, const team_t *team,
                                    const arguments_t *arguments, const policy_t *policy,
                                    form_t form, char **origins)
{
    key_begin(key, team, arguments, policy, form, 0U);
    if (settings.check || team_may_overtake(team) ||
        single_copy_suits_buffer(team, arguments->user) ||
        !key_add_buffer(key, arguments, SPACE_INPUT, &origins[SPACE_INPUT]) ||
        !key_add_buffer(key, arguments, SPACE_OUTPUT, &origins[SPACE_OUTPUT]))
        return false;
    key_end(key);
    return true;
}

static inline void key_add_view(cache_key_t *key, const view_t *view, space_t space)
{
    key->signature.units[space] = view->blocks.each;
    if (view->blocks.start)
        key_add_table(key, view->blocks.start + 1, (size_t)view->count * sizeof(size_t));
}

static inline void key_by_views(cache_key_t *key, const team_t *team, const arguments_t *arguments,
                                const policy_t *policy, form_t form, const view_t *views)
{
    key_begin(key, team, arguments, policy, form, KEY_BY_VIEWS);
    key_add_view(key, &views[SPACE_INPUT], SPACE_INPUT);
    key_add_view(key, &views[SPACE_OUTPUT], SPACE_OUTPUT);
    key_end(key);
}

#endif
