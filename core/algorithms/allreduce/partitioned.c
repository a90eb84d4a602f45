/* On one node, each rank combines one part of all the vectors (core/patterns/partition.h), and
 * writes its result once for the others to read.
 *
 * Source: common practice; it is a direct reduce-scatter followed by a direct allgather.
 * Cost: data makes two hops. A rank writes n bytes, reads 2 n (p - 1) / p, and does 1 / p of the
 * arithmetic.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/partition.h"

static const char *refuses(const call_t *call)
{
    return call->commutes ? needs_one_node(call) : needs_to_commute(call);
}

/* Results trail by a segment, so that no rank waits for one that is still being combined. */
static void build(plan_t *plan, const call_t *call)
{
    partition_t partition = plan_partition(plan, call);

    for (size_t i = 0; i <= partition.segments.count; i++) {
        if (i < partition.segments.count)
            plan_partition_segment(&partition, i, partition_output(&partition, call->rank, i));
        if (i > 0)
            plan_partition_results(&partition, i - 1);
    }
}

const algorithm_t allreduce_partitioned = {
    .name = "partitioned",
    .family = OP_ALLREDUCE,
    .summary =
        "On one node: each rank combines one part of every vector, and writes the result once.",
    .cost = "2 a + 2 n b",
    .parameters = USES_SEGMENT,
    .refuses = refuses,
    .canonical = always_canonical,
    .build = build,
};
