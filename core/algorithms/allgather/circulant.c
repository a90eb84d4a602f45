/* Every rank broadcasts its block along a circulant graph (core/patterns/circulant.h), all at once.
 * Each block is cut into segments of the same size, so one long block among short ones is pipelined
 * like a bcast, where a ring would pass it on whole p - 1 times.
 *
 * Source: Träff's all-broadcast (arXiv 2407.18004).
 * Cost: s - 1 + log2(p) rounds, where the longest block has s segments. In a round, a rank sends at
 * most one segment of each block. It receives every other rank's bytes once.
 */
#include "core/patterns/circulant.h"
#include "core/algorithms/algorithm.h"
#include "core/patterns/ring.h"

/* The rank `skip` ahead receives from a root what this one does from the root `skip` behind that,
 * so the schedules are found with one search for each root. */
static void find_sends(const call_t *call, const circulant_t *graph, schedule_t *schedules,
                       int root)
{
    for (int k = 0; k < graph->period; k++) {
        int other = ring_behind(root, graph->skip[k], call->size);

        if (output_block(call, other).bytes == 0)
            circulant_receives(graph, ring_behind(call->rank, other, call->size),
                               schedules[other].in);
        schedules[root].out[k] = schedules[other].in[k];
    }
}

/* Leaves the schedules of the blocks that are not empty at the front, and returns their number. */
static int find_schedules(const call_t *call, const circulant_t *graph, schedule_t *schedules)
{
    size_t segment = pipeline_segment(call, blocks_start(call->output, call->size), graph->period);
    int count = 0;

    for (int root = 0; root < call->size; root++) {
        if (output_block(call, root).bytes == 0)
            continue;
        schedules[root].segments = segments_of(output_block(call, root), segment);
        schedules[root].distance = ring_behind(call->rank, root, call->size);
        circulant_receives(graph, schedules[root].distance, schedules[root].in);
    }
    for (int root = 0; root < call->size; root++)
        if (output_block(call, root).bytes > 0)
            find_sends(call, graph, schedules, root);
    for (int root = 0; root < call->size; root++)
        if (output_block(call, root).bytes > 0)
            schedules[count++] = schedules[root];
    return count;
}

/* All the broadcasts use the same neighbours in the same round, so every link carries one
 * segment of each block that is still under way. */
static void build(plan_t *plan, const call_t *call)
{
    plan_copy(plan, own_input(call), output_block(call, call->rank));

    schedule_t *schedules = plan_workspace(plan, (size_t)call->size * sizeof *schedules);
    if (!schedules || call->size == 1)
        return;

    circulant_t graph = circulant_graph(call->size);
    int count = find_schedules(call, &graph, schedules), end = 0;
    for (int i = 0; i < count; i++)
        end = max_int(end, circulant_end(&graph, &schedules[i]));
    for (int round = 0; round < end; round++)
        for (int i = 0; i < count; i++)
            plan_circulant_round(plan, &graph, &schedules[i], call->rank, round);
}

const algorithm_t allgather_circulant = {
    .name = "circulant",
    .family = OP_ALLGATHER,
    .summary =
        "A circulant bcast from every rank at once. Its time follows the total, not the skew.",
    .cost = "(s - 1 + log2(p))(p a + p n b / s)",
    .parameters = USES_SEGMENT,
    .build = build,
};
