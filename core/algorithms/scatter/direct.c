/* The root sends every block straight to its rank (core/patterns/rooted.h), so none waits for any
 * rank but the root.
 *
 * Source: common practice.
 * Cost: the root sends p - 1 messages of n bytes, a window of them at a time.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/rooted.h"

const algorithm_t scatter_direct = {
    .name = "direct",
    .family = OP_SCATTER,
    .summary = "The root sends every rank its block, a window of them at a time.",
    .cost = "(p - 1)(a + n b)",
    .parameters = USES_SEGMENT,
    .build = plan_rooted_direct,
};
