/* Each node reduces to its leader, and the leaders reduce to the root, which leads its own node.
 * The rules choose both parts, which run on one slice of the vector after the other.
 *
 * Source: common practice.
 * Cost: that of a reduce among the nodes, and one inside each.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/slices.h"
#include "core/plan/part.h"

static void build(plan_t *plan, const call_t *call)
{
    group_t node = group_of_node(call->layout, call->rank, call->root);
    group_t leaders = group_at(call->layout, job_level(call->layout), call->rank, call->root);
    bool is_root = call_is_root(call);
    slices_t slices = plan_slices(plan, call, leaders.size, leaders.own != NO_MEMBER && !is_root);

    for (size_t i = 0; i < slices.count; i++) {
        range_t input = even_part(call, own_input(call), i, slices.count);
        range_t partial = is_root ? even_part(call, own_output(call), i, slices.count)
                                  : slot_at(slices.slots, i, input.bytes);

        plan_part(plan, call, reduce_within(&node, input, partial));
        plan_part(plan, call, reduce_within(&leaders, partial, partial));
    }
}

const algorithm_t reduce_hierarchical = {
    .name = "hierarchical",
    .family = OP_REDUCE,
    .summary =
        "Each node reduces to one rank, and those reduce as the rules say, a slice at a time.",
    .cost = "that of a reduce among the nodes",
    .parameters = USES_SEGMENT | USES_RADIX,
    .refuses = needs_nodes_to_combine,
    .canonical = nodes_are_subtrees,
    .build = build,
};
