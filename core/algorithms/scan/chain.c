/* Segments flow from the first rank to the last. Each rank adds its own operand to what arrives,
 * and passes the sum on. That sum is its result in a scan; in an exscan, what arrived is.
 *
 * Source: common practice.
 * Cost: s + p - 2 rounds of n / s bytes. No rank sends more than n bytes.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/elements.h"

enum { SLOTS = 8 };

typedef struct {
    range_t own, output;
    range_t arrived, onward; /* in an exscan */
} places_t;

static void receive(plan_t *plan, const call_t *call, places_t places)
{
    if (call->rank > 0 && call_is_inclusive(call))
        plan_receive_reduce(plan, call->rank - 1, OPERAND_LEFT, places.own, places.output);
    else if (call->rank > 0)
        plan_receive(plan, call->rank - 1, places.arrived);
}

static void pass_on(plan_t *plan, const call_t *call, places_t places)
{
    bool inclusive = call_is_inclusive(call), last = call->rank + 1 == call->size;

    if (last && call->rank > 0)
        return;
    if (call->rank == 0) {
        if (!last)
            plan_send(plan, 1, places.own);
        if (inclusive)
            plan_copy(plan, places.own, places.output);
    } else if (inclusive) {
        plan_send(plan, call->rank + 1, places.output);
    } else {
        plan_reduce(plan, places.arrived, places.own, places.onward);
        plan_send(plan, call->rank + 1, places.onward);
        plan_copy(plan, places.arrived, places.output);
    }
}

static void build(plan_t *plan, const call_t *call)
{
    bool relays = !call_is_inclusive(call) && call->rank > 0 && call->rank + 1 < call->size;
    segments_t segments = vector_segments(call, own_input(call), call->size - 1);
    slots_t onward = plan_slots(plan, relays ? min_size(segments.count, SLOTS) : 0, segments.bytes);
    slots_t arrived = plan_slots(plan, relays && call->in_place ? min_size(segments.count, 2) : 0,
                                 segments.bytes);
    places_t previous = {0};

    /* Receives run one segment ahead, since a send holds up the list until its data is here. */
    for (size_t i = 0; i <= segments.count; i++) {
        places_t places = {.own = segment_at(segments, i),
                           .output = segment_in(own_output(call), segments, i)};

        places.arrived = arrived.count ? slot_at(arrived, i, places.own.bytes) : places.output;
        places.onward = slot_at(onward, i, places.own.bytes);
        receive(plan, call, places);
        pass_on(plan, call, previous);
        previous = places;
    }
}

const algorithm_t scan_chain = {
    .name = "chain",
    .family = OP_SCAN,
    .summary = "s segments flow from the first rank to the last, each adding its own.",
    .cost = "(s + p - 2)(a + n b / s)",
    .parameters = USES_SEGMENT,
    .canonical = always_canonical,
    .build = build,
};
