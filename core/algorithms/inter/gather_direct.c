/* Every rank of the other group sends its block straight to the root (core/patterns/rooted.h).
 *
 * Source: common practice.
 * Cost: the root receives p messages of n bytes, a window of them at a time.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/rooted.h"

const algorithm_t inter_gather_direct = {
    .name = "direct",
    .family = OP_GATHER,
    .inter = true,
    .summary = "Every rank sends its block to the root, which takes a window of them at a time.",
    .cost = "p (a + n b)",
    .parameters = USES_SEGMENT,
    .build = plan_rooted_direct,
};
