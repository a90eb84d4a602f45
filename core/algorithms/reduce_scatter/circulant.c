/* Each rank holds partial results for a run of blocks that starts with its own. In every round it
 * keeps the nearer half, rounded up, and sends the rest to the rank whose block is the first of
 * them. The distances are thus the skips of a circulant graph (core/patterns/circulant.h), and no
 * number of ranks needs an extra step, as `halving` does. The operation must commute. Rank 0 of
 * five:
 *
 *     holds       sends           combines
 *     0 1 2 3 4   3 4 to rank 3   0 1 from rank 2
 *     0 1 2       2 to rank 2     0 from rank 3
 *     0 1         1 to rank 1     0 from rank 4
 *
 * Source: J. L. Träff, "Optimal, Non-pipelined Reduce-scatter and Allreduce Algorithms" (arXiv
 * 2410.14234).
 * Cost: a copy of the vector, log2(p) rounds for each slice, and (p - 1) n bytes each way.
 */
#include "core/patterns/circulant.h"
#include "core/algorithms/algorithm.h"
#include "core/patterns/halving.h"
#include "core/patterns/ring.h"
#include "core/patterns/slices.h"

/* Packs one slice of every block, by its distance ahead of this rank, and notes where each starts.
 */
static void pack(plan_t *plan, const call_t *call, size_t index, size_t slices, range_t packed,
                 size_t *starts)
{
    size_t end = 0;

    for (int distance = 0; distance < call->size; distance++) {
        range_t block = input_block(call, ring_ahead(call->rank, distance, call->size));

        starts[distance] = end;
        plan_pack(plan, even_part(call, block, index, slices), packed, &end);
    }
    starts[call->size] = end;
}

static void combine(plan_t *plan, const call_t *call, range_t packed, const size_t *starts)
{
    circulant_t graph = circulant_graph(call->size);

    for (int k = graph.period - 1; k >= 0; k--) {
        int held = graph.skip[k + 1], kept = graph.skip[k];
        range_t near = range_part(packed, 0, starts[held - kept]);
        range_t far = range_part(packed, starts[kept], starts[held] - starts[kept]);

        plan_shift(plan, call, ring_ahead(call->rank, kept, call->size),
                   (trade_t){.peer = ring_behind(call->rank, kept, call->size),
                             .out = far,
                             .in = near,
                             .other = near,
                             .operand = OPERAND_LEFT});
        plan_gap(plan);
    }
}

static void build(plan_t *plan, const call_t *call)
{
    size_t slices = halving_slices(call);
    size_t *starts = plan_workspace(plan, ((size_t)call->size + 1) * sizeof *starts);
    range_t packed = plan_scratch(plan, packed_bytes(call, slices));
    range_t result = plan_scatter_result(plan, call);

    for (size_t i = 0; starts && i < slices; i++) {
        pack(plan, call, i, slices, packed, starts);
        combine(plan, call, packed, starts);
        plan_copy(plan, range_part(packed, 0, starts[1]), even_part(call, result, i, slices));
    }
    plan_scatter_end(plan, call, result);
}

const algorithm_t reduce_scatter_circulant = {
    .name = "circulant",
    .family = OP_REDUCE_SCATTER,
    .summary = "Each rank passes on the further half of its partial results: a ring's bytes in the "
               "fewest rounds, for any number of ranks.",
    .cost = "log2(p) a + (p - 1) n b",
    .parameters = USES_SEGMENT,
    .refuses = needs_to_commute,
    .build = build,
};
