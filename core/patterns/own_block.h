/* The block that a rank gives to an allgather.
 *
 * The other ranks know only the room that they have for it. A program may give less than that, or
 * nothing, and the two ends would then cut different messages. Such a block is put into its own
 * room first and all of the room is sent, as Open MPI does.
 */
#ifndef NEWCOLL_PATTERNS_OWN_BLOCK_H
#define NEWCOLL_PATTERNS_OWN_BLOCK_H

#include "core/plan/plan.h"

/* Returns what to send, which is as long as the others expect. */
static inline range_t plan_own_block(plan_t *plan, const call_t *call)
{
    range_t given = own_input(call), room = output_block(call, call->rank);

    if (given.bytes == room.bytes)
        return given;
    plan_copy(plan, given, room);
    return room;
}

#endif
