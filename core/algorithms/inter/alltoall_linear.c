/* Every block goes straight to its rank in the other group (core/patterns/bipartite.h).
 *
 * Source: common practice.
 * Cost: a rank sends one message, and receives one, for each rank of the other group.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/bipartite.h"

static void build(plan_t *plan, const call_t *call)
{
    plan_bipartite(plan, call, false);
}

const algorithm_t inter_alltoall_linear = {
    .name = "linear",
    .family = OP_ALLTOALL,
    .inter = true,
    .summary = "Every block goes straight to its rank, a window of them at once.",
    .cost = "p (a + n b)",
    .parameters = USES_SEGMENT,
    .build = build,
};
