#include "core/plan/copy.h"

#include <string.h>

static size_t table_bytes(const plan_t *plan, blocks_t blocks)
{
    const layout_t *layout = plan->by_node.layout;

    return layout && blocks.start ? ((size_t)layout->size + 1) * sizeof *blocks.start : 0;
}

size_t plan_copy_bytes(const plan_t *plan)
{
    return sizeof *plan + plan->count * sizeof *plan->steps +
           table_bytes(plan, plan->by_node.plain) + table_bytes(plan, plan->by_node.sorted) +
           plan->reader_count * sizeof *plan->readers;
}

static void *append(char **end, const void *items, size_t bytes)
{
    *end += bytes;
    return bytes > 0 ? memcpy(*end - bytes, items, bytes) : NULL;
}

const plan_t *plan_copy_into(void *memory, const plan_t *plan)
{
    plan_t *copy = memory;
    char *end = (char *)(copy + 1);

    *copy = *plan;
    copy->step_memory = copy->reader_memory = copy->workspace = copy->notes = (region_t){0};
    copy->inner = NULL;
    copy->steps = append(&end, plan->steps, plan->count * sizeof *plan->steps);
    copy->by_node.plain.start =
        append(&end, plan->by_node.plain.start, table_bytes(plan, plan->by_node.plain));
    copy->by_node.sorted.start =
        append(&end, plan->by_node.sorted.start, table_bytes(plan, plan->by_node.sorted));
    copy->readers = append(&end, plan->readers, plan->reader_count * sizeof *plan->readers);
    return copy;
}
