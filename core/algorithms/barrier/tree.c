/* Word of every rank's arrival climbs a k-nomial tree to rank 0, and the release comes back down.
 *
 * Source: common practice.
 * Cost: 2 logk(p) hops, and 2 (p - 1) signals in all.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/signals.h"

static void build(plan_t *plan, const call_t *call)
{
    plan_tree_arrive(plan, call);
    plan_tree_release(plan, call);
}

const algorithm_t barrier_tree = {
    .name = "tree",
    .family = OP_BARRIER,
    .summary = "Up a tree of radix k (default 4) and down again: the fewest messages.",
    .cost = "2 logk(p) a",
    .parameters = USES_RADIX,
    .build = build,
};
