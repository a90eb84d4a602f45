/* Cutting a range into segments, at sizes that the cost model gives.
 *
 * The model: a message of m bytes between nodes takes latency + m / bandwidth.
 */
#ifndef NEWCOLL_PATTERNS_SEGMENTS_H
#define NEWCOLL_PATTERNS_SEGMENTS_H

#include "core/plan/plan.h"

/* Over TCP, a longer message waits a round trip for its receiver. */
enum { EAGER_BYTES = 60 << 10 };

typedef struct {
    range_t whole;
    size_t bytes; /* of every segment but the last */
    size_t count;
} segments_t;

/* Segments of at most `bytes`, or larger ones if that would make a huge plan. */
segments_t segments_of(range_t whole, size_t bytes);

/* The same for one of the call's blocks, which may have one segment though it is empty. */
static inline segments_t block_segments(const call_t *call, range_t block, size_t bytes)
{
    if (block.bytes == 0 && call->sends_empty_blocks)
        return (segments_t){.whole = block, .count = 1};
    return segments_of(block, bytes);
}

/* Empty past the last segment. */
static inline range_t segment_at(segments_t segments, size_t index)
{
    return range_part(segments.whole, min_size(index, segments.count) * segments.bytes,
                      segments.bytes);
}

/* The segment size that brings `bytes` soonest through a pipeline `depth` messages deep. */
size_t pipeline_segment(const call_t *call, size_t bytes, int depth);

/* The segment size for data that only goes from one rank to another. */
size_t stream_segment(const call_t *call);

/* One direction of an exchange. */
typedef struct {
    int peer;
    segments_t segments;
} stream_t;

/* `range`, to or from `peer`: in segments between nodes, and whole inside one. */
stream_t stream_with(const call_t *call, int peer, range_t range);

/* Sends and receives segment by segment, so that neither direction waits for the other. */
void plan_exchange(plan_t *plan, stream_t out, stream_t in);

#endif
