/* Reduce's `knomial` brings the result to rank 0, which broadcasts it as the rules say. That takes
 * more hops than `recursive_doubling`, but far fewer messages.
 *
 * Source: common practice.
 * Cost: that of the reduce, which sends p - 1 vectors in all, and then that of the bcast.
 */
#include "core/algorithms/algorithm.h"
#include "core/plan/part.h"

static bool canonical(const call_t *call)
{
    return algorithm_is_canonical(&reduce_knomial, call);
}

static void build(plan_t *plan, const call_t *call)
{
    group_t all = group_of_all(call->layout, call->rank, 0);
    part_t reduce = reduce_within(&all, own_input(call), own_output(call));

    reduce.build = reduce_knomial.build;
    plan_part(plan, call, reduce);
    plan_part(plan, call, bcast_within(&all, own_output(call)));
}

const algorithm_t allreduce_tree = {
    .name = "tree",
    .family = OP_ALLREDUCE,
    .summary =
        "A tree of radix k (default 4) reduces to rank 0, which broadcasts as the rules say.",
    .cost = "that of a knomial reduce and a bcast",
    .parameters = USES_SEGMENT | USES_RADIX,
    .canonical = canonical,
    .build = build,
};
