/* Each rank sends its block straight to every rank of the other group (core/patterns/bipartite.h).
 *
 * Source: common practice.
 * Cost: a rank sends one message, and receives one, for each rank of the other group.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/bipartite.h"

static void build(plan_t *plan, const call_t *call)
{
    plan_bipartite(plan, call, true);
}

const algorithm_t inter_allgather_linear = {
    .name = "linear",
    .family = OP_ALLGATHER,
    .inter = true,
    .summary = "Each rank sends its block to every rank of the other group.",
    .cost = "p (a + n b)",
    .parameters = USES_SEGMENT,
    .build = build,
};
