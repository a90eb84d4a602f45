/* In each group, word of every rank's arrival climbs the levels of its node and a k-nomial tree of
 * the nodes, to rank 0. The two ranks 0 signal each other, and each releases its group the same
 * way.
 *
 * Source: common practice.
 * Cost: on N nodes a group, 2 logk(N) + 1 hops, and two for each level of a node.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/signals.h"

static void build(plan_t *plan, const call_t *call)
{
    group_t leaders = group_at(call->layout, job_level(call->layout), call->rank, 0);
    part_t between = {.operation = OP_BARRIER, .group = &leaders, .build = plan_tree_arrive};

    plan_arrive(plan, call, node_level(call->layout));
    plan_part(plan, call, between);
    if (call->rank == 0) {
        plan_signal(plan, remote_peer(call, 0));
        plan_await(plan, remote_peer(call, 0));
    }
    between.build = plan_tree_release;
    plan_part(plan, call, between);
    plan_release(plan, call, node_level(call->layout));
}

const algorithm_t inter_barrier_tree = {
    .name = "tree",
    .family = OP_BARRIER,
    .inter = true,
    .summary = "Up a tree of radix k (default 4) in each group, across, and down the other's.",
    .cost = "(2 logk(p) + 1) a",
    .parameters = USES_RADIX,
    .build = build,
};
