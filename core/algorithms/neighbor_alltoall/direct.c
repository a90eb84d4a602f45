/* Every block goes straight along its edge (core/patterns/edges.h).
 *
 * Source: common practice.
 * Cost: one message of n bytes for each edge.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/edges.h"

static void build(plan_t *plan, const call_t *call)
{
    void *workspace = plan_workspace(plan, edges_workspace(call));

    if (workspace)
        plan_edges(plan, call, NULL, workspace);
}

const algorithm_t neighbor_alltoall_direct = {
    .name = "direct",
    .family = OP_NEIGHBOR_ALLTOALL,
    .summary = "Every block goes straight along its edge.",
    .cost = "a + n b for each edge",
    .parameters = USES_SEGMENT,
    .build = build,
};
