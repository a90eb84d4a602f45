/* The messages of `linear`, but with one send and one receive in flight, so that several senders do
 * not crowd one receiver's link.
 *
 * Source: common practice; see Thakur, Rabenseifner and Gropp (IJHPCA 19(1), 2005).
 * Cost: p - 1 rounds of n bytes each way.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/direct.h"

static void build(plan_t *plan, const call_t *call)
{
    plan->window = 1;
    plan_direct_blocks(plan, call, NULL);
}

const algorithm_t alltoall_pairwise = {
    .name = "pairwise",
    .family = OP_ALLTOALL,
    .summary = "One send and one receive at a time, so that senders never crowd one link.",
    .cost = "(p - 1)(a + n b)",
    .parameters = USES_SEGMENT,
    .build = build,
};
