/* Every block goes straight to its rank, with a window of messages in flight. In round i a rank
 * sends i ahead, so that no rank is everyone's first target.
 *
 * Source: common practice; see Thakur, Rabenseifner and Gropp (IJHPCA 19(1), 2005).
 * Cost: p - 1 messages of n bytes each way, whose latencies overlap.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/direct.h"

static void build(plan_t *plan, const call_t *call)
{
    plan_direct_blocks(plan, call, NULL);
}

const algorithm_t alltoall_linear = {
    .name = "linear",
    .family = OP_ALLTOALL,
    .summary = "Every block goes straight to its rank, a window of them at once.",
    .cost = "(p - 1)(a + n b), the latencies overlapping",
    .parameters = USES_SEGMENT,
    .build = build,
};
