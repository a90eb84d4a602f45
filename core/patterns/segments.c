#include "core/patterns/segments.h"

#include <math.h>

enum { MOST_SEGMENTS = 1024 };

/* A streamed segment spends this many latencies on the wire, so two in flight keep it busy. */
enum { STREAM_LATENCIES = 2 };

/* Below this, a message costs a processor more than the model knows. */
static const size_t smallest_segment = 8 * KIB;

/* Past the eager limit, each segment costs two more messages and a round trip. */
static const size_t smallest_waiting_segment = 512 * KIB;

segments_t segments_of(range_t whole, size_t bytes)
{
    if (whole.bytes <= bytes)
        return (segments_t){whole, whole.bytes, whole.bytes > 0};

    size_t count = min_size(divide_up(whole.bytes, bytes), MOST_SEGMENTS);
    bytes = divide_up(whole.bytes, count);
    return (segments_t){whole, bytes, divide_up(whole.bytes, bytes)};
}

/* The bytes that the link carries in one latency. */
static double latency_bytes(const tuning_t *tuning)
{
    return (double)tuning->latency_ns * (double)tuning->bandwidth_mbit / 8000;
}

/* n segments take (n + depth - 1)(latency + bytes / n / bandwidth); `best` is the minimum. Past the
 * size of a streamed segment, latencies are hidden and a larger one gains nothing. */
size_t pipeline_segment(const call_t *call, size_t bytes, int depth)
{
    if (call->segment)
        return call->segment;
    if (depth < 2)
        return SIZE_MAX;

    double best = sqrt((double)bytes * latency_bytes(call->tuning) / (depth - 1));
    size_t segment = min_size(max_size((size_t)best, smallest_segment), stream_segment(call));
    return segment < 2 * (size_t)EAGER_BYTES ? min_size(segment, EAGER_BYTES) : segment;
}

size_t stream_segment(const call_t *call)
{
    if (call->segment)
        return call->segment;

    size_t modelled = (size_t)(STREAM_LATENCIES * latency_bytes(call->tuning));
    return max_size(modelled, modelled > EAGER_BYTES ? smallest_waiting_segment : smallest_segment);
}

stream_t stream_with(const call_t *call, int peer, range_t range)
{
    bool whole = !call->segment && peer < call->size && is_on_own_node(call, peer);

    return (stream_t){peer, segments_of(range, whole ? SIZE_MAX : stream_segment(call))};
}

static void add_segment(plan_t *plan, step_kind_t kind, stream_t stream, size_t index)
{
    if (index < stream.segments.count)
        plan_append(plan, (step_t){.kind = kind,
                                   .peer = stream.peer,
                                   .range = segment_at(stream.segments, index)});
}

void plan_exchange(plan_t *plan, stream_t out, stream_t in)
{
    for (size_t i = 0; i < max_size(out.segments.count, in.segments.count); i++) {
        add_segment(plan, STEP_SEND, out, i);
        add_segment(plan, STEP_RECEIVE, in, i);
    }
}
