/* In round i, every rank signals the one 2^i ahead, and awaits the one 2^i behind. It has then
 * heard, directly or not, from the 2^(i + 1) - 1 ranks behind it.
 *
 * Source: Hensgen, Finkel and Manber (IJPP 17(1), 1988).
 * Cost: log2(p) rounds, and p log2(p) signals in all.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/ring.h"

static void build(plan_t *plan, const call_t *call)
{
    for (long long distance = 1; distance < call->size; distance *= 2) {
        plan_signal(plan, ring_ahead(call->rank, (int)distance, call->size));
        plan_await(plan, ring_behind(call->rank, (int)distance, call->size));
    }
}

const algorithm_t barrier_dissemination = {
    .name = "dissemination",
    .family = OP_BARRIER,
    .summary = "In round i, every rank signals the one 2^i ahead.",
    .cost = "log2(p) a",
    .build = build,
};
