#include "core/patterns/elements.h"

/* A vector is cut in no more segments than this, until they reach the largest size. */
enum { MOST_SEGMENTS = 1024 };

/* Inside a node: an operand, the message and the result fit the cache together. */
static const size_t node_segment = 32 * KIB;

/* The link may be slower than the model says, so filling a pipeline should take no more than this
 * part of the time, as long as the segments stay worth a message. */
enum { FILL_SHARE = 16 };
static const size_t filling_segment = 16 * KIB;

/* Segments of about `wanted` bytes, or the call's own size, and larger in a very long vector. */
static segments_t element_segments(const call_t *call, range_t whole, size_t wanted)
{
    size_t element = max_size(call->element, 1);
    size_t bytes = max_size(call->segment ? call->segment : wanted, whole.bytes / MOST_SEGMENTS);

    bytes = max_size(min_size(bytes, LARGEST_SEGMENT) / element, 1) * element;
    return (segments_t){whole, min_size(bytes, whole.bytes), divide_up(whole.bytes, bytes)};
}

segments_t node_segments(const call_t *call, range_t whole)
{
    return element_segments(call, whole, node_segment);
}

segments_t vector_segments(const call_t *call, range_t whole, int depth)
{
    if (!call->commutes)
        return segments_of(whole, SIZE_MAX);
    if (call->layout->nodes == 1 && !call->remote_size)
        return node_segments(call, whole);

    size_t modelled = min_size(pipeline_segment(call, whole.bytes, depth), stream_segment(call));
    size_t filling = depth > 1 ? whole.bytes / FILL_SHARE / (size_t)(depth - 1) : SIZE_MAX;
    return element_segments(call, whole, min_size(modelled, max_size(filling, filling_segment)));
}

range_t even_parts(const call_t *call, range_t whole, size_t first, size_t end, size_t count)
{
    size_t element = max_size(call->element, 1), elements = whole.bytes / element;
    size_t each = elements / count, longer = elements % count;
    size_t start = first * each + min_size(first, longer);

    return range_part(whole, start * element,
                      (end * each + min_size(end, longer) - start) * element);
}

range_t owned_block(const call_t *call, int rank)
{
    if (side_is_each(call_row(call)->gives))
        return input_block(call, rank);
    return even_part(call, own_input(call), (size_t)rank, (size_t)call->size);
}

segments_t owned_segments(const call_t *call)
{
    range_t longest = owned_block(call, 0);

    for (int rank = 1; call->input.start && rank < call->size; rank++)
        if (owned_block(call, rank).bytes > longest.bytes)
            longest = owned_block(call, rank);
    return vector_segments(call, longest, 1);
}

slots_t plan_slots(plan_t *plan, size_t count, size_t bytes)
{
    return (slots_t){plan_scratch(plan, count * bytes), bytes, count};
}

range_t plan_scatter_result(plan_t *plan, const call_t *call)
{
    if (!call->in_place)
        return own_output(call);

    range_t own = input_block(call, call->rank);
    return own.offset > 0 && own.bytes <= call->tuning->scratch_limit
               ? plan_scratch(plan, own.bytes)
               : own;
}

void plan_scatter_end(plan_t *plan, const call_t *call, range_t result)
{
    range_t to = range_part(own_vector(call), 0, result.bytes);

    if (!call->in_place || input_block(call, call->rank).offset == 0)
        return;
    if (!ranges_meet(result, to)) {
        plan_copy(plan, result, to);
        return;
    }

    segments_t segments = node_segments(call, result);
    range_t slot = plan_scratch(plan, segments.bytes);
    for (size_t i = 0; i < segments.count; i++)
        plan_copy(plan, plan_set_aside(plan, call, segment_at(segments, i), slot),
                  segment_in(to, segments, i));
}

range_t plan_set_aside(plan_t *plan, const call_t *call, range_t segment, range_t slot)
{
    if (!call->in_place)
        return segment;
    plan_copy(plan, segment, slot);
    return range_part(slot, 0, segment.bytes);
}

void plan_shift(plan_t *plan, const call_t *call, int to, trade_t trade)
{
    segments_t out = vector_segments(call, trade.out, 1), in = vector_segments(call, trade.in, 1);

    for (size_t i = 0; i < max_size(out.count, in.count); i++) {
        plan_send(plan, to, segment_at(out, i));
        plan_receive_reduce(plan, trade.peer, trade.operand, segment_in(trade.other, in, i),
                            segment_at(in, i));
    }
}
