/* The three phases of a hierarchical reduction, overlapped. While the nodes' leaders work on one
 * slice (slices.h), each node combines the next one and hands out the one before:
 *
 *     combine on the node   0   1   2
 *     between the nodes         0   1   2
 *     hand out                      0   1   2
 *
 * Steps start in list order, so the node's two phases are cut into *pieces*, which go into the gaps
 * (plan_gap) of the leaders' part. A leader thus works on a piece while a round of its messages is
 * on the network. All ranks agree on the gap that each piece goes into, which rules out a deadlock.
 */
#ifndef NEWCOLL_PATTERNS_PHASES_H
#define NEWCOLL_PATTERNS_PHASES_H

#include "core/patterns/slices.h"
#include "core/plan/part.h"

/* Piece `index` of the `count` in a slice. */
typedef struct {
    size_t slice, index, count;
} piece_t;

typedef struct {
    size_t slices;
    void (*combine)(const void *context, piece_t piece);
    part_t (*between)(const void *context, size_t slice); /* asked before the next is combined */
    void (*hand_out)(const void *context, piece_t piece); /* optional */
    const void *context;
} phases_t;

void plan_phases(plan_t *plan, const call_t *call, const phases_t *phases);

/* The piece's part of a range that stands for its whole slice. */
static inline range_t piece_in(const call_t *call, range_t slice, piece_t piece)
{
    return even_part(call, slice, piece.index, piece.count);
}

/* The level of the domains whose ranks plan_node_reduce combines first. Each of their leaders needs
 * an `output`. */
static inline int node_reduce_level(const call_t *call)
{
    return node_level(call->layout) -
           (call->layout->levels && node_level(call->layout) > 0 && !call->tuning->reproducible);
}

/* Combines `input` of all the node's ranks in its leader's `output`, as the rules say. Where the
 * order is free, each socket first combines its own ranks, so that one vector leaves it. */
void plan_node_reduce(plan_t *plan, const call_t *call, range_t input, range_t output);

/* Brings `range` from the node's first rank to the others, and into each domain once. */
void plan_node_bcast(plan_t *plan, const call_t *call, range_t range);

#endif
