/* Finds the moves of a call that came before just so, but for its addresses. That takes a third of
 * the time of reading its arguments and making its key.
 *
 * Only predefined types and operations are noted, since their handles never change their meaning.
 */
#ifndef NEWCOLL_ENGINE_TASK_SHORTCUT_H
#define NEWCOLL_ENGINE_TASK_SHORTCUT_H

#include "ompi/mca/common/newcoll/task/key.h"

static inline spelling_t spelling_of(const team_t *team, const newcoll_call_t *call, form_t form)
{
    return (spelling_t){.rest = (uint64_t)call->root << 32 | (uint64_t)call->operation << 4 |
                                (uint64_t)(call->receive.starts != NULL) << 3 |
                                (uint64_t)form_is_nonblocking(form) << 2 |
                                (uint64_t)(call->send.base == MPI_IN_PLACE) << 1 |
                                (call->receive.base == MPI_IN_PLACE),
                        .policy = team_policy(team, call),
                        .op = call->op,
                        .types = {call->send.type, call->receive.type},
                        .counts = {call->send.count, call->receive.count}};
}

static inline size_t shortcut_place(const newcoll_call_t *call, form_t form)
{
    return (5 * (size_t)call->operation + 3 * call->receive.count + ((uintptr_t)call->op >> 11) +
            (size_t)call->root + 7 * (size_t)form_is_nonblocking(form)) %
           SHORTCUTS;
}

static inline bool spellings_match(const spelling_t *a, const spelling_t *b)
{
    return a->rest == b->rest && a->policy == b->policy && a->op == b->op &&
           a->types[SPACE_INPUT] == b->types[SPACE_INPUT] &&
           a->types[SPACE_OUTPUT] == b->types[SPACE_OUTPUT] &&
           a->counts[SPACE_INPUT] == b->counts[SPACE_INPUT] &&
           a->counts[SPACE_OUTPUT] == b->counts[SPACE_OUTPUT];
}

/* Compares a table with the next of an entry's, unless that would pass their end. */
static inline bool table_is_next(const char **next, const char *end, const void *table,
                                 size_t bytes)
{
    if (!table)
        return true;
    if (bytes > (size_t)(end - *next))
        return false;
    *next += bytes;
    return tables_are_equal(*next - bytes, table, bytes);
}

/* In the order of key_add_buffer. */
static inline bool has_same_tables(const entry_t *entry, const arguments_t *arguments)
{
    const char *next = entry->tables, *end = next + entry->table_bytes;

    for (space_t space = SPACE_INPUT; space <= SPACE_OUTPUT; space++) {
        const newcoll_buffer_t *buffer = arguments_buffer(arguments, space);
        size_t blocks = (size_t)arguments->blocks[space];

        if (!table_is_next(&next, end, counts_data(buffer->counts),
                           counts_bytes(buffer->counts, blocks)) ||
            !table_is_next(&next, end, displacements_data(buffer->displacements),
                           displacements_bytes(buffer->displacements, blocks)))
            return false;
    }
    return next == end;
}

static inline bool is_on_host(const arguments_t *arguments, space_t space)
{
    const newcoll_buffer_t *buffer = arguments_buffer(arguments, space);
    int blocks = arguments->blocks[space];

    return blocks == 0 || !is_on_device(buffer, blocks, buffer->base);
}

/* Fills in the arguments, and makes the caller a user of the entry. NULL if there is no shortcut.
 */
static inline entry_t *shortcut_follow(team_t *team, const newcoll_call_t *call, form_t form,
                                       arguments_t *arguments)
{
    const spelling_t spelling = spelling_of(team, call, form);
    cache_t *cache = &team->cache;
    entry_t *entry = NULL;

    OPAL_THREAD_LOCK(&cache->lock);
    const shortcut_t *shortcut =
        cache->shortcuts ? &cache->shortcuts[shortcut_place(call, form)] : NULL;
    if (shortcut && spellings_match(&shortcut->spelling, &spelling)) {
        *arguments = shortcut->arguments;
        entry = shortcut->entry;
        entry_count_users(entry, 1);
    }
    OPAL_THREAD_UNLOCK(&cache->lock);
    if (!entry)
        return NULL;
    arguments->user = call;
    if ((entry->table_bytes == 0 || has_same_tables(entry, arguments)) &&
        (team->on_channel ? !single_copy_suits_buffer(team, call) : !team_may_overtake(team)) &&
        is_on_host(arguments, SPACE_INPUT) && is_on_host(arguments, SPACE_OUTPUT))
        return entry;
    entry_release(entry);
    return NULL;
}

static inline bool is_predefined(const arguments_t *arguments, space_t space)
{
    return arguments->blocks[space] == 0 ||
           ompi_datatype_is_predefined(arguments_buffer(arguments, space)->type);
}

/* For a call that has found its moves in the cache, and so has come before. */
static inline void shortcut_note(team_t *team, const newcoll_call_t *call, form_t form,
                                 const arguments_t *arguments, entry_t *entry)
{
    if (is_predefined(arguments, SPACE_INPUT) && is_predefined(arguments, SPACE_OUTPUT) &&
        (!call->op || ompi_op_is_intrinsic(call->op)))
        cache_set_shortcut(&team->cache, shortcut_place(call, form),
                           &(shortcut_t){spelling_of(team, call, form), *arguments, entry});
}

#endif
