/* Each rank sends all the blocks that it holds to the rank as many places behind it, so what it
 * holds doubles in every round, on any number of ranks. On five, rank 0 receives:
 *
 *     round 1   block 1          from rank 1
 *     round 2   blocks 2 and 3   from rank 2
 *     round 3   block 4          from rank 4
 *
 * Source: Bruck, Ho, Kipnis, Upfal and Weathersby (IEEE TPDS 8(11), 1997).
 * Cost: log2(p) rounds, and (p - 1) n bytes each way. A run of blocks that passes the last rank
 * takes two messages.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/ring.h"
#include "core/patterns/segments.h"

/* Blocks land where they belong, with no rotation afterwards, so a run of `count` from `first`
 * has two parts when it passes the last rank. */
static range_t part_of_run(const call_t *call, int first, int count, bool wrapped)
{
    int before_end = min_int(count, call->size - first);

    return wrapped ? output_blocks(call, 0, count - before_end)
                   : output_blocks(call, first, first + before_end);
}

static void build(plan_t *plan, const call_t *call)
{
    plan_copy(plan, own_input(call), output_block(call, call->rank));
    for (int held = 1, count; held < call->size; held += count) {
        int to = ring_behind(call->rank, held, call->size);
        int from = ring_ahead(call->rank, held, call->size);

        count = min_int(held, call->size - held);
        for (int wrapped = 0; wrapped < 2; wrapped++)
            plan_exchange(plan,
                          stream_with(call, to, part_of_run(call, call->rank, count, wrapped)),
                          stream_with(call, from, part_of_run(call, from, count, wrapped)));
    }
}

const algorithm_t allgather_bruck = {
    .name = "bruck",
    .family = OP_ALLGATHER,
    .summary = "Each rank sends all that it holds, at doubling distances. Best for small blocks.",
    .cost = "log2(p) a + (p - 1) n b",
    .parameters = USES_SEGMENT,
    .build = build,
};
