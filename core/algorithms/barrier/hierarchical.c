/* Each node's leader awaits its node, meets the other leaders in the barrier that the rules choose,
 * and then releases its node. Only leaders use the network.
 *
 * Source: common practice.
 * Cost: that of a barrier among the nodes, and two hops for each level of a node; three for one of
 * more than 16 parts.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/signals.h"

static void build(plan_t *plan, const call_t *call)
{
    group_t leaders = group_at(call->layout, job_level(call->layout), call->rank, 0);

    plan_arrive(plan, call, node_level(call->layout));
    plan_part(plan, call, (part_t){.operation = OP_BARRIER, .group = &leaders});
    plan_release(plan, call, node_level(call->layout));
}

const algorithm_t barrier_hierarchical = {
    .name = "hierarchical",
    .family = OP_BARRIER,
    .summary = "One rank a node waits for the others there, and meets its peers as the rules say.",
    .cost = "that of a barrier among the nodes",
    .parameters = USES_RADIX,
    .refuses = needs_a_shared_node,
    .build = build,
};
