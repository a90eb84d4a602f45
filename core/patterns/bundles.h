/* Small blocks between two nodes travel as one message, between a *gateway* on each
 * (core/patterns/gateways.h). Large blocks, and those inside a node, go straight. With ranks 0 and
 * 1 on one node, ranks 2 and 3 on another, and gateways 0 and 2:
 *
 *     collect    1 gives 0 its blocks for 2 and 3, in one bundle
 *     exchange   0 sends 2 the four blocks from 0 and 1 to 2 and 3, and receives four
 *     hand out   0 gives 1 the blocks from 2 and 3, in one bundle
 *
 * The ranks of the nodes that a gateway serves are its *clients*, in order of position. Where sizes
 * differ, a first survey finds the pairs of ranks that send each other anything, so that nodes
 * with no such pair exchange nothing. A receiver may name more room than is sent, so a second
 * survey takes each pair's size the same way as the blocks will go.
 *
 * Of the edges from one neighbour to another, only the first is bundled.
 */
#ifndef NEWCOLL_PATTERNS_BUNDLES_H
#define NEWCOLL_PATTERNS_BUNDLES_H

#include "core/plan/plan.h"

/* The two surveys and the plan of an alltoall or a neighbour exchange. */
void survey_bundle_contacts(plan_t *plan, const call_t *call);
void survey_bundle_sizes(plan_t *plan, const call_t *call);
void plan_bundled_exchange(plan_t *plan, const call_t *call);

#endif
