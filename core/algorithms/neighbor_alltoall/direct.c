/* Every block goes straight along its edge.
 *
 * A rank knows only its own edges, yet all must take them in one order, or a window could fill with
 * sends that nobody receives. Both ends of an edge know how far ahead it leads, and its *turn*
 * among the edges between the two, so edges are sorted by that pair. On a ring of four, every rank
 * sends 1 ahead and receives from 1 behind, and then sends 3 ahead and receives from 3 behind.
 *
 * Source: common practice.
 * Cost: one message of n bytes for each edge.
 */
#include <limits.h>
#include <stdlib.h>

#include "core/algorithms/algorithm.h"
#include "core/patterns/direct.h"
#include "core/patterns/ring.h"

enum { NO_MORE = INT_MAX };

typedef struct {
    int distance; /* the call's size, from a rank to itself: copies come last */
    int turn, peer, block;
} link_t;

static int by_order(const void *left, const void *right)
{
    const link_t *a = left, *b = right;

    return a->distance != b->distance ? a->distance - b->distance : a->turn - b->turn;
}

/* Lists the edges of one direction in order, then an end mark, and returns what follows that. */
static link_t *list_links(link_t *links, const call_t *call, bool outgoing)
{
    const neighbours_t *neighbours = call->neighbours;
    size_t count = 0;

    for (int edge = 0; edge < (outgoing ? neighbours->out_count : neighbours->in_count); edge++) {
        int peer = (outgoing ? neighbours->destinations : neighbours->sources)[edge];

        if (peer == NO_NEIGHBOUR)
            continue;

        int distance = outgoing ? ring_behind(peer, call->rank, call->size)
                                : ring_behind(call->rank, peer, call->size);
        /* On a grid, what a rank sends one way arrives from the opposite way. */
        int turn = neighbours->grid && !outgoing ? edge ^ 1 : edge;
        links[count++] =
            (link_t){.distance = distance ? distance : call->size,
                     .turn = turn,
                     .peer = peer,
                     .block = outgoing && !side_is_each(call_row(call)->gives) ? 0 : edge};
    }
    qsort(links, count, sizeof *links, by_order);
    links[count].distance = NO_MORE;
    return links + count + 1;
}

static void build(plan_t *plan, const call_t *call)
{
    size_t edges = (size_t)call->neighbours->out_count + (size_t)call->neighbours->in_count;
    link_t *out = plan_workspace(plan, (edges + 2) * sizeof *out);

    if (!out)
        return;

    plan->whole_blocks = blocks_go_whole(call);

    link_t *in = list_links(out, call, true);
    list_links(in, call, false);
    for (int distance; (distance = min_int(out->distance, in->distance)) != NO_MORE;) {
        stream_t sent = {0}, received = {0};

        if (out->distance == distance) {
            sent = block_stream(call, out->peer, input_block(call, out->block));
            out++;
        }
        if (in->distance == distance) {
            received = block_stream(call, in->peer, output_block(call, in->block));
            in++;
        }
        if (distance == call->size)
            plan_copy(plan, sent.segments.whole, received.segments.whole);
        else
            plan_exchange(plan, sent, received);
    }
}

const algorithm_t neighbor_alltoall_direct = {
    .name = "direct",
    .family = OP_NEIGHBOR_ALLTOALL,
    .summary = "Every block goes straight along its edge.",
    .cost = "a + n b for each edge",
    .parameters = USES_SEGMENT,
    .build = build,
};
