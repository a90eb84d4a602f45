/* In every round, each rank that has the message sends it to one that has not, the furthest first.
 * This is the tree of radix 2 (core/patterns/tree.h).
 *
 * Source: common practice; see Thakur, Rabenseifner and Gropp (IJHPCA 19(1), 2005).
 * Cost: log2(p) rounds, in each of which the root sends n bytes.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/tree.h"

static void build(plan_t *plan, const call_t *call)
{
    /* Sends that run side by side would all end late, and with them the largest subtree's. */
    if (!call->segment)
        plan->window = 1;
    plan_tree_bcast(plan, call, 2);
}

const algorithm_t bcast_binomial = {
    .name = "binomial",
    .family = OP_BCAST,
    .summary = "The ranks that have the data double in every round.",
    .cost = "log2(p)(a + n b)",
    .parameters = USES_SEGMENT,
    .build = build,
};
