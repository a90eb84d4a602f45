/* A node's part in a reduction with several leaders (core/topology/leaders.h). Each slice is cut
 * into one portion for each of them.
 *
 * The ranks of an innermost domain trade their portions, so that each holder combines its own
 * (partition.h). On a large node the holders then reduce each portion from level to level, as the
 * rules say, up to its leader.
 */
#ifndef NEWCOLL_PATTERNS_PORTIONS_H
#define NEWCOLL_PATTERNS_PORTIONS_H

#include "core/patterns/partition.h"
#include "core/patterns/phases.h"

typedef struct {
    plan_t *plan;
    const call_t *call;
    size_t slices;
    int count;
    int first, end;  /* those that this rank holds in its innermost domain */
    group_t leaders; /* of the portion that this rank leads, if it is a member */
    partition_t innermost;
    slots_t slots; /* for what it holds, if it has no output */
    /* Optional: the slots hold whole slices that the caller has packed, and these are where the
     * portions of the last one start. */
    size_t *starts;
} portions_t;

/* With no scratch yet: the caller makes the slots, and calls plan_portions_spare. */
portions_t portions_of(plan_t *plan, const call_t *call);
void plan_portions_spare(portions_t *portions, size_t longest_portion);

/* For a reduce or an allreduce, whose portions are even parts of each slice. */
portions_t plan_portions(plan_t *plan, const call_t *call);

/* Where this rank keeps a portion of a slice: in its output, or else in scratch if it holds it. */
range_t portion_kept(const portions_t *portions, size_t slice, int index);

/* Phases, whose context is a portions_t. The first leaves each portion's partial result with its
 * leader, and the second brings each leader's to all ranks of its node. */
void plan_portions_combine(const void *context, piece_t piece);
void plan_portions_spread(const void *context, piece_t piece);

#endif
