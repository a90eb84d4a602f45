/* Every rank of one group meets every rank of the other, one partner a round. */
#ifndef NEWCOLL_PATTERNS_BIPARTITE_H
#define NEWCOLL_PATTERNS_BIPARTITE_H

#include "core/patterns/direct.h"
#include "core/patterns/ring.h"

/* Sends each remote rank its input block, or the only one to them all, and receives its block. */
static inline void plan_bipartite(plan_t *plan, const call_t *call, bool one_input)
{
    int rounds = max_int(call->size, call->remote_size);

    for (int round = 0; round < rounds; round++) {
        int partner = ring_behind(round, call->rank, rounds), peer = remote_peer(call, partner);

        if (partner < call->remote_size)
            plan_exchange(plan,
                          block_stream(call, peer, input_block(call, one_input ? 0 : partner)),
                          block_stream(call, peer, output_block(call, partner)));
    }
}

#endif
