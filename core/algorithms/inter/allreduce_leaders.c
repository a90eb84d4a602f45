/* Each group reduces to its rank 0. Those two trade their totals, and each broadcasts the other's
 * in its group. The rules choose the parts, which run on one slice of the vector after the other.
 *
 * Source: common practice.
 * Cost: that of a reduce and a bcast, and n bytes each way between the groups.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/slices.h"
#include "core/plan/part.h"

static void build(plan_t *plan, const call_t *call)
{
    group_t all = group_of_all(call->layout, call->rank, 0);
    slices_t slices = plan_slices(plan, call, 1, call->rank == 0);

    for (size_t i = 0; i < slices.count; i++) {
        range_t total = plan_group_total(plan, call, slices, i);
        range_t output = even_part(call, own_output(call), i, slices.count);

        if (call->rank == 0)
            plan_trade(plan, call,
                       (trade_t){.peer = remote_peer(call, 0), .out = total, .in = output});
        plan_part(plan, call, bcast_within(&all, output));
    }
}

const algorithm_t inter_allreduce_leaders = {
    .name = "leaders",
    .family = OP_ALLREDUCE,
    .inter = true,
    .summary =
        "Each group reduces as the rules say; the first ranks trade each slice and broadcast it.",
    .cost = "that of a reduce and a bcast, and n b",
    .parameters = USES_SEGMENT,
    .canonical = parts_are_canonical,
    .build = build,
};
