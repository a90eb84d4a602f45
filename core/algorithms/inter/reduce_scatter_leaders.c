/* Each group reduces to its rank 0, as the rules say. Those two trade their totals, and each hands
 * out the blocks of the other's. The groups may cut the vector into different blocks, so a slice is
 * a run of the whole vector, and a rank gets whatever part of its block lies in that.
 *
 * Source: common practice.
 * Cost: that of a reduce of p n bytes. Rank 0 then sends p n bytes across, and (p - 1) n to its
 * group.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/slices.h"

static void build(plan_t *plan, const call_t *call)
{
    slices_t slices = plan_slices(plan, call, 1, call->rank == 0);
    slots_t slots = plan_slots(plan, slices.slots.count, slices.slots.each);

    for (size_t i = 0; i < slices.count; i++) {
        range_t total = plan_group_total(plan, call, slices, i),
                arrived = slot_at(slots, i, total.bytes);

        plan_trade(plan, call,
                   (trade_t){.peer = remote_peer(call, 0), .out = total, .in = arrived});
        plan_hand_out(plan, call, even_part(call, own_vector(call), i, slices.count), arrived);
    }
}

const algorithm_t inter_reduce_scatter_leaders = {
    .name = "leaders",
    .family = OP_REDUCE_SCATTER,
    .inter = true,
    .summary =
        "Each group reduces as the rules say; the first ranks trade each slice and hand it out.",
    .cost = "that of a reduce, and 2 p n b",
    .parameters = USES_SEGMENT,
    .canonical = parts_are_canonical,
    .build = build,
};
