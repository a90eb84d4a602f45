/* The root sends every block straight to its rank in the other group (core/patterns/rooted.h).
 *
 * Source: common practice.
 * Cost: the root sends p messages of n bytes, a window of them at a time.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/rooted.h"

const algorithm_t inter_scatter_direct = {
    .name = "direct",
    .family = OP_SCATTER,
    .inter = true,
    .summary = "The root sends every rank its block, a window of them at a time.",
    .cost = "p (a + n b)",
    .parameters = USES_SEGMENT,
    .build = plan_rooted_direct,
};
