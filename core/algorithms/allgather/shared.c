/* On one node, each rank writes its block to shared memory once, and all the others read it there.
 *
 * Source: common practice.
 * Cost: a rank writes n bytes and reads (p - 1) n. No block passes through a third rank.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/own_block.h"
#include "core/patterns/segments.h"

/* A segment is still in the cache when it is read again, for the rank's own copy. */
static segments_t segments_of_block(const call_t *call, range_t block)
{
    return segments_of(block, call->segment ? call->segment : 256 * KIB);
}

static void build(plan_t *plan, const call_t *call)
{
    segments_t source = segments_of_block(call, plan_own_block(plan, call));
    segments_t target = segments_of_block(call, output_block(call, call->rank));
    size_t rounds = 0;

    for (int peer = 0; peer < call->size; peer++)
        rounds = max_size(rounds, segments_of_block(call, output_block(call, peer)).count);
    plan->window = rounds > 1 ? call->size - 1 : 0;
    for (size_t round = 0; round < rounds; round++) {
        plan_share_on_node(plan, call, segment_at(source, round));
        plan_copy(plan, segment_at(source, round), segment_at(target, round));
        for (int peer = 0; peer < call->size; peer++)
            if (peer != call->rank)
                plan_receive(plan, peer,
                             segment_at(segments_of_block(call, output_block(call, peer)), round));
    }
}

const algorithm_t allgather_shared = {
    .name = "shared",
    .family = OP_ALLGATHER,
    .summary = "On one node: each rank writes its block once, and reads all the others.",
    .cost = "a + (p - 1) n b",
    .parameters = USES_SEGMENT,
    .refuses = needs_one_node,
    .build = build,
};
