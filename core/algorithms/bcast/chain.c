/* The ranks form a line from the root, and each passes one segment on while the next arrives.
 *
 * Source: common practice.
 * Cost: s + p - 2 rounds of n / s bytes. No rank sends more than n bytes.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/ring.h"
#include "core/patterns/segments.h"

static void build(plan_t *plan, const call_t *call)
{
    int before = ring_behind(call->rank, 1, call->size);
    int after = ring_ahead(call->rank, 1, call->size);
    segments_t segments =
        segments_of(message(call), pipeline_segment(call, message(call).bytes, call->size - 1));

    /* Receives run one segment ahead, since a send holds up the list until its data is here. */
    for (size_t i = 0; i <= segments.count; i++) {
        if (call->rank != call->root)
            plan_receive(plan, before, segment_at(segments, i));
        if (after != call->root && i > 0)
            plan_send(plan, after, segment_at(segments, i - 1));
    }
}

const algorithm_t bcast_chain = {
    .name = "chain",
    .family = OP_BCAST,
    .summary = "s segments flow down a line of all the ranks.",
    .cost = "(s + p - 2)(a + n b / s)",
    .parameters = USES_SEGMENT,
    .build = build,
};
