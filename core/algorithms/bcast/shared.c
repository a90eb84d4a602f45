/* On one node, the root writes the message to shared memory once, and every rank reads it there.
 *
 * Source: common practice.
 * Cost: one hop. The root writes n bytes, however many ranks read them.
 */
#include "core/algorithms/algorithm.h"

static void build(plan_t *plan, const call_t *call)
{
    if (call->rank != call->root)
        plan_receive(plan, call->root, message(call));
    else
        plan_share_on_node(plan, call, message(call));
}

const algorithm_t bcast_shared = {
    .name = "shared",
    .family = OP_BCAST,
    .summary = "On one node: the root writes once, and every rank reads.",
    .cost = "a + n b",
    .refuses = needs_one_node,
    .build = build,
};
