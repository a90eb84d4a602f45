/* Every block goes straight to the rank that is to get it, which combines them in the canonical
 * order (core/patterns/partition.h).
 *
 * Source: common practice; see Thakur, Rabenseifner and Gropp (IJHPCA 19(1), 2005).
 * Cost: p - 1 messages of n bytes each way.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/partition.h"

static void build(plan_t *plan, const call_t *call)
{
    partition_t partition = plan_partition(plan, call);
    range_t result = plan_scatter_result(plan, call);

    for (size_t i = 0; i < partition.segments.count; i++)
        plan_partition_segment(&partition, i, segment_in(result, partition.segments, i));
    plan_scatter_end(plan, call, result);
}

const algorithm_t reduce_scatter_partitioned = {
    .name = "partitioned",
    .family = OP_REDUCE_SCATTER,
    .summary = "Every block goes straight to the rank that combines it.",
    .cost = "(p - 1)(a + n b)",
    .parameters = USES_SEGMENT,
    .refuses = needs_to_commute,
    .canonical = always_canonical,
    .build = build,
};
