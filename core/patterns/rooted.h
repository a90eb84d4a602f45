/* Gathers and scatters. They move the same blocks along the same ways, and the call's row says in
 * which direction.
 */
#ifndef NEWCOLL_PATTERNS_ROOTED_H
#define NEWCOLL_PATTERNS_ROOTED_H

#include "core/plan/plan.h"

static inline bool call_gathers(const call_t *call)
{
    return side_is_root(call_row(call)->gets);
}

/* Where the root has the blocks of ranks `first` up to `end`. */
static inline range_t root_blocks(const call_t *call, int first, int end)
{
    return call_gathers(call) ? output_blocks(call, first, end) : input_blocks(call, first, end);
}

static inline range_t own_block(const call_t *call)
{
    return call_gathers(call) ? own_input(call) : own_output(call);
}

/* The step number of a rank on the other side of the call. */
static inline int partner_peer(const call_t *call, int rank)
{
    return call->remote_size ? remote_peer(call, rank) : rank;
}

/* A copy between a place further from the root and one nearer to it. */
void plan_rooted_copy(plan_t *plan, const call_t *call, range_t further, range_t nearer);

/* Moves a block straight between this rank and `rank`, one of which is the root. */
void plan_rooted_block(plan_t *plan, const call_t *call, int rank, range_t block);

/* On the root: the block that stays with it, if there is one. */
void plan_rooted_own_block(plan_t *plan, const call_t *call);

/* Moves every block straight to its place. */
void plan_rooted_direct(plan_t *plan, const call_t *call);

#endif
