/* The whole vector is reduced to rank 0, which sends every other rank its block. Only this
 * algorithm combines whole vectors, as an operation that does not commute requires.
 *
 * Source: common practice.
 * Cost: that of a reduce of p n bytes, and then p - 1 messages of n bytes from rank 0.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/slices.h"

static void build(plan_t *plan, const call_t *call)
{
    slices_t slices = plan_slices(plan, call, 1, call->rank == 0);

    for (size_t i = 0; i < slices.count; i++)
        plan_hand_out(plan, call, even_part(call, own_vector(call), i, slices.count),
                      plan_group_total(plan, call, slices, i));
}

const algorithm_t reduce_scatter_tree = {
    .name = "tree",
    .family = OP_REDUCE_SCATTER,
    .summary =
        "The whole vector is reduced to rank 0 as the rules say, which hands the blocks out.",
    .cost = "that of a reduce, and (p - 1)(a + n b)",
    .parameters = USES_SEGMENT | USES_RADIX,
    .canonical = parts_are_canonical,
    .build = build,
};
