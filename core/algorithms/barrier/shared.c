/* On one node, each rank writes one signal for all the others, and awaits theirs. On a node with
 * levels, only the leaders of its largest domains do so, for the ranks below them.
 *
 * Source: common practice.
 * Cost: one hop, and two or three more for each level inside the node. Without levels, p signals in
 * all.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/signals.h"

/* At the top nobody passes a signal on, so the last rank to arrive leaves at once, and ranks that
 * share a core each run once. */
static void build(plan_t *plan, const call_t *call)
{
    int top = node_level(call->layout);
    group_t leaders = group_at(call->layout, top, call->rank, 0);

    plan_arrive(plan, call, top - 1);
    if (leaders.own != NO_MEMBER) {
        plan_signal_members(plan, &leaders);
        plan_await_members(plan, &leaders);
    }
    plan_release(plan, call, top - 1);
}

const algorithm_t barrier_shared = {
    .name = "shared",
    .family = OP_BARRIER,
    .summary = "On one node: each rank signals all others; on a large one, each domain's leader.",
    .cost = "a, and 2 a for each level inside the node",
    .refuses = needs_one_node,
    .build = build,
};
