/* In round i, each rank sends its partial result 2^i ahead, and puts what arrives on the left of
 * its own. An exscan keeps a second sum, of the arrivals alone. On six ranks, the partial results
 * cover these ranks:
 *
 *     rank         0   1     2     3     4     5
 *     distance 1   0   0-1   1-2   2-3   3-4   4-5
 *     distance 2   0   0-1   0-2   0-3   1-4   2-5
 *     distance 4   0   0-1   0-2   0-3   0-4   0-5
 *
 * Source: Hillis and Steele (CACM 29(12), 1986).
 * Cost: log2(p) rounds of n bytes.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/elements.h"

/* `partial` covers twice as many ranks, up to this one, after each round. */
static void scan_segment(plan_t *plan, const call_t *call, range_t partial, range_t output,
                         range_t scratch)
{
    bool inclusive = call_is_inclusive(call);
    range_t arrived = range_take(&scratch, partial.bytes);
    range_t sum = inclusive ? output : range_take(&scratch, partial.bytes);

    for (long long distance = 1; distance < call->size; distance *= 2) {
        if (call->rank + distance < call->size)
            plan_send(plan, (int)(call->rank + distance), partial);
        if (call->rank < distance)
            continue;
        plan_receive(plan, (int)(call->rank - distance), arrived);
        plan_reduce(plan, arrived, partial, sum);
        partial = sum;
        if (!inclusive && distance == 1)
            plan_copy(plan, arrived, output);
        else if (!inclusive)
            plan_reduce(plan, arrived, output, output);
    }
    if (inclusive)
        plan_copy(plan, partial, output);
}

static void build(plan_t *plan, const call_t *call)
{
    segments_t segments = vector_segments(call, own_input(call), 1);
    range_t scratch = plan_scratch(plan, (call_is_inclusive(call) ? 1 : 2) * segments.bytes);

    for (size_t i = 0; i < segments.count; i++)
        scan_segment(plan, call, segment_at(segments, i), segment_in(own_output(call), segments, i),
                     scratch);
}

const algorithm_t scan_recursive_doubling = {
    .name = "recursive_doubling",
    .family = OP_SCAN,
    .summary =
        "Each rank sends its partial result ahead, at doubling distances. Best for short vectors.",
    .cost = "log2(p)(a + n b)",
    .parameters = USES_SEGMENT,
    .build = build,
};
