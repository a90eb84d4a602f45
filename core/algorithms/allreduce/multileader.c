/* Like `hierarchical`, but each node has several leaders, who divide the arithmetic and the sending
 * (core/patterns/portions.h). With ranks 0 and 1 on one node, ranks 2 and 3 on another, and a
 * vector of two portions, A and B:
 *
 *     combine on the node   0 has A of 0 and 1, 1 has B of them; 2 and 3 likewise
 *     allreduce across      0 and 2 complete A, while 1 and 3 complete B
 *     share on the node     0 and 1 trade their portions, as do 2 and 3
 *
 * Source: Bayatpour and others (SC 2017).
 * Cost: with l leaders a node, l allreduces of n / l bytes among the nodes, side by side. If all w
 * ranks of a node lead, each reads 2 n (w - 1) / w bytes inside it.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/portions.h"

static part_t between(const void *context, size_t slice)
{
    const portions_t *portions = context;
    range_t own = portion_kept(portions, slice, portions->leaders.portion.index);

    return allreduce_within(&portions->leaders, own, own);
}

static void build(plan_t *plan, const call_t *call)
{
    portions_t portions = plan_portions(plan, call);

    plan_phases(plan, call,
                &(phases_t){portions.slices, plan_portions_combine, between, plan_portions_spread,
                            &portions});
}

const algorithm_t allreduce_multileader = {
    .name = "multileader",
    .family = OP_ALLREDUCE,
    .summary = "Several ranks of each node combine one portion each, and allreduce it with their "
               "like on the other nodes, as the rules say.",
    .cost = "that of an allreduce among the nodes, with the work divided among a node's ranks",
    .parameters = USES_SEGMENT | USES_RADIX,
    .refuses = needs_several_leaders,
    .canonical = domains_are_subtrees,
    .build = build,
};
