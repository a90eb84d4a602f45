/* Each block goes once round a ring, takes up every rank's operand, and ends at its owner.
 * core/patterns/ring_reduce.h has an example. The operation must commute.
 *
 * Source: common practice; it is the first phase of Patarasuk and Yuan's allreduce (JPDC 69(2),
 * 2009).
 * Cost: p - 1 rounds of n bytes each way.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/ring_reduce.h"

static void build(plan_t *plan, const call_t *call)
{
    range_t result = plan_scatter_result(plan, call);

    plan_ring_reduce_scatter(plan, call, result);
    plan_scatter_end(plan, call, result);
}

const algorithm_t reduce_scatter_ring = {
    .name = "ring",
    .family = OP_REDUCE_SCATTER,
    .summary = "Each block goes round a ring to be combined. Best for large blocks.",
    .cost = "(p - 1)(a + n b)",
    .parameters = USES_SEGMENT,
    .refuses = needs_to_commute,
    .build = build,
};
