/* Pairs trade and combine whole vectors, at doubling distances. Ranks beyond a power of two are
 * first folded into a neighbour, and get the result from it at the end. On six ranks:
 *
 *     fold in      1 gives its vector to 0, and 3 to 2
 *     distance 1   0 trades with 2, and 4 with 5
 *     distance 2   0 trades with 4, and 2 with 5
 *     fold out     0 gives the result to 1, and 2 to 3
 *
 * Source: common practice; see Thakur, Rabenseifner and Gropp (IJHPCA 19(1), 2005).
 * Cost: on a power of two, log2(p) rounds of n bytes each way. Otherwise at most one round more.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/elements.h"

static bool canonical(const call_t *call)
{
    return call->size == power_of_two_within(call->size);
}

/* The first ranks pair up, and the second of each pair sits out, which leaves a power of two. */
static int folded_pairs(const call_t *call)
{
    return call->size - power_of_two_within(call->size);
}

/* Among the ranks that remain, each of which has a seat. */
static void double_up(plan_t *plan, const call_t *call, range_t partial, range_t output,
                      range_t arrived)
{
    int rank = call->rank, pairs = folded_pairs(call);
    int seat = rank < 2 * pairs ? rank / 2 : rank - pairs;

    for (int distance = 1; distance < call->size - pairs; distance *= 2) {
        int other = seat ^ distance, peer = other < pairs ? 2 * other : other + pairs;

        plan_send(plan, peer, partial);
        plan_receive(plan, peer, arrived);
        plan_reduce(plan, peer < rank ? arrived : partial, peer < rank ? partial : arrived, output);
        partial = output;
    }
    plan_copy(plan, partial, output);
}

static void reduce_segment(plan_t *plan, const call_t *call, range_t own, range_t output,
                           range_t arrived)
{
    int rank = call->rank;
    bool paired = rank < 2 * folded_pairs(call), sits_out = paired && rank % 2;

    if (sits_out) {
        plan_send(plan, rank - 1, own);
        plan_receive(plan, rank - 1, output);
    } else if (paired) {
        plan_receive_reduce(plan, rank + 1, OPERAND_RIGHT, own, output);
        double_up(plan, call, output, output, arrived);
        plan_send(plan, rank + 1, output);
    } else {
        double_up(plan, call, own, output, arrived);
    }
}

static void build(plan_t *plan, const call_t *call)
{
    segments_t segments = vector_segments(call, own_input(call), 1);
    range_t scratch = plan_scratch(plan, segments.bytes);

    for (size_t i = 0; i < segments.count; i++) {
        range_t own = segment_at(segments, i);

        reduce_segment(plan, call, own, segment_in(own_output(call), segments, i),
                       range_part(scratch, 0, own.bytes));
    }
}

const algorithm_t allreduce_recursive_doubling = {
    .name = "recursive_doubling",
    .family = OP_ALLREDUCE,
    .summary = "Pairs trade and combine whole vectors, at doubling distances. Best for short ones.",
    .cost = "log2(p)(a + n b)",
    .parameters = USES_SEGMENT,
    .canonical = canonical,
    .build = build,
};
