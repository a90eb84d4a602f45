/* Blocks join at each level of a node, and then climb a k-nomial tree of the nodes
 * (core/patterns/rooted_tree.h). A node sends one message, whatever its width.
 *
 * Source: common practice; rooted_tree.h has that of gatherv's form.
 * Cost: on N nodes, logk(N) hops between nodes and one for each level of a node. The root receives
 * (p - 1) n bytes.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/rooted_tree.h"

const algorithm_t gather_hierarchical = {
    .name = "hierarchical",
    .family = OP_GATHER,
    .summary = "Blocks join at each level of a node, then up a tree of the nodes.",
    .cost = "logk(nodes) a + p n b",
    .parameters = USES_RADIX,
    .refuses = needs_a_shared_node,
    .survey = survey_levelled_blocks,
    .build = plan_levelled_blocks,
};
