/* Gathers and scatters along a tree, each edge of which carries its subtree's blocks as one
 * message.
 *
 * Where only the root knows all the sizes, a survey takes them along the tree first, and only small
 * blocks follow. The tree is fixed and large blocks go straight, so that no rank waits to learn who
 * its parent is. In a gatherv to rank 0 of four, in radix 2, where only block 3 is large:
 *
 *     survey     3 tells 2 that it has nothing for the tree; the root knows already
 *     tree       1 sends block 1 to 0, and 2 sends block 2
 *     straight   3 sends block 3 to 0
 *
 * Source: Träff shows what forwarding a large block costs, and fits the tree to the sizes
 * ("Practical, Linear-time, Fully Distributed Algorithms for Irregular Gather and Scatter", arXiv
 * 1702.05967).
 * Cost: a small block makes one hop for each level of the tree at most, and a large one makes one.
 */
#ifndef NEWCOLL_PATTERNS_ROOTED_TREE_H
#define NEWCOLL_PATTERNS_ROOTED_TREE_H

#include "core/plan/plan.h"

/* The k-nomial tree over the ranks. Between groups, it hangs from the root by its rank 0. */
void survey_knomial_blocks(plan_t *plan, const call_t *call);
void plan_knomial_blocks(plan_t *plan, const call_t *call);

/* The levels inside each node, under a k-nomial tree over the nodes. */
void survey_levelled_blocks(plan_t *plan, const call_t *call);
void plan_levelled_blocks(plan_t *plan, const call_t *call);

#endif
