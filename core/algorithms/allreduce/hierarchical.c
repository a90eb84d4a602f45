/* Each node reduces to its leader, the leaders allreduce, and each broadcasts the result on its
 * node. The rules choose all three parts, which run on one slice of the vector after the other.
 *
 * Source: common practice.
 * Cost: that of an allreduce among the nodes, and a reduce and a bcast inside each.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/slices.h"
#include "core/plan/part.h"

static void build(plan_t *plan, const call_t *call)
{
    group_t node = group_of_node(call->layout, call->rank, 0);
    group_t leaders = group_at(call->layout, job_level(call->layout), call->rank, 0);
    size_t slices = plan_slices(plan, call, leaders.size, false).count;

    for (size_t i = 0; i < slices; i++) {
        range_t output = even_part(call, own_output(call), i, slices);

        plan_part(plan, call,
                  reduce_within(&node, even_part(call, own_input(call), i, slices), output));
        plan_part(plan, call, allreduce_within(&leaders, output, output));
        plan_part(plan, call, bcast_within(&node, output));
    }
}

const algorithm_t allreduce_hierarchical = {
    .name = "hierarchical",
    .family = OP_ALLREDUCE,
    .summary = "Each node reduces to one rank; those allreduce as the rules say and pass the "
               "result on, a slice at a time.",
    .cost = "that of an allreduce among the nodes",
    .parameters = USES_SEGMENT | USES_RADIX,
    .refuses = needs_nodes_to_combine,
    .canonical = nodes_are_subtrees,
    .build = build,
};
