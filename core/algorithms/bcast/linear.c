/* The root sends the message to every rank, so no rank waits for any but the root. This is the tree
 * of one level.
 *
 * Source: common practice.
 * Cost: the root sends p - 1 messages of n bytes.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/tree.h"

static void build(plan_t *plan, const call_t *call)
{
    plan_tree_bcast(plan, call, max_int(call->size, 2));
}

const algorithm_t bcast_linear = {
    .name = "linear",
    .family = OP_BCAST,
    .summary = "The root sends to every rank.",
    .cost = "(p - 1)(a + n b)",
    .parameters = USES_SEGMENT,
    .build = build,
};
