/* On one node, each rank writes its vector to shared memory once, and combines those of the ranks
 * before it, from left to right.
 *
 * Source: common practice.
 * Cost: one hop. A rank writes n bytes, and the last one reads and combines (p - 1) n.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/elements.h"

static void scan_segment(plan_t *plan, const call_t *call, range_t own, range_t output)
{
    bool inclusive = call_is_inclusive(call);
    int readers = call->size - 1 - call->rank, *later = plan_readers(plan, call->size);

    if (!later)
        return;
    for (int i = 0; i < readers; i++)
        later[i] = call->rank + 1 + i;
    plan_share(plan, later, readers, own);
    if (call->rank > 0)
        plan_receive(plan, 0, output);
    for (int rank = 1; rank < call->rank; rank++)
        plan_receive_reduce(plan, rank, OPERAND_RIGHT, output, output);
    if (inclusive && call->rank > 0)
        plan_reduce(plan, output, own, output);
    else if (inclusive)
        plan_copy(plan, own, output);
}

static void build(plan_t *plan, const call_t *call)
{
    segments_t segments = vector_segments(call, own_input(call), 1);
    range_t slot = plan_scratch(plan, call->in_place ? segments.bytes : 0);

    for (size_t i = 0; i < segments.count; i++)
        scan_segment(plan, call, plan_set_aside(plan, call, segment_at(segments, i), slot),
                     segment_in(own_output(call), segments, i));
}

const algorithm_t scan_shared = {
    .name = "shared",
    .family = OP_SCAN,
    .summary = "On one node: each rank writes its vector once, and combines those before it.",
    .cost = "a + (p - 1) n b",
    .parameters = USES_SEGMENT,
    .refuses = needs_one_node,
    .canonical = always_canonical,
    .build = build,
};
