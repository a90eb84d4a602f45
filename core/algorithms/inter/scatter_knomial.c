/* The root sends the blocks to rank 0 of the other group, and they part on their way down a
 * k-nomial tree from there (core/patterns/rooted_tree.h).
 *
 * Source: common practice; rooted_tree.h has that of scatterv's form.
 * Cost: logk(p) + 1 hops. Rank 0 receives p n bytes in one message, and then sends (p - 1) n.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/rooted_tree.h"

const algorithm_t inter_scatter_knomial = {
    .name = "knomial",
    .family = OP_SCATTER,
    .inter = true,
    .summary = "Blocks part on their way down a tree of radix k (default 8).",
    .cost = "(logk(p) + 1) a + 2 p n b",
    .parameters = USES_RADIX,
    .survey = survey_knomial_blocks,
    .build = plan_knomial_blocks,
};
