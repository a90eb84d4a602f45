/* The message goes down a tree of radix k (core/patterns/tree.h). A rank's sends overlap, so for a
 * short message fewer levels are worth more sends in each.
 *
 * Source: common practice.
 * Cost: logk(p) levels, in each of which the root sends k - 1 messages of n bytes.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/tree.h"

enum { DEFAULT_RADIX = 4 };

static void build(plan_t *plan, const call_t *call)
{
    plan_tree_bcast(plan, call, call->radix ? call->radix : DEFAULT_RADIX);
}

const algorithm_t bcast_knomial = {
    .name = "knomial",
    .family = OP_BCAST,
    .summary = "A tree of radix k (default 4): fewer levels, with overlapping sends in each.",
    .cost = "logk(p)(a + (k - 1) n b)",
    .parameters = USES_SEGMENT | USES_RADIX,
    .build = build,
};
