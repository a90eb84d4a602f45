/* Blocks join on their way up a k-nomial tree (core/patterns/rooted_tree.h), which spares the root
 * a message for each rank.
 *
 * Source: common practice; rooted_tree.h has that of gatherv's form.
 * Cost: logk(p) hops. The root receives (p - 1) n bytes, in (k - 1) logk(p) messages at most.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/rooted_tree.h"

const algorithm_t gather_knomial = {
    .name = "knomial",
    .family = OP_GATHER,
    .summary = "Blocks join on their way up a tree of radix k (default 8).",
    .cost = "logk(p) a + p n b",
    .parameters = USES_RADIX,
    .survey = survey_knomial_blocks,
    .build = plan_knomial_blocks,
};
