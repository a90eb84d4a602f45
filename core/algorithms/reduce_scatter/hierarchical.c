/* A reduce_scatter among nodes, in which a node's block is those of all its ranks. It runs on one
 * slice after the other, where a slice is an even part of every block:
 *
 *   1. Each rank packs the slice in order of node.
 *   2. Each node reduces that to its leader, as the rules say.
 *   3. The leaders run the reduce_scatter that the rules choose.
 *   4. Each leader hands out the blocks of its node.
 *
 * Source: common practice.
 * Cost: that of a reduce_scatter among the nodes, and a reduce of p n bytes inside each.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/slices.h"
#include "core/plan/part.h"

typedef struct {
    plan_t *plan;
    const call_t *call;
    size_t index, count;
    range_t result; /* of all slices */
} slice_t;

static const char *refuses(const call_t *call)
{
    return call->commutes ? needs_nodes_to_combine(call) : needs_to_commute(call);
}

static range_t part_of(slice_t slice, int rank)
{
    return even_part(slice.call, input_block(slice.call, rank), slice.index, slice.count);
}

/* Sorts the slice by node, and notes where each node's block starts. */
static range_t pack(slice_t slice, range_t packed, size_t *starts)
{
    const layout_t *layout = slice.call->layout;
    size_t end = 0;

    for (int node = 0; node < layout->nodes; node++) {
        starts[node] = end;
        for (int i = 0; i < layout_width(layout, node); i++)
            plan_pack(slice.plan, part_of(slice, layout_member(layout, node, i)), packed, &end);
    }
    starts[layout->nodes] = end;
    return range_part(packed, 0, end);
}

static void scatter_on_node(slice_t slice, const group_t *node, range_t block)
{
    range_t result = even_part(slice.call, slice.result, slice.index, slice.count);

    if (node->own != 0) {
        plan_receive(slice.plan, group_rank(node, 0), result);
        return;
    }
    plan_copy(slice.plan, range_take(&block, result.bytes), result);
    for (int i = 1; i < node->size; i++)
        plan_send(slice.plan, group_rank(node, i),
                  range_take(&block, part_of(slice, group_rank(node, i)).bytes));
}

static void build(plan_t *plan, const call_t *call)
{
    group_t node = group_of_node(call->layout, call->rank, 0);
    group_t leaders = group_at(call->layout, job_level(call->layout), call->rank, 0);
    slice_t slice = {plan, call, 0, plan_slices(plan, call, leaders.size, false).count,
                     plan_scatter_result(plan, call)};
    size_t *starts = plan_workspace(plan, ((size_t)leaders.size + 1) * sizeof *starts);
    range_t room = plan_scratch(plan, packed_bytes(call, slice.count));
    range_t block = plan_scratch(plan, node.own == 0 ? room.bytes : 0);

    for (; starts && slice.index < slice.count; slice.index++) {
        range_t packed = pack(slice, room, starts);

        plan_part(plan, call, reduce_within(&node, packed, packed));
        plan_part(
            plan, call,
            (part_t){.operation = OP_REDUCE_SCATTER,
                     .group = &leaders,
                     .input = packed,
                     .output = range_part(block, 0, starts[node.node + 1] - starts[node.node]),
                     .blocks = {.start = starts}});
        scatter_on_node(slice, &node, block);
    }
    plan_scatter_end(plan, call, slice.result);
}

const algorithm_t reduce_scatter_hierarchical = {
    .name = "hierarchical",
    .family = OP_REDUCE_SCATTER,
    .summary = "Each node reduces to one rank; those reduce_scatter as the rules say and hand the "
               "blocks out, a slice at a time.",
    .cost = "that of a reduce_scatter among the nodes",
    .parameters = USES_SEGMENT | USES_RADIX,
    .refuses = refuses,
    .canonical = nodes_are_subtrees,
    .build = build,
};
