#include "core/patterns/rooted.h"

#include "core/patterns/ring.h"
#include "core/patterns/segments.h"

void plan_rooted_copy(plan_t *plan, const call_t *call, range_t further, range_t nearer)
{
    if (call_gathers(call))
        plan_copy(plan, further, nearer);
    else
        plan_copy(plan, nearer, further);
}

void plan_rooted_block(plan_t *plan, const call_t *call, int rank, range_t block)
{
    stream_t stream = {partner_peer(call, rank),
                       block_segments(call, block, call->segment ? call->segment : SIZE_MAX)};
    bool outgoing = call_gathers(call) != call_is_root(call);

    plan_exchange(plan, outgoing ? stream : (stream_t){0}, outgoing ? (stream_t){0} : stream);
}

void plan_rooted_own_block(plan_t *plan, const call_t *call)
{
    if (!call->remote_size)
        plan_rooted_copy(plan, call, own_block(call),
                         root_blocks(call, call->rank, call->rank + 1));
}

/* The root copies its own block while the others are on their way. */
void plan_rooted_direct(plan_t *plan, const call_t *call)
{
    if (!call_is_root(call)) {
        plan_rooted_block(plan, call, call->root, own_block(call));
        return;
    }
    if (call_gathers(call))
        plan_rooted_own_block(plan, call);
    for (int i = !call->remote_size; i < call_partners(call); i++) {
        int rank = call->remote_size ? i : ring_ahead(call->rank, i, call->size);

        plan_rooted_block(plan, call, rank, root_blocks(call, rank, rank + 1));
    }
    if (!call_gathers(call))
        plan_rooted_own_block(plan, call);
}
