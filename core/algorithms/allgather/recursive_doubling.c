/* Ranks whose numbers differ in one bit trade all the blocks that they hold, the lowest bit first.
 * What a rank holds is always one run of the output. The number of ranks must be a power of two.
 *
 * Source: common practice; see Thakur, Rabenseifner and Gropp (IJHPCA 19(1), 2005).
 * Cost: log2(p) rounds, and (p - 1) n bytes each way.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/segments.h"

static const char *refuses(const call_t *call)
{
    return call->size & (call->size - 1) ? "the number of ranks is not a power of two" : NULL;
}

static void build(plan_t *plan, const call_t *call)
{
    plan_copy(plan, own_input(call), output_block(call, call->rank));
    for (int held = 1; held < call->size; held *= 2) {
        int peer = call->rank ^ held, mine = call->rank & -held, theirs = peer & -held;

        plan_exchange(plan, stream_with(call, peer, output_blocks(call, mine, mine + held)),
                      stream_with(call, peer, output_blocks(call, theirs, theirs + held)));
    }
}

const algorithm_t allgather_recursive_doubling = {
    .name = "recursive_doubling",
    .family = OP_ALLGATHER,
    .summary = "Pairs trade all that they hold, at doubling distances. Needs a power of two.",
    .cost = "log2(p) a + (p - 1) n b",
    .parameters = USES_SEGMENT,
    .refuses = refuses,
    .build = build,
};
