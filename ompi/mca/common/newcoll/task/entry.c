#include "ompi/mca/common/newcoll/task/entry.h"

#include "core/plan/copy.h"
#include "ompi/mca/common/newcoll/data/input.h"
#include "ompi/mca/common/newcoll/task/link_speed.h"

typedef struct {
    spaces_t spaces;
    char *const *origins;
    int packed_space; /* which the moves read from a packed copy; -1 if none */
} binding_t;

static bool locate(void *context, range_t range, ptrdiff_t *offset)
{
    const binding_t *binding = context;

    if ((int)range.space == binding->packed_space) {
        *offset = (ptrdiff_t)range.offset;
        return true;
    }

    const char *address = spaces_address(&binding->spaces, &range);
    *offset = (ptrdiff_t)((uintptr_t)address - (uintptr_t)binding->origins[range.space]);
    return address != NULL;
}

static transport_facts_t transport_facts(const team_t *team)
{
    return (transport_facts_t){.members = team->members,
                               .count = team_peers(team),
                               .most_readers = MOST_READERS,
                               .cell_room = geometry_cell_room(&node.geometry),
                               .chunk = node.geometry.chunk,
                               .ring_bytes = node.geometry.ring_bytes};
}

static void note_spans(entry_t *entry, const view_t *views, char *const *origins)
{
    entry->may_overlap =
        !entry->early_bytes && views_may_overlap(&views[SPACE_INPUT], &views[SPACE_OUTPUT]);
    for (space_t space = SPACE_INPUT; entry->may_overlap && space <= SPACE_OUTPUT; space++) {
        bounds_t bounds = view_bounds(&views[space]);

        entry->spans[space] = (span_t){(ptrdiff_t)(bounds.first - (uintptr_t)origins[space]),
                                       (ptrdiff_t)(bounds.end - (uintptr_t)origins[space])};
    }
}

static entry_t *with_moves(execution_t *execution, const cache_key_t *key, char *const *origins)
{
    const team_t *team = execution->team;
    const plan_t *plan = execution->plan;
    const sending_t *sending = &execution->executor.sending;
    const transport_facts_t transports = transport_facts(team);
    void *room;

    if (execution->algorithm == &algorithm_stock || link_speed_heeds(team, &execution->call) ||
        single_copy_suits_length(sending, plan->longest_message))
        return NULL;

    size_t bytes = lowered_bytes(plan, &transports);
    entry_t *entry = bytes ? entry_new(key, bytes, &room) : NULL;
    if (!entry)
        return NULL;

    view_t *views = execution->views;
    space_t read = input_space(execution->arguments, team->rank, team->remote_size > 0);
    bool early =
        form_is_nonblocking(sending->form) && view_bytes(&views[read]) <= LONGEST_EARLY_INPUT;
    binding_t binding = {spaces_of(plan, &views[SPACE_INPUT], &views[SPACE_OUTPUT]), origins,
                         early ? (int)read : -1};
    lower(room, bytes, plan, &transports);
    if (!lowered_rebind(room, locate, &binding)) {
        entry_release(entry);
        return NULL;
    }
    entry->lowered = room;
    entry->early_bytes = early ? view_bytes(&views[read]) : 0;
    entry->early_space = read;
    entry->early_is_packed = views[read].flat == origins[read];
    note_spans(entry, views, origins);
    return entry;
}

static entry_t *with_plan(const plan_t *plan, const cache_key_t *key)
{
    size_t bytes = plan_copy_bytes(plan);
    void *room;
    entry_t *entry =
        key->table_bytes + bytes <= LARGEST_ENTRY ? entry_new(key, bytes, &room) : NULL;

    if (entry)
        entry->plan = plan_copy_into(room, plan);
    return entry;
}

entry_t *entry_make(execution_t *execution, const cache_key_t *key, char *const *origins)
{
    entry_t *entry = origins ? with_moves(execution, key, origins) : NULL;

    if (!entry && !(entry = with_plan(execution->plan, key)))
        return NULL;
    entry->algorithm = execution->algorithm;
    entry->output_bytes = execution_bytes(execution);
    cache_add(&execution->team->cache, entry, key->hash);
    return entry;
}
