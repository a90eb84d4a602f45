/* Small blocks travel together, through other ranks. The block for the rank d ahead makes one hop
 * for each non-zero digit of d in radix k, and all blocks that make the same hop share a message.
 * Large blocks go straight. On six ranks in radix 2, every rank sends:
 *
 *     1 ahead   the blocks whose d is 1, 3 or 5
 *     2 ahead   those whose d is 2 or 3
 *     4 ahead   those whose d is 4 or 5
 *
 * Where blocks differ in size, a survey first sends each one's size along the same hops.
 *
 * Source: Bruck, Ho, Kipnis, Upfal and Weathersby (IEEE TPDS 8(11), 1997). The tunable radix on
 * blocks of any size is after Fan, Domke, Ba and Kumar (arXiv 2411.02581).
 * Cost: (k - 1) logk(p) messages of about p n / k bytes, and as many again for a survey.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/direct.h"
#include "core/patterns/ring.h"
#include "core/patterns/segments.h"
#include "core/patterns/size_note.h"

enum { DEFAULT_RADIX = 2 };

typedef struct {
    plan_t *plan;
    const call_t *call;
    range_t *held;      /* where the block that travels each distance is now */
    size_note_t *sizes; /* of those blocks; NULL while surveying */
    size_t arrivals;    /* the next note: own sizes come first, then one for each block received */
} route_t;

static bool routed(const call_t *call, int peer, size_t bytes)
{
    size_t size = (size_t)call->size;

    (void)peer;
    return bytes <= routing_limit(call, 2 * size * (size_t)ceil_log2(size));
}

static range_t if_routed(const call_t *call, range_t block)
{
    return range_part(block, 0, routed(call, 0, block.bytes) ? block.bytes : 0);
}

static size_note_t note_of(const call_t *call, range_t block)
{
    return size_note(block.bytes, routed(call, 0, block.bytes));
}

static int radix_of(const call_t *call)
{
    return call->radix ? call->radix : DEFAULT_RADIX;
}

static range_t note(size_t index)
{
    return (range_t){SPACE_OUTPUT, index * sizeof(size_note_t), sizeof(size_note_t)};
}

static range_t next_arrival(route_t *route, long long distance)
{
    const call_t *call = route->call;
    size_t index = route->arrivals++;

    if (!route->sizes)
        return note(index);
    route->sizes[distance] = call->survey ? ((const size_note_t *)call->survey)[index]
                                          : note_of(call, output_block(call, 0));
    return plan_scratch(route->plan, routed_size(route->sizes[distance]));
}

/* The next distance with the same digit in the place of `unit`. */
static long long next_distance(long long distance, long long unit, int radix)
{
    return (distance + 1) % unit ? distance + 1 : distance + 1 + unit * (radix - 1);
}

static void hop(route_t *route, long long unit, int length)
{
    const call_t *call = route->call;
    range_t out = plan_scratch(route->plan, 0), in = {0};

    for (long long d = length; d < call->size; d = next_distance(d, unit, radix_of(call))) {
        plan_copy(route->plan, route->held[d], plan_scratch(route->plan, route->held[d].bytes));
        out.bytes += route->held[d].bytes;
    }
    for (long long d = length; d < call->size; d = next_distance(d, unit, radix_of(call))) {
        route->held[d] = next_arrival(route, d);
        in = route->held[length];
        in.bytes = range_end(route->held[d]) - in.offset;
    }
    plan_exchange(route->plan, stream_with(call, ring_ahead(call->rank, length, call->size), out),
                  stream_with(call, ring_behind(call->rank, length, call->size), in));
}

static void all_hops(route_t *route)
{
    int size = route->call->size, radix = radix_of(route->call);

    route->arrivals = (size_t)size;
    for (long long unit = 1; unit < size; unit *= radix)
        for (long long length = unit; length < size && length < unit * radix; length += unit)
            hop(route, unit, (int)length);
}

static void survey(plan_t *plan, const call_t *call)
{
    size_t size = (size_t)call->size;
    size_note_t *notes = plan_notes(plan, size * (size_t)(1 + ceil_log2(size)) * sizeof *notes);
    range_t *held = plan_workspace(plan, size * sizeof *held);

    if (!notes || !held)
        return;
    for (int d = 0; d < call->size; d++) {
        range_t block = input_block(call, ring_ahead(call->rank, d, call->size));

        notes[d] = note_of(call, block);
        held[d] = note((size_t)d);
    }
    all_hops(&(route_t){.plan = plan, .call = call, .held = held});
}

static bool has_arrived(const void *context, int peer)
{
    const route_t *route = context;

    return route->sizes[ring_behind(route->call->rank, peer, route->call->size)] != NOTE_STRAIGHT;
}

static void build(plan_t *plan, const call_t *call)
{
    range_t *held = plan_workspace(plan, (size_t)call->size * (sizeof *held + sizeof(size_note_t)));

    if (!held)
        return;
    for (int d = 0; d < call->size; d++)
        held[d] = if_routed(call, input_block(call, ring_ahead(call->rank, d, call->size)));

    route_t route = {
        .plan = plan, .call = call, .held = held, .sizes = (void *)(held + call->size)};
    all_hops(&route);
    plan_direct_blocks(plan, call, &(routing_t){routed, has_arrived, &route});
    for (int d = 1; d < call->size; d++)
        plan_copy(plan, held[d], output_block(call, ring_behind(call->rank, d, call->size)));
}

const algorithm_t alltoall_bruck = {
    .name = "bruck",
    .family = OP_ALLTOALL,
    .summary = "Small blocks travel together, a hop for each digit in radix k (default 2); "
               "large ones go straight.",
    .cost = "logk(p)((k - 1) a + p n b (k - 1) / k)",
    .parameters = USES_SEGMENT | USES_RADIX,
    .survey = survey,
    .build = build,
};
