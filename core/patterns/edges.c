#include "core/patterns/edges.h"

#include <limits.h>
#include <stdlib.h>

#include "core/patterns/ring.h"

enum { NO_MORE = INT_MAX, NO_EDGE = -1 };

typedef struct {
    int distance; /* the call's size, from a rank to itself: copies come last */
    int turn, peer;
    range_t block;
    bool is_routed; /* it travels some other way */
} edge_end_t;

static int edge_count(const call_t *call, space_t space)
{
    return space == SPACE_INPUT ? call->neighbours->out_count : call->neighbours->in_count;
}

static int edge_peer(const call_t *call, space_t space, int edge)
{
    return (space == SPACE_INPUT ? call->neighbours->destinations
                                 : call->neighbours->sources)[edge];
}

/* On a grid, what a rank sends one way arrives from the opposite way. This is its own inverse. */
static int edge_turn(const call_t *call, space_t space, int edge)
{
    return call->neighbours->grid && space == SPACE_OUTPUT ? edge ^ 1 : edge;
}

static range_t edge_block(const call_t *call, space_t space, int edge)
{
    if (space == SPACE_OUTPUT)
        return output_block(call, edge);
    return input_block(call, side_is_each(call_row(call)->gives) ? edge : 0);
}

static int first_edge(const call_t *call, int peer, space_t space)
{
    for (int turn = 0; turn < edge_count(call, space); turn++)
        if (edge_peer(call, space, edge_turn(call, space, turn)) == peer)
            return edge_turn(call, space, turn);
    return NO_EDGE;
}

bool has_edge_with(const call_t *call, int peer)
{
    return first_edge(call, peer, SPACE_INPUT) != NO_EDGE ||
           first_edge(call, peer, SPACE_OUTPUT) != NO_EDGE;
}

range_t first_edge_block(const call_t *call, int peer, space_t space)
{
    int edge = first_edge(call, peer, space);

    return edge == NO_EDGE ? (range_t){0} : edge_block(call, space, edge);
}

static int by_order(const void *left, const void *right)
{
    const edge_end_t *a = left, *b = right;

    return a->distance != b->distance ? a->distance - b->distance : a->turn - b->turn;
}

/* Lists the edges of one direction in order, then an end mark, and returns what follows that. */
static edge_end_t *list_edges(edge_end_t *ends, const call_t *call, space_t space)
{
    size_t count = 0;

    for (int edge = 0; edge < edge_count(call, space); edge++) {
        int peer = edge_peer(call, space, edge);

        if (peer == NO_NEIGHBOUR)
            continue;

        int distance = space == SPACE_INPUT ? ring_behind(peer, call->rank, call->size)
                                            : ring_behind(call->rank, peer, call->size);
        ends[count++] = (edge_end_t){.distance = distance ? distance : call->size,
                                     .turn = edge_turn(call, space, edge),
                                     .peer = peer,
                                     .block = edge_block(call, space, edge)};
    }
    qsort(ends, count, sizeof *ends, by_order);
    ends[count].distance = NO_MORE;
    return ends + count + 1;
}

/* Edges with one peer have the same distance. */
static void mark_routed(edge_end_t *ends, const call_t *call, space_t space,
                        const routing_t *routing)
{
    for (edge_end_t *end = ends; end->distance != NO_MORE; end++) {
        bool is_first = end == ends || end[-1].distance != end->distance;

        end->is_routed =
            is_first && (space == SPACE_INPUT ? routing->sends(call, end->peer, end->block.bytes)
                                              : routing->receives(routing->context, end->peer));
    }
}

static stream_t straight_stream(const call_t *call, const edge_end_t *end)
{
    return end->is_routed ? (stream_t){0} : block_stream(call, end->peer, end->block);
}

size_t edges_workspace(const call_t *call)
{
    size_t edges = (size_t)edge_count(call, SPACE_INPUT) + (size_t)edge_count(call, SPACE_OUTPUT);

    return (edges + 2) * sizeof(edge_end_t);
}

void plan_edges(plan_t *plan, const call_t *call, const routing_t *routing, void *workspace)
{
    edge_end_t *out = workspace, *in = list_edges(out, call, SPACE_INPUT);

    list_edges(in, call, SPACE_OUTPUT);
    if (routing) {
        mark_routed(out, call, SPACE_INPUT, routing);
        mark_routed(in, call, SPACE_OUTPUT, routing);
    }
    plan->fragment = block_fragment(call);
    plan->whole_blocks = blocks_go_whole(call);
    for (int distance; (distance = min_int(out->distance, in->distance)) != NO_MORE;) {
        stream_t sent = {0}, received = {0};

        if (out->distance == distance)
            sent = straight_stream(call, out++);
        if (in->distance == distance)
            received = straight_stream(call, in++);
        if (distance == call->size)
            plan_copy(plan, sent.segments.whole, received.segments.whole);
        else
            plan_exchange(plan, sent, received);
    }
}
