/* The root feeds segments to rank 0 of the other group, which is the root of the bcast that the
 * rules choose there. That rank weaves its receives into the bcast's steps, so the two overlap.
 *
 * Source: common practice.
 * Cost: that of a bcast, and the first segments' crossing. The root sends n bytes.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/segments.h"
#include "core/plan/part.h"

/* The root does not know how the other group is placed, so this depends on its size alone. */
static segments_t feed(const call_t *call, int receivers)
{
    int depth = 1 + ceil_log2((size_t)receivers);

    return segments_of(message(call), pipeline_segment(call, message(call).bytes, depth));
}

static void spread(plan_t *plan, const call_t *call)
{
    group_t all = group_of_all(call->layout, call->rank, 0);
    steps_t inside = plan_part_steps(plan, call, bcast_within(&all, message(call)));
    segments_t segments = call->rank == 0 ? feed(call, call->size) : (segments_t){0};
    size_t next = 0;
    for (size_t i = 0; i <= inside.count; i++) {
        size_t needed = range_end(i < inside.count ? inside.steps[i].range : message(call));

        /* One segment more than the step needs, so that the root never waits for a receive. */
        for (; next < segments.count && next * segments.bytes < needed + segments.bytes; next++)
            plan_receive(plan, remote_peer(call, call->root), segment_at(segments, next));
        if (i < inside.count)
            plan_append(plan, inside.steps[i]);
    }
}

static void build(plan_t *plan, const call_t *call)
{
    if (call->root == ROOT_HERE)
        plan_exchange(plan, (stream_t){remote_peer(call, 0), feed(call, call->remote_size)},
                      (stream_t){0});
    else
        spread(plan, call);
}

const algorithm_t inter_bcast_pipelined = {
    .name = "pipelined",
    .family = OP_BCAST,
    .inter = true,
    .summary = "The root feeds segments to one rank, whose group spreads them as the rules say.",
    .cost = "that of a bcast, and one segment",
    .parameters = USES_SEGMENT,
    .build = build,
};
