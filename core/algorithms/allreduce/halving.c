/* A reduce-scatter by recursive halving, then an allgather that retraces it.
 * core/patterns/halving.h has an example. A long vector goes through both phases a slice at a time.
 *
 * Source: Rabenseifner (ICCS 2004).
 * Cost: on a power of two, 2 log2(p) rounds for each slice, and 2 n (p - 1) / p bytes each way.
 * Otherwise some ranks serve several partners in a round, and move up to 2 n bytes.
 */
#include "core/patterns/halving.h"
#include "core/algorithms/algorithm.h"

static void build(plan_t *plan, const call_t *call)
{
    size_t slices = halving_slices(call);

    for (size_t i = 0; i < slices; i++) {
        halving_t halving = {plan, call, even_part(call, own_input(call), i, slices),
                             even_part(call, own_output(call), i, slices), NULL};

        plan_halving(&halving);
        plan_halving_allgather(&halving);
    }
}

const algorithm_t allreduce_halving = {
    .name = "halving",
    .family = OP_ALLREDUCE,
    .summary =
        "Pairs trade and combine halves, at doubling distances; the results go back the same way.",
    .cost = "2 log2(p) a + 2 n b",
    .parameters = USES_SEGMENT,
    .refuses = needs_to_commute,
    .canonical = always_canonical,
    .build = build,
};
