/* Like `hierarchical`, but each node has several leaders, who divide the arithmetic and the sending
 * (core/patterns/portions.h). The leaders of each portion reduce it to the one on the root's node,
 * who passes it to the root.
 *
 * Source: Bayatpour and others (SC 2017), for the allreduce.
 * Cost: with l leaders a node, l reduces of n / l bytes among the nodes, side by side. The root
 * then receives up to n bytes from its own node.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/portions.h"

/* The rules would send so short a vector up a tree, whose root receives it several times. They
 * cannot see that the other leaders load the same link. */
static const size_t longest_halved = 32 * KIB;

static part_t between(const void *context, size_t slice)
{
    const portions_t *portions = context;
    range_t own = portion_kept(portions, slice, portions->leaders.portion.index);
    part_t part = reduce_within(&portions->leaders, own, own);

    part.build = own.bytes <= longest_halved ? reduce_halving.build : NULL;
    return part;
}

static void bring_to_root(const void *context, piece_t piece)
{
    const portions_t *portions = context;
    const call_t *call = portions->call;

    for (int index = 0; index < portions->count; index++) {
        int leader = portion_leader(call->layout, (portion_t){index, portions->count},
                                    layout_node(call->layout, call->root));
        range_t result = piece_in(call, portion_kept(portions, piece.slice, index), piece);

        if (leader == call->rank && !call_is_root(call))
            plan_send(portions->plan, call->root, result);
        else if (leader != call->rank && call_is_root(call))
            plan_receive(portions->plan, leader, result);
    }
}

static void build(plan_t *plan, const call_t *call)
{
    portions_t portions = plan_portions(plan, call);

    plan_phases(
        plan, call,
        &(phases_t){portions.slices, plan_portions_combine, between, bring_to_root, &portions});
}

const algorithm_t reduce_multileader = {
    .name = "multileader",
    .family = OP_REDUCE,
    .summary = "Several ranks of each node combine one portion each, and reduce it with their like "
               "on the other nodes.",
    .cost = "that of a reduce among the nodes, with the work divided among a node's ranks",
    .parameters = USES_SEGMENT | USES_RADIX,
    .refuses = needs_several_leaders,
    .canonical = domains_are_subtrees,
    .build = build,
};
