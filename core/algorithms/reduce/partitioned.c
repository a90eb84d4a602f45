/* Each rank combines one part of all the vectors (core/patterns/partition.h), and sends the root
 * its result.
 *
 * Source: common practice; it is a direct reduce-scatter followed by a direct gather.
 * Cost: data makes two hops. A rank sends up to n bytes and does 1 / p of the arithmetic; the root
 * receives 2 n (p - 1) / p.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/partition.h"

enum { SLOTS = 4 };

static range_t result_of(const partition_t *partition, slots_t slots, size_t index)
{
    range_t output = partition_output(partition, partition->call->rank, index);

    return call_is_root(partition->call) ? output : slot_at(slots, index, output.bytes);
}

static void gather_results(const partition_t *partition, slots_t slots, size_t index)
{
    const call_t *call = partition->call;

    if (!call_is_root(call)) {
        plan_send(partition->plan, call->root, result_of(partition, slots, index));
        return;
    }
    for (int rank = 0; rank < call->size; rank++)
        if (rank != call->rank)
            plan_receive(partition->plan, rank, partition_output(partition, rank, index));
}

/* Results trail by a segment, so that the root waits for none that is still being combined. */
static void build(plan_t *plan, const call_t *call)
{
    partition_t partition = plan_partition(plan, call);
    size_t count = partition.segments.count;
    bool is_root = call_is_root(call);
    slots_t slots =
        plan_slots(plan, is_root ? 0 : min_size(count, SLOTS), partition.segments.bytes);

    for (size_t i = 0; i <= count; i++) {
        if (i < count)
            plan_partition_segment(&partition, i, result_of(&partition, slots, i));
        if (i > 0)
            gather_results(&partition, slots, i - 1);
    }
}

const algorithm_t reduce_partitioned = {
    .name = "partitioned",
    .family = OP_REDUCE,
    .summary = "Each rank combines one part of every vector, and sends the root the result.",
    .cost = "2 (p - 1)(a + n b / p)",
    .parameters = USES_SEGMENT,
    .refuses = needs_to_commute,
    .canonical = always_canonical,
    .build = build,
};
