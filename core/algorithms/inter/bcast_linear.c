/* The root sends the message to every rank of the other group.
 *
 * Source: common practice.
 * Cost: the root sends one message of n bytes for each of those ranks.
 */
#include "core/algorithms/algorithm.h"

static void build(plan_t *plan, const call_t *call)
{
    if (call->root != ROOT_HERE) {
        plan_receive(plan, remote_peer(call, call->root), message(call));
        return;
    }
    for (int rank = 0; rank < call->remote_size; rank++)
        plan_send(plan, remote_peer(call, rank), message(call));
}

const algorithm_t inter_bcast_linear = {
    .name = "linear",
    .family = OP_BCAST,
    .inter = true,
    .summary = "The root sends to every rank of the other group.",
    .cost = "p (a + n b)",
    .build = build,
};
