#include "core/patterns/ring_reduce.h"

#include "core/patterns/ring.h"

/* This many segments of a block go round together, so that a link has work while one is combined.
 */
enum { BATCH = 4, BATCHES_IN_SCRATCH = 3 };

typedef struct {
    plan_t *plan;
    const call_t *call;
    int previous, next;
    segments_t segments;
    slots_t slots;
    range_t result;
    size_t first, end; /* the segments of the batch */
} circuit_t;

/* This rank's operand for the block of the rank `behind` places behind it. */
static range_t operand(const circuit_t *circuit, int behind, size_t index)
{
    const call_t *call = circuit->call;

    return segment_in(owned_block(call, ring_behind(call->rank, behind, call->size)),
                      circuit->segments, index);
}

/* Where this rank has the partial result of so many `operands`, its own the last. The block has
 * come from the rank after its owner, so that owner is as many places behind. */
static range_t partial(const circuit_t *circuit, int operands, size_t index)
{
    range_t own = operand(circuit, operands, index);

    if (operands == circuit->call->size)
        return segment_in(circuit->result, circuit->segments, index);
    if (operands == 1)
        return own;
    return slot_at(circuit->slots, (size_t)(operands - 1) * BATCH + index % BATCH, own.bytes);
}

/* The finished block of the rank `behind` places behind this one. */
static range_t finished(const circuit_t *circuit, int behind, size_t index)
{
    range_t place = operand(circuit, behind, index);

    return (range_t){SPACE_OUTPUT, place.offset, place.bytes};
}

static void combine_batch(const circuit_t *circuit)
{
    for (int operands = 1; operands < circuit->call->size; operands++) {
        for (size_t i = circuit->first; i < circuit->end; i++) {
            plan_send(circuit->plan, circuit->next, partial(circuit, operands, i));
            plan_receive_reduce(circuit->plan, circuit->previous, OPERAND_LEFT,
                                operand(circuit, operands + 1, i),
                                partial(circuit, operands + 1, i));
        }
        plan_gap(circuit->plan);
    }
}

static void spread_batch(const circuit_t *circuit)
{
    for (int behind = 0; behind < circuit->call->size - 1; behind++) {
        for (size_t i = circuit->first; i < circuit->end; i++) {
            plan_send(circuit->plan, circuit->next, finished(circuit, behind, i));
            plan_receive(circuit->plan, circuit->previous, finished(circuit, behind + 1, i));
        }
        plan_gap(circuit->plan);
    }
}

static circuit_t start_circuit(plan_t *plan, const call_t *call, range_t result)
{
    segments_t segments = owned_segments(call);
    size_t slots = call->size > 2 ? BATCH * BATCHES_IN_SCRATCH : 0;

    if (call->size == 1)
        plan_copy(plan, owned_block(call, 0), result);
    return (circuit_t){.plan = plan,
                       .call = call,
                       .previous = ring_behind(call->rank, 1, call->size),
                       .next = ring_ahead(call->rank, 1, call->size),
                       .segments = segments,
                       .slots = plan_slots(plan, slots, segments.bytes),
                       .result = result};
}

static bool next_batch(circuit_t *circuit)
{
    circuit->first = circuit->end;
    circuit->end = min_size(circuit->first + BATCH, circuit->segments.count);
    return circuit->first < circuit->end;
}

void plan_ring_reduce_scatter(plan_t *plan, const call_t *call, range_t result)
{
    circuit_t circuit = start_circuit(plan, call, result);

    while (next_batch(&circuit))
        combine_batch(&circuit);
}

void plan_ring_allreduce(plan_t *plan, const call_t *call)
{
    range_t result = even_part(call, own_output(call), (size_t)call->rank, (size_t)call->size);
    circuit_t circuit = start_circuit(plan, call, result);

    while (next_batch(&circuit)) {
        combine_batch(&circuit);
        spread_batch(&circuit);
    }
}
