/* A reduce-scatter by recursive halving, then a binomial tree that gathers the portions at the
 * root. core/patterns/halving.h has an example. A long vector goes through both a slice at a time.
 *
 * Source: Rabenseifner (ICCS 2004).
 * Cost: on a power of two, 2 log2(p) rounds for each slice, and the root receives 2 n (p - 1) / p
 * bytes. Otherwise a rank receives up to 2 n, and a root that owns no portion waits one more hop.
 */
#include "core/patterns/halving.h"
#include "core/algorithms/algorithm.h"

static void build(plan_t *plan, const call_t *call)
{
    size_t slices = halving_slices(call);
    range_t scratch = {0};

    for (size_t i = 0; i < slices; i++) {
        halving_t halving = {plan, call, even_part(call, own_input(call), i, slices), {0}, NULL};

        if (i == 0 && !call_is_root(call))
            scratch = plan_scratch(plan, halving.input.bytes);
        halving.work = call_is_root(call) ? even_part(call, own_output(call), i, slices)
                                          : range_part(scratch, 0, halving.input.bytes);
        plan_halving(&halving);
        plan_halving_gather(&halving);
    }
}

const algorithm_t reduce_halving = {
    .name = "halving",
    .family = OP_REDUCE,
    .summary = "Pairs trade and combine halves, at doubling distances; a tree gathers the results.",
    .cost = "2 log2(p) a + 2 n b",
    .parameters = USES_SEGMENT,
    .refuses = needs_to_commute,
    .canonical = always_canonical,
    .build = build,
};
