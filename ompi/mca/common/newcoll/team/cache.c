#include "ompi/mca/common/newcoll/team/cache.h"

#include <string.h>

static size_t table_bytes(const call_t *call, space_t space)
{
    blocks_t blocks = space == SPACE_INPUT ? call->input : call->output;

    return blocks.start ? ((size_t)call_blocks(call, space) + 1) * sizeof *blocks.start : 0;
}

static size_t total_bytes(const call_t *call, space_t space)
{
    blocks_t blocks = space == SPACE_INPUT ? call->input : call->output;

    return blocks_start(blocks, blocks.start ? call_blocks(call, space) : 1);
}

entry_t *cache_place(cache_t *cache, uint64_t team, const call_t *call)
{
    size_t bytes = total_bytes(call, SPACE_OUTPUT) + 3 * total_bytes(call, SPACE_INPUT);
    uint64_t mixed = ((bytes * OP_COUNT + call->operation) ^ team << 40) * 0x9e3779b97f4a7c15U;

    return &cache->entries[((mixed >> 32) + (unsigned)call->root) % CACHE_ENTRIES];
}

static bool same_blocks(blocks_t a, blocks_t b, size_t table)
{
    if (!a.start || !b.start)
        return a.start == b.start && a.each == b.each;
    return memcmp(a.start, b.start, table) == 0;
}

bool entry_matches(const entry_t *entry, uint64_t team, const call_t *call)
{
    const call_t *known = &entry->call;

    return entry->team == team && known->operation == call->operation &&
           known->root == call->root && known->in_place == call->in_place &&
           known->tuning == call->tuning && known->element == call->element &&
           known->commutes == call->commutes &&
           same_blocks(known->input, call->input, table_bytes(call, SPACE_INPUT)) &&
           same_blocks(known->output, call->output, table_bytes(call, SPACE_OUTPUT));
}

bool entry_assign(entry_t *entry, const call_t *call)
{
    size_t input = table_bytes(call, SPACE_INPUT), output = table_bytes(call, SPACE_OUTPUT);
    char *starts = region_reserve(&entry->starts, input + output);

    entry->team = 0;
    entry->call = *call;
    plan_reset(&entry->plan);
    if (starts && input)
        entry->call.input.start = memcpy(starts, call->input.start, input);
    if (starts && output)
        entry->call.output.start = memcpy(starts + input, call->output.start, output);
    return starts;
}

void cache_free(cache_t *cache)
{
    for (entry_t *entry = cache->entries; entry < cache->entries + CACHE_ENTRIES; entry++) {
        region_free(&entry->starts);
        plan_free(&entry->plan);
    }
}
