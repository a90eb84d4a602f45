/* Every rank sends its block straight to the root (core/patterns/rooted.h), so none waits for any
 * rank but the root.
 *
 * Source: common practice.
 * Cost: the root receives p - 1 messages of n bytes, a window of them at a time.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/rooted.h"

const algorithm_t gather_direct = {
    .name = "direct",
    .family = OP_GATHER,
    .summary = "Every rank sends its block to the root, which takes a window of them at a time.",
    .cost = "(p - 1)(a + n b)",
    .parameters = USES_SEGMENT,
    .build = plan_rooted_direct,
};
