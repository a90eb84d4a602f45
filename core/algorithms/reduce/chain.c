/* Segments flow along a line of ranks that ends at the root, and each rank adds its own operand.
 * The operation must commute. On five ranks, with root 2:
 *
 *     1 -> 0 -> 4 -> 3 -> 2
 *
 * Source: common practice.
 * Cost: s + p - 2 rounds of n / s bytes.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/elements.h"
#include "core/patterns/ring.h"

enum { SLOTS = 8, NOBODY = -1 };

typedef struct {
    int previous, next;
} line_t;

static line_t line_of(const call_t *call)
{
    int previous = ring_ahead(call->rank, 1, call->size);

    return (line_t){previous == call->root ? NOBODY : previous,
                    call_is_root(call) ? NOBODY : ring_behind(call->rank, 1, call->size)};
}

/* Returns where the partial result is. */
static range_t take_up(plan_t *plan, line_t line, range_t own, range_t target)
{
    if (line.previous == NOBODY)
        return own;
    plan_receive_reduce(plan, line.previous, OPERAND_RIGHT, own, target);
    return target;
}

static void build(plan_t *plan, const call_t *call)
{
    line_t line = line_of(call);
    segments_t segments = vector_segments(call, own_input(call), call->size - 1);
    slots_t slots =
        plan_slots(plan, line.next == NOBODY ? 0 : min_size(segments.count, SLOTS), segments.bytes);
    range_t ready = {0};

    /* Receives run one segment ahead, since a send holds up the list until its data is here. */
    for (size_t i = 0; i <= segments.count; i++) {
        range_t own = segment_at(segments, i), output = segment_in(own_output(call), segments, i);

        if (line.next == NOBODY) {
            plan_copy(plan, take_up(plan, line, own, output), output);
        } else {
            range_t partial = take_up(plan, line, own, slot_at(slots, i, own.bytes));

            plan_send(plan, line.next, ready);
            ready = partial;
        }
        plan_gap(plan);
    }
}

const algorithm_t reduce_chain = {
    .name = "chain",
    .family = OP_REDUCE,
    .summary = "s segments flow down a line of all the ranks, each adding its own.",
    .cost = "(s + p - 2)(a + n b / s)",
    .parameters = USES_SEGMENT,
    .refuses = needs_to_commute,
    .build = build,
};
