/* Every rank combines its own block of the vector (owned_block), a segment at a time, from messages
 * that come straight from the other ranks. The result is the canonical term (fold.h).
 *
 * Ranks r and r ^ i trade in round i. That pairs them off, and brings each rank its operands
 * subtree by subtree, so that it holds only log2(p) partial results. Rank 2 of four meets 3, 0 and
 * 1, and computes (2 op 3), then (0 op 1), and then joins the two.
 */
#ifndef NEWCOLL_PATTERNS_PARTITION_H
#define NEWCOLL_PATTERNS_PARTITION_H

#include "core/patterns/fold.h"
#include "core/topology/group.h"

typedef struct {
    plan_t *plan;
    const call_t *call;
    group_t group;
    const range_t *blocks; /* each member's operand; NULL for those of owned_block */
    segments_t segments;
    range_t spare;
    slots_t gathered; /* none if messages are combined as they arrive */
} partition_t;

partition_t plan_partition(plan_t *plan, const call_t *call);

/* Among some ranks of a node, on blocks no longer than `longest`, which the caller fills in. */
partition_t plan_partition_on_node(plan_t *plan, const call_t *call, const group_t *group,
                                   range_t longest);

/* Segment `index` of `rank`'s block, in the input and at the same place in the output. */
static inline range_t partition_input(const partition_t *partition, int rank, size_t index)
{
    range_t block =
        partition->blocks ? partition->blocks[rank] : owned_block(partition->call, rank);

    return segment_in(block, partition->segments, index);
}

static inline range_t partition_output(const partition_t *partition, int rank, size_t index)
{
    range_t segment = partition_input(partition, rank, index);

    return (range_t){SPACE_OUTPUT, segment.offset, segment.bytes};
}

/* Trades segment `index` of every block, and combines the own one into `target`. */
void plan_partition_segment(const partition_t *partition, size_t index, range_t target);

/* On one node: gives segment `index` of every block's result to all ranks. */
void plan_partition_results(const partition_t *partition, size_t index);

#endif
