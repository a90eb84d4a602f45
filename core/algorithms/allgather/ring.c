/* Each rank sends its block to the next rank, and then passes on each block that arrives, until all
 * have gone round. A rank talks to its two neighbours only.
 *
 * Source: common practice; see Thakur, Rabenseifner and Gropp (IJHPCA 19(1), 2005).
 * Cost: p - 1 rounds, and (p - 1) n bytes each way. Among unequal blocks, the longest sets the pace
 * of every round.
 */
#include "core/patterns/ring.h"
#include "core/algorithms/algorithm.h"
#include "core/patterns/own_block.h"
#include "core/patterns/segments.h"

static void build(plan_t *plan, const call_t *call)
{
    int left = ring_behind(call->rank, 1, call->size);
    int right = ring_ahead(call->rank, 1, call->size);
    range_t own = plan_own_block(plan, call), last = own;

    for (int round = 1; round < call->size; round++) {
        range_t next = output_block(call, ring_behind(call->rank, round, call->size));

        plan_exchange(plan, stream_with(call, right, last), stream_with(call, left, next));
        last = next;
    }
    plan_copy(plan, own, output_block(call, call->rank));
}

const algorithm_t allgather_ring = {
    .name = "ring",
    .family = OP_ALLGATHER,
    .summary = "Each rank passes on the block that arrived last. Best for large, equal blocks.",
    .cost = "(p - 1)(a + n b)",
    .parameters = USES_SEGMENT,
    .build = build,
};
