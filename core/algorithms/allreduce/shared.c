/* On one node, each rank writes its vector to shared memory once, and combines all the vectors
 * itself, in the canonical order (core/patterns/fold.h). That repeats the arithmetic on every rank,
 * but data makes only one hop, which is what counts for a short vector.
 *
 * Source: common practice.
 * Cost: a rank writes n bytes, and reads and combines (p - 1) n.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/fold.h"

typedef struct {
    int rank;
    range_t own;
} sharer_t;

static origin_t origin(const void *context, int rank)
{
    const sharer_t *sharer = context;

    return (origin_t){rank == sharer->rank ? NO_PEER : rank, sharer->own};
}

static void build(plan_t *plan, const call_t *call)
{
    segments_t segments = vector_segments(call, own_input(call), 1);
    slots_t slots =
        plan_slots(plan, call->in_place ? min_size(segments.count, 2) : 0, segments.bytes);
    sharer_t sharer = {.rank = call->rank};
    fold_t fold = {.plan = plan,
                   .count = call->size,
                   .own = call->rank,
                   .rising = true,
                   .spare = plan_fold_spare(plan, call->size, segments.bytes),
                   .origin = origin,
                   .context = &sharer};

    for (size_t i = 0; i < segments.count; i++) {
        sharer.own =
            plan_set_aside(plan, call, segment_at(segments, i), slot_at(slots, i, segments.bytes));
        plan_share_on_node(plan, call, sharer.own);
        plan_fold(&fold, segment_in(own_output(call), segments, i));
    }
}

const algorithm_t allreduce_shared = {
    .name = "shared",
    .family = OP_ALLREDUCE,
    .summary = "On one node: each rank writes its vector once, and combines them all.",
    .cost = "a + (p - 1) n b",
    .parameters = USES_SEGMENT,
    .refuses = needs_one_node,
    .canonical = always_canonical,
    .build = build,
};
