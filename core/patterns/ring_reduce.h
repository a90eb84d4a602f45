/* Each block (owned_block) goes once round a ring, from the rank after its owner, and takes up
 * every rank's operand. In an allreduce, the finished blocks then go round again. The order of
 * combining depends on the block, but not on the segments. Block 0 of four ranks goes this way:
 *
 *     combining   1 -> 2 -> 3 -> 0   rank 0 ends with ((1 op 2) op 3) op 0
 *     spreading   0 -> 1 -> 2 -> 3
 *
 * Source: Patarasuk and Yuan (JPDC 69(2), 2009).
 * Cost: each phase has p - 1 rounds, in which a rank sends one block and receives one.
 */
#ifndef NEWCOLL_PATTERNS_RING_REDUCE_H
#define NEWCOLL_PATTERNS_RING_REDUCE_H

#include "core/patterns/elements.h"

/* Leaves this rank's block in `result`. */
void plan_ring_reduce_scatter(plan_t *plan, const call_t *call, range_t result);

void plan_ring_allreduce(plan_t *plan, const call_t *call);

#endif
