/* A pipeline that reaches every rank in logarithmic time: the root sends each segment to a
 * different neighbour, and all other ranks help to spread them. core/patterns/circulant.h has an
 * example.
 *
 * Source: Träff (arXiv 2407.18004).
 * Cost: s - 1 + log2(p) rounds of n / s bytes, which is the fewest possible for s segments.
 */
#include "core/patterns/circulant.h"
#include "core/algorithms/algorithm.h"
#include "core/patterns/ring.h"

static void build(plan_t *plan, const call_t *call)
{
    if (call->size == 1)
        return;

    circulant_t graph = circulant_graph(call->size);
    size_t segment = pipeline_segment(call, message(call).bytes, graph.period);
    schedule_t schedule =
        circulant_schedule(&graph, ring_behind(call->rank, call->root, call->size),
                           segments_of(message(call), segment));

    for (int round = 0; round < circulant_end(&graph, &schedule); round++)
        plan_circulant_round(plan, &graph, &schedule, call->rank, round);
}

const algorithm_t bcast_circulant = {
    .name = "circulant",
    .family = OP_BCAST,
    .summary = "s segments in the fewest rounds possible, for any number of ranks.",
    .cost = "(s - 1 + log2(p))(a + n b / s)",
    .parameters = USES_SEGMENT,
    .build = build,
};
