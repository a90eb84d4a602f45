/* The other group reduces to its rank 0, as the rules say, and that rank sends the root the total.
 * It sends each slice of the vector while its group starts on the next.
 *
 * Source: common practice.
 * Cost: that of a reduce, and the last slice's crossing. The root receives n bytes.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/slices.h"

static void build(plan_t *plan, const call_t *call)
{
    /* The root gives nothing, but cuts its output as the other group cuts its inputs. */
    slices_t slices = call_is_root(call)
                          ? (slices_t){.count = slice_count(call, own_output(call), 1)}
                          : plan_slices(plan, call, 1, call->rank == 0);

    for (size_t i = 0; i < slices.count; i++) {
        trade_t trade = {.peer = remote_peer(call, call_is_root(call) ? 0 : call->root)};

        if (call_is_root(call))
            trade.in = even_part(call, own_output(call), i, slices.count);
        else
            trade.out = plan_group_total(plan, call, slices, i);
        plan_trade(plan, call, trade);
    }
}

const algorithm_t inter_reduce_leaders = {
    .name = "leaders",
    .family = OP_REDUCE,
    .inter = true,
    .summary =
        "The other group reduces as the rules say, and its first rank sends the root each slice.",
    .cost = "that of a reduce, and one slice",
    .parameters = USES_SEGMENT,
    .canonical = parts_are_canonical,
    .build = build,
};
