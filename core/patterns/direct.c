#include "core/patterns/direct.h"

#include "core/patterns/ring.h"
#include "core/patterns/segments.h"

/* In place, this many outgoing segments can wait in scratch at once. */
enum { SWAP_DEPTH = 4 };

/* Routed blocks get half of the scratch limit in place, and otherwise this multiple of it. */
enum { ROUTING_ALLOWANCE = 8 };

size_t routing_limit(const call_t *call, size_t blocks)
{
    size_t limit = call->tuning->scratch_limit;
    size_t scratch = call->in_place ? limit / 2 : limit * ROUTING_ALLOWANCE;

    return min_size(call->tuning->bundle_limit, scratch / max_size(blocks, 1));
}

/* Nobody forwards a block, so its segments serve only to spare it a round trip. But what leaves at
 * once goes through a buffer of the PML, which costs the processor, so a long block gets few. */
enum { LONG_BLOCK = 512 << 10, FEW_SEGMENTS = 4 };

bool blocks_go_whole(const call_t *call)
{
    return !call->segment &&
           ((call->layout->nodes == 1 && !call->remote_size) || stream_segment(call) > EAGER_BYTES);
}

/* In place, each of a pair's blocks is the room for the other. */
static bool sizes_must_agree(const call_t *call)
{
    return call_is_sized(call) || call->in_place;
}

stream_t block_stream(const call_t *call, int peer, range_t block)
{
    stream_t stream = stream_with(call, peer, block);

    if (block.bytes == 0 || blocks_go_whole(call) || (!call->segment && !sizes_must_agree(call)))
        stream.segments = block_segments(call, block, SIZE_MAX);
    else if (!call->segment && block.bytes >= LONG_BLOCK && stream.segments.count > FEW_SEGMENTS)
        stream.segments = segments_of(block, divide_up(block.bytes, FEW_SEGMENTS));
    return stream;
}

size_t block_fragment(const call_t *call)
{
    return call->segment || blocks_go_whole(call) || sizes_must_agree(call) ? 0
                                                                            : stream_segment(call);
}

/* These two have no segment if the block is routed. */
static stream_t outgoing(const call_t *call, const routing_t *routing, int peer)
{
    range_t block = input_block(call, peer);
    bool routed = routing && routing->sends(call, peer, block.bytes);

    return routed ? (stream_t){0} : block_stream(call, peer, block);
}

static stream_t incoming(const call_t *call, const routing_t *routing, int peer)
{
    range_t block = output_block(call, peer);
    bool routed = routing && routing->receives(routing->context, peer);

    return routed ? (stream_t){0} : block_stream(call, peer, block);
}

/* In round k, ranks whose sum is k trade their blocks, each saving a segment before the peer's
 * overwrites it. */
static void swap_blocks(plan_t *plan, const call_t *call, const routing_t *routing)
{
    size_t limit = max_size(call->tuning->scratch_limit / (routing ? 2 : 1), SWAP_DEPTH), used = 0;
    range_t scratch = plan_scratch(plan, min_size(limit, blocks_start(call->output, call->size)));

    for (int round = 0; round < call->size; round++) {
        int peer = ring_behind(round, call->rank, call->size);
        segments_t block = outgoing(call, routing, peer).segments;
        size_t segment = min_size(block.bytes, limit / SWAP_DEPTH);
        range_t rest = block.whole;

        while (peer != call->rank && rest.bytes > 0) {
            range_t part = range_take(&rest, segment);

            used = used + part.bytes <= scratch.bytes ? used : 0;
            range_t saved = range_part(scratch, used, part.bytes);
            used += part.bytes;
            plan_copy(plan, part, saved);
            plan_send(plan, peer, saved);
            plan_receive(plan, peer, part);
        }
    }
}

/* In round k every rank sends k ahead, so no rank is everyone's first target. */
static void shift_blocks(plan_t *plan, const call_t *call, const routing_t *routing)
{
    for (int round = 1; round < call->size; round++) {
        int to = ring_ahead(call->rank, round, call->size);
        int from = ring_behind(call->rank, round, call->size);

        plan_exchange(plan, outgoing(call, routing, to), incoming(call, routing, from));
    }
    plan_copy(plan, input_block(call, call->rank), output_block(call, call->rank));
}

void plan_direct_blocks(plan_t *plan, const call_t *call, const routing_t *routing)
{
    plan->fragment = block_fragment(call);
    plan->whole_blocks = !call->in_place && blocks_go_whole(call);
    (call->in_place ? swap_blocks : shift_blocks)(plan, call, routing);
}
