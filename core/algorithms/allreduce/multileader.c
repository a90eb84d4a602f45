/* Like `hierarchical`, but every rank leads one part of the vector, so a node's ranks share the
 * arithmetic and the sending. The nodes must be equally wide. With ranks 0 and 1 on one node, ranks
 * 2 and 3 on another, and a vector of two halves, A and B:
 *
 *     combine on the node   0 has A of 0 and 1, 1 has B of them; 2 and 3 likewise
 *     allreduce across      0 and 2 complete A, while 1 and 3 complete B
 *     share on the node     0 and 1 trade their halves, as do 2 and 3
 *
 * Source: Bayatpour and others (SC 2017).
 * Cost: on nodes of w ranks, w allreduces of n / w bytes among the nodes, side by side. Inside its
 * node, a rank reads 2 n (w - 1) / w bytes.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/partition.h"
#include "core/patterns/slices.h"
#include "core/plan/part.h"

static const char *refuses(const call_t *call)
{
    const layout_t *layout = call->layout;

    if (layout->size != layout->nodes * layout->widest)
        return "the nodes have different numbers of ranks";
    return call->commutes ? needs_nodes_to_combine(call) : needs_to_commute(call);
}

static void combine_parts(plan_t *plan, const call_t *call)
{
    partition_t partition = plan_partition(plan, call);

    for (size_t i = 0; i < partition.segments.count; i++)
        plan_partition_segment(&partition, i, partition_output(&partition, call->rank, i));
}

static void share_parts(plan_t *plan, const call_t *call)
{
    partition_t partition = {.plan = plan, .call = call, .segments = owned_segments(call)};

    for (size_t i = 0; i < partition.segments.count; i++)
        plan_partition_results(&partition, i);
}

static void build(plan_t *plan, const call_t *call)
{
    group_t node = group_of_node(call->layout, call->rank, 0);
    group_t across = group_across_nodes(call->layout, call->rank);
    size_t slices = divide_up(slice_count(call, own_vector(call), across.size), (size_t)node.size);

    for (size_t i = 0; i < slices; i++) {
        range_t output = even_part(call, own_output(call), i, slices);
        range_t own = even_part(call, output, (size_t)node.own, (size_t)node.size);
        part_t on_node =
            allreduce_within(&node, even_part(call, own_input(call), i, slices), output);

        on_node.build = combine_parts;
        plan_part(plan, call, on_node);
        plan_part(plan, call, allreduce_within(&across, own, own));
        on_node.build = share_parts;
        plan_part(plan, call, on_node);
    }
}

const algorithm_t allreduce_multileader = {
    .name = "multileader",
    .family = OP_ALLREDUCE,
    .summary = "Each rank combines one part for its node, and allreduces it with its like on the "
               "other nodes, as the rules say.",
    .cost = "that of an allreduce among the nodes, with the work shared by a node's ranks",
    .parameters = USES_SEGMENT | USES_RADIX,
    .refuses = refuses,
    .canonical = nodes_are_subtrees,
    .build = build,
};
