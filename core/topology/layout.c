#include "core/topology/layout.h"

#include <stdlib.h>

#include "core/base/memory.h"

layout_t layout_in_runs(int size, int per_node)
{
    int widest = max_int(min_int(per_node, size), 1);

    return (layout_t){
        .size = size, .nodes = (size - 1) / widest + 1, .widest = widest, .in_order = true};
}

/* Fills node_of, and leaves each node's width in the next node's `first`. */
static bool number_nodes(layout_t *layout, const uint64_t *keys)
{
    size_t mask = ((size_t)2 << ceil_log2((size_t)layout->size)) - 1;
    int *seen =
        memory_calloc((mask + 1) * sizeof *seen); /* by a key's hash, its lowest rank plus one */

    if (!seen)
        return false;
    for (int rank = 0; rank < layout->size; rank++) {
        size_t slot = (size_t)(hash_bytes(HASH_SEED, &keys[rank], sizeof *keys) >> 16) & mask;

        while (seen[slot] && keys[seen[slot] - 1] != keys[rank])
            slot = (slot + 1) & mask;
        layout->node_of[rank] = seen[slot] ? layout->node_of[seen[slot] - 1] : layout->nodes++;
        seen[slot] = seen[slot] ? seen[slot] : rank + 1;
        layout->first[layout->node_of[rank] + 1]++;
    }
    free(seen);
    return true;
}

/* Each node's next free position is kept where the next node's first belongs, and ends as that. */
static void assign_positions(layout_t *layout, const int *order)
{
    int *next = layout->first + 1;

    for (int node = 0, position = 0; node < layout->nodes; node++) {
        int width = next[node];

        layout->widest = max_int(layout->widest, width);
        next[node] = position;
        position += width;
    }
    for (int i = 0; i < layout->size; i++) {
        int rank = order ? order[i] : i, position = next[layout->node_of[rank]]++;

        layout->position_of[rank] = position;
        layout->rank_at[position] = rank;
        layout->in_order &= rank == position;
    }
}

bool layout_in_order(layout_t *layout, const uint64_t *keys, const int *order, int size)
{
    size_t count = (size_t)size;
    int *tables = memory_calloc((4 * count + 1) * sizeof *tables);

    if (!tables)
        return false;

    layout_t made = {.size = size,
                     .widest = 1,
                     .in_order = true,
                     .node_of = tables,
                     .position_of = tables + count,
                     .rank_at = tables + 2 * count,
                     .first = tables + 3 * count};
    if (!number_nodes(&made, keys)) {
        free(tables);
        return false;
    }
    assign_positions(&made, order);
    if (made.in_order && made.first[made.nodes - 1] == (long long)(made.nodes - 1) * made.widest) {
        free(tables);
        made = layout_in_runs(size, made.widest);
    }
    *layout = made;
    return true;
}

bool layout_from_keys(layout_t *layout, const uint64_t *keys, int size)
{
    return layout_in_order(layout, keys, NULL, size);
}

void layout_free(layout_t *layout)
{
    free(layout->node_of);
    free(layout->levels);
    *layout = (layout_t){0};
}
