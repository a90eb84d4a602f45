/* An allgather among nodes, so that each block enters a node once:
 *
 *   1. Each node's leader gathers its node's blocks. On a node with levels, all its ranks do.
 *   2. The leaders run the allgather that the rules choose, with one block for each node.
 *   3. Meanwhile each leader shares what arrives with its node (core/patterns/relay.h).
 *
 * A node's blocks must be one range for that. If ranks 0 and 2 share a node, and ranks 1 and 3
 * another, the plan addresses the output in the order 0, 2, 1, 3 (SPACE_BY_NODE), and each block
 * still lands in its own place.
 *
 * Source: common practice.
 * Cost: that of an allgather among the nodes, and a gather and a share inside each.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/own_block.h"
#include "core/patterns/relay.h"

/* The call's blocks sorted by node, and then joined into one a node. */
typedef struct {
    blocks_t ranks, nodes;
} sorted_t;

static bool sort_blocks(plan_t *plan, const call_t *call, sorted_t *sorted)
{
    const layout_t *layout = call->layout;
    bool equal = !call->output.start;

    *sorted = (sorted_t){call->output, {.each = call->output.each * (size_t)layout->widest}};
    if (equal && layout->widest * layout->nodes == call->size)
        return true;

    size_t entries = (size_t)layout->nodes + 1 + (equal ? 0 : (size_t)call->size + 1);
    size_t *nodes = plan_workspace(plan, entries * sizeof *nodes);
    if (!nodes)
        return false;
    if (!equal) {
        size_t *ranks = nodes + layout->nodes + 1;

        ranks[0] = 0;
        for (int i = 0; i < call->size; i++)
            ranks[i + 1] = ranks[i] + output_block(call, layout_rank_at(layout, i)).bytes;
        sorted->ranks.start = ranks;
    }
    for (int node = 0; node <= layout->nodes; node++)
        nodes[node] = blocks_start(sorted->ranks, layout_first(layout, node));
    sorted->nodes.start = nodes;
    return true;
}

static void gather_on_node(plan_t *plan, const call_t *call, blocks_t sorted, space_t space)
{
    const layout_t *layout = call->layout;
    int node = layout_node(layout, call->rank), first = layout_first(layout, node);

    if (call->rank != layout_rank_at(layout, first)) {
        plan_send(plan, layout_rank_at(layout, first), plan_own_block(plan, call));
        return;
    }
    plan_copy(plan, own_input(call), output_block(call, call->rank));
    for (int i = first + 1; i < layout_first(layout, node + 1); i++)
        plan_receive(plan, layout_rank_at(layout, i), blocks_range(sorted, space, i, i + 1));
}

/* The leaders of the domain's parts trade what they hold, and each passes on the others'. */
static void fill_domain(plan_t *plan, const call_t *call, blocks_t sorted, space_t space, int level)
{
    const layout_t *layout = call->layout;
    int position = layout_position(layout, call->rank);
    domain_t whole = domain_at(layout, level, position),
             own = domain_at(layout, level - 1, position);
    group_t group = group_at(layout, level, call->rank, 0);
    range_t all = blocks_range(sorted, space, whole.first, whole.end);
    size_t starts[WIDEST_DOMAIN + 1];

    for (int i = 0; i < group.size; i++)
        starts[i] = blocks_start(sorted, layout_position(layout, group.ranks[i])) - all.offset;
    starts[group.size] = all.bytes;

    part_t trade = allgather_within(&group, all, (blocks_t){.start = starts});
    trade.build = allgather_shared.build;
    plan_part(plan, call, trade);
    plan_spread(plan, call, level - 1, 0, blocks_range(sorted, space, whole.first, own.first));
    plan_spread(plan, call, level - 1, 0, blocks_range(sorted, space, own.end, whole.end));
}

static void build(plan_t *plan, const call_t *call)
{
    sorted_t sorted;
    if (!sort_blocks(plan, call, &sorted))
        return;

    const layout_t *layout = call->layout;
    int node = layout_node(layout, call->rank);
    space_t space = layout->in_order ? SPACE_OUTPUT : SPACE_BY_NODE;
    range_t held = blocks_range(sorted.nodes, space, node, node + 1);

    if (node_level(layout) == 0) {
        gather_on_node(plan, call, sorted.ranks, space);
    } else {
        plan_copy(plan, own_input(call), output_block(call, call->rank));
        for (int level = 0; level <= node_level(layout); level++)
            fill_domain(plan, call, sorted.ranks, space, level);
        plan->window = 0;
        held.bytes = 0;
    }
    plan_relay(
        plan, call,
        allgather_within(NULL, blocks_range(sorted.nodes, space, 0, layout->nodes), sorted.nodes),
        held);
    plan_order_by_node(plan, layout, call->output, sorted.ranks);
}

const algorithm_t allgather_hierarchical = {
    .name = "hierarchical",
    .family = OP_ALLGATHER,
    .summary = "One rank a node gathers, exchanges as the rules say, and shares each segment.",
    .cost = "that of an allgather among the nodes",
    .parameters = USES_SEGMENT,
    .refuses = needs_a_shared_node,
    .build = build,
};
