/* Blocks join on their way up a k-nomial tree of the other group (core/patterns/rooted_tree.h),
 * whose rank 0 sends them to the root.
 *
 * Source: common practice; rooted_tree.h has that of gatherv's form.
 * Cost: logk(p) + 1 hops. Rank 0 receives (p - 1) n bytes, and then sends p n in one message.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/rooted_tree.h"

const algorithm_t inter_gather_knomial = {
    .name = "knomial",
    .family = OP_GATHER,
    .inter = true,
    .summary = "Blocks join on their way up a tree of radix k (default 8).",
    .cost = "(logk(p) + 1) a + 2 p n b",
    .parameters = USES_RADIX,
    .survey = survey_knomial_blocks,
    .build = plan_knomial_blocks,
};
