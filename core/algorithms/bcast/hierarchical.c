/* One leader from each node takes part in the bcast that the rules choose; on the root's node it is
 * the root. Each leader shares the segments with its node as they arrive (core/patterns/relay.h).
 *
 * Source: common practice.
 * Cost: that of a bcast among the nodes, and the sharing of the last segments. The message enters
 * each node once.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/relay.h"

static void build(plan_t *plan, const call_t *call)
{
    bool here = is_on_own_node(call, call->root);

    plan_relay(plan, call, bcast_within(NULL, message(call)),
               range_part(message(call), 0, here ? SIZE_MAX : 0));
}

const algorithm_t bcast_hierarchical = {
    .name = "hierarchical",
    .family = OP_BCAST,
    .summary = "One rank a node broadcasts as the rules say, and shares each segment on its node.",
    .cost = "that of a bcast among the nodes",
    .parameters = USES_SEGMENT | USES_RADIX,
    .refuses = needs_a_shared_node,
    .build = build,
};
