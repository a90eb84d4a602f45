/* Blocks go down a k-nomial tree of the nodes, and then part at each level of a node
 * (core/patterns/rooted_tree.h). A node receives one message, whatever its width.
 *
 * Source: common practice; rooted_tree.h has that of scatterv's form.
 * Cost: on N nodes, logk(N) hops between nodes and one for each level of a node. The root sends (p
 * - 1) n bytes.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/rooted_tree.h"

const algorithm_t scatter_hierarchical = {
    .name = "hierarchical",
    .family = OP_SCATTER,
    .summary = "Blocks part down a tree of the nodes, then at each level of a node.",
    .cost = "logk(nodes) a + p n b",
    .parameters = USES_RADIX,
    .refuses = needs_a_shared_node,
    .survey = survey_levelled_blocks,
    .build = plan_levelled_blocks,
};
