/* Composing plans. A *part* is a collective call among some of the ranks, on some of the bytes.
 * An allreduce over any number of levels reads:
 *
 *     for (int level = 0; level <= node_level(layout); level++) {
 *         group_t group = group_at(layout, level, call->rank, 0);
 *         plan_part(plan, call, reduce_within(&group, data, data));
 *     }
 *     group_t leaders = group_at(layout, job_level(layout), call->rank, 0);
 *     plan_part(plan, call, allreduce_within(&leaders, data, data));
 *     for (int level = node_level(layout); level >= 0; level--) {
 *         group_t group = group_at(layout, level, call->rank, 0);
 *         plan_part(plan, call, bcast_within(&group, data));
 *     }
 *
 * Ranks must list the parts that they have in common in the same order. All parts of a plan but a
 * strand use the same scratch, so their number does not add to it.
 */
#ifndef NEWCOLL_PLAN_PART_H
#define NEWCOLL_PLAN_PART_H

#include "core/plan/plan.h"
#include "core/topology/group.h"

typedef struct {
    operation_t operation;
    const group_t *group; /* its leader is the part's root */
    /* Where the part's two buffers lie in the whole call. With group_of_all, an output that has a
     * block for each rank must start where the whole call's does. */
    range_t input, output;
    blocks_t blocks; /* of a side that has one for each member */
    bool in_place;
    /* Optional: an algorithm's `build`, instead of the one that the rules give for the part. */
    void (*build)(plan_t *plan, const call_t *call);
} part_t;

/* Appends the part's steps: none on a rank that is no member. */
void plan_part(plan_t *plan, const call_t *call, part_t part);

/* The same steps, for the builder to weave among its own with plan_append. They last until the
 * plan's next part. */
typedef struct {
    const step_t *steps;
    size_t count;
} steps_t;

steps_t plan_part_steps(plan_t *plan, const call_t *call, part_t part);

/* A *strand* is a part that runs beside the plan's other parts, with scratch of its own. Its steps
 * are appended a few gaps (plan_gap) at a time. A zeroed strand is empty, and one strand can hold
 * one part after the other. */
typedef struct {
    plan_t inner;
    gaps_t gaps;
    range_t scratch;
    steps_t built;
    size_t appended;
} strand_t;

void strand_build(strand_t *strand, plan_t *plan, const call_t *call, part_t part);

/* Appends the steps up to the first gap that is more than `done` / `total` of the way through them,
 * or all if there is none. */
void strand_advance(strand_t *strand, plan_t *plan, size_t done, size_t total);

void strand_free(strand_t *strand);

static inline part_t bcast_within(const group_t *group, range_t message)
{
    return (part_t){.operation = OP_BCAST, .group = group, .output = message};
}

/* In place: `all` holds each member's block, cut as `blocks` says. */
static inline part_t allgather_within(const group_t *group, range_t all, blocks_t blocks)
{
    return (part_t){.operation = blocks.start ? OP_ALLGATHERV : OP_ALLGATHER,
                    .group = group,
                    .output = all,
                    .blocks = blocks,
                    .in_place = true};
}

/* In these two, the input may be the output. */
static inline part_t reduce_within(const group_t *group, range_t input, range_t output)
{
    return (part_t){.operation = OP_REDUCE,
                    .group = group,
                    .input = input,
                    .output = output,
                    .in_place = group->own == group->leader && ranges_meet(input, output)};
}

static inline part_t allreduce_within(const group_t *group, range_t input, range_t output)
{
    return (part_t){.operation = OP_ALLREDUCE,
                    .group = group,
                    .input = input,
                    .output = output,
                    .in_place = ranges_meet(input, output)};
}

#endif
