/* Small blocks between two nodes travel as one message, between a *gateway* on each
 * (core/patterns/gateways.h). Large blocks, and those inside a node, go straight. With ranks 0 and
 * 1 on one node, ranks 2 and 3 on another, and gateways 0 and 2:
 *
 *     collect    1 gives 0 its blocks for 2 and 3, in one bundle
 *     exchange   0 sends 2 the four blocks from 0 and 1 to 2 and 3, and receives four
 *     hand out   0 gives 1 the blocks from 2 and 3, in one bundle
 *
 * The ranks of the nodes that a gateway serves are its *clients*, in order of position. Both ends
 * of a block know its size, so a gateway learns all it needs from its own node, and nodes with
 * nothing for each other exchange nothing.
 *
 * Source: the three steps are those of node-aware communication (Bienz, Gropp and Olson, JPDC 130,
 * 2019).
 * Cost: on N nodes of w ranks, a node sends N - 1 messages of w^2 n bytes, not w^2 (N - 1) of n.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/direct.h"
#include "core/patterns/gateways.h"
#include "core/patterns/ring.h"
#include "core/patterns/segments.h"

typedef enum { OUT, IN } way_t;

/* The bundled bytes between a rank of this node and a client, each way. */
typedef struct {
    uint32_t bytes[2];
} note_t;

typedef struct {
    plan_t *plan;
    const call_t *call;
    const layout_t *layout;
    int node, index, width;
    int clients;          /* of this rank; none unless it is a gateway */
    gateways_t *gateways; /* with each node */
    range_t *mine[2];     /* this rank's bundle for each gateway, each way */
    range_t *ours[2];     /* at a gateway, the bundle of each rank of the node */
} node_t;

/* A gateway holds its own blocks once each way, and its node's blocks with its clients twice. */
static size_t largest_bundled(const call_t *call)
{
    size_t width = (size_t)call->layout->widest, nodes = (size_t)call->layout->nodes;

    return routing_limit(call,
                         2 * (size_t)call->size + 4 * width * (nodes + NODES_PER_GATEWAY * width));
}

static bool routed(const call_t *call, int peer, size_t bytes)
{
    return bytes <= largest_bundled(call) &&
           layout_node(call->layout, peer) != layout_node(call->layout, call->rank);
}

static range_t small_block(const call_t *call, int peer, way_t way)
{
    range_t block = way == OUT ? input_block(call, peer) : output_block(call, peer);

    return range_part(block, 0, routed(call, peer, block.bytes) ? block.bytes : 0);
}

static bool in_contact(const call_t *call, int peer)
{
    return small_block(call, peer, OUT).bytes > 0 || small_block(call, peer, IN).bytes > 0;
}

/* The first node from `node` on that the gateway serves; their number if there is none. */
static int served_from(const node_t *here, int gateway, int node)
{
    while (node < here->layout->nodes && here->gateways[node].here != gateway)
        node++;
    return node;
}

/* The client after `position` (-1 at first), as a position; the group's size after the last. */
static int next_client(const node_t *here, int gateway, int position)
{
    const layout_t *layout = here->layout;
    int node = position < 0 ? -1 : layout_node(layout, layout_rank_at(layout, position));

    if (position + 1 < layout_first(layout, node + 1))
        return position + 1;
    return layout_first(layout, served_from(here, gateway, node + 1));
}

/* How many of the gateway's clients come before the ranks of `end`, a node. */
static int clients_before(const node_t *here, int gateway, int end)
{
    int count = 0;

    for (int node = -1; (node = served_from(here, gateway, node + 1)) < end;)
        count += layout_width(here->layout, node);
    return count;
}

static bool describe(node_t *here, plan_t *plan, const call_t *call)
{
    const layout_t *layout = call->layout;
    int node = layout_node(layout, call->rank), width = layout_width(layout, node);
    size_t count = (size_t)width;
    range_t *tables = plan_workspace(plan, 4 * count * sizeof *tables +
                                               (size_t)layout->nodes * sizeof(gateways_t));

    if (!tables)
        return false;
    for (size_t i = 0; i < 4 * count; i++)
        tables[i] = (range_t){0};
    *here = (node_t){.plan = plan,
                     .call = call,
                     .layout = layout,
                     .node = node,
                     .index = layout_index(layout, call->rank),
                     .width = width,
                     .gateways = (void *)(tables + 4 * count),
                     .mine = {tables, tables + count},
                     .ours = {tables + 2 * count, tables + 3 * count}};
    for (int other = 0; other < layout->nodes; other++)
        here->gateways[other] = gateways_with(call, other);
    here->clients = clients_before(here, here->index, layout->nodes);
    return true;
}

/* Sends out[i] to the node's i-th rank, and receives in[i] from it. */
static void exchange_on_node(const node_t *here, const range_t *out, const range_t *in)
{
    for (int round = 1; round < here->width; round++) {
        int to = ring_ahead(here->index, round, here->width);
        int from = ring_behind(here->index, round, here->width);

        plan_send(here->plan, layout_member(here->layout, here->node, to), out[to]);
        plan_receive(here->plan, layout_member(here->layout, here->node, from), in[from]);
    }
    plan_copy(here->plan, out[here->index], in[here->index]);
}

static void survey(plan_t *plan, const call_t *call)
{
    survey_contacts(plan, call, in_contact);
}

/* The notes on the node's `index`-th rank and a gateway's clients, at `offset`; empty if it has no
 * contact with any of them. */
static range_t row_at(const node_t *here, size_t offset, int index, int gateway)
{
    int nodes = here->layout->nodes, node = served_from(here, gateway, 0);

    while (node < nodes && !has_contact_on(here->call, index, node))
        node = served_from(here, gateway, node + 1);

    int count = node < nodes ? clients_before(here, gateway, nodes) : 0;
    return (range_t){SPACE_OUTPUT, offset, (size_t)count * sizeof(note_t)};
}

/* After the contacts: a row of clients for each rank of the node, then this rank's rows for the
 * gateways. */
static void second_survey(plan_t *plan, const call_t *call)
{
    node_t here;
    if (!describe(&here, plan, call))
        return;

    size_t used = contacts_bytes(call);
    for (int i = 0; i < here.width; i++, used += (size_t)here.clients * sizeof(note_t))
        here.ours[OUT][i] = row_at(&here, used, i, here.index);
    for (int gateway = 0; gateway < here.width; used += here.mine[OUT][gateway++].bytes)
        here.mine[OUT][gateway] = row_at(&here, used, here.index, gateway);

    char *notes = plan_more_notes(plan, contacts_bytes(call), used);
    for (int gateway = 0; notes && gateway < here.width; gateway++) {
        range_t row = here.mine[OUT][gateway];
        note_t *note = (void *)(notes + row.offset);

        for (int at = -1; row.bytes && (at = next_client(&here, gateway, at)) < call->size; note++)
            for (way_t way = OUT; way <= IN; way++)
                note->bytes[way] =
                    (uint32_t)small_block(call, layout_rank_at(call->layout, at), way).bytes;
    }
    exchange_on_node(&here, here.mine[OUT], here.ours[OUT]);
}

/* At a gateway: the bytes between the node's `index`-th rank and `count` clients from `first`. */
static size_t noted_bytes(const node_t *here, int index, int first, int count, way_t way)
{
    const call_t *call = here->call;
    size_t each = call->output.each, bytes = 0;

    if (!call->survey)
        return each <= largest_bundled(call) ? each * (size_t)count : 0;

    const note_t *notes = (const void *)((const char *)call->survey + contacts_bytes(call));
    for (int client = first; client < first + count; client++)
        bytes += notes[(size_t)index * (size_t)here->clients + (size_t)client].bytes[way];
    return bytes;
}

static void reserve_bundles(node_t *here, way_t way)
{
    for (int gateway = 0; gateway < here->width; gateway++) {
        size_t bytes = 0;

        for (int at = -1; (at = next_client(here, gateway, at)) < here->call->size;)
            bytes += small_block(here->call, layout_rank_at(here->layout, at), way).bytes;
        here->mine[way][gateway] = plan_scratch(here->plan, bytes);
    }
    for (int i = 0; i < here->width; i++)
        here->ours[way][i] = plan_scratch(here->plan, noted_bytes(here, i, 0, here->clients, way));
}

/* Copies this rank's small blocks into its bundles, or out of them. */
static void copy_bundles(const node_t *here, way_t way)
{
    for (int gateway = 0; gateway < here->width; gateway++) {
        range_t bundle = here->mine[way][gateway];

        for (int at = -1; (at = next_client(here, gateway, at)) < here->call->size;) {
            range_t block = small_block(here->call, layout_rank_at(here->layout, at), way);
            range_t part = range_take(&bundle, block.bytes);

            plan_copy(here->plan, way == OUT ? block : part, way == OUT ? part : block);
        }
    }
}

/* The stream to or from `node`, ordered by source rank and then by destination. */
static stream_t node_stream(const node_t *here, int node, way_t way, range_t all)
{
    if (here->gateways[node].here != here->index)
        return (stream_t){0};

    int first = clients_before(here, here->index, node), count = layout_width(here->layout, node);
    size_t before = 0, bytes = 0;
    for (int i = 0; i < here->width; i++) {
        before += noted_bytes(here, i, 0, first, way);
        bytes += noted_bytes(here, i, first, count, way);
    }
    int gateway = layout_member(here->layout, node, here->gateways[node].there);
    return stream_with(here->call, gateway, range_part(all, before, bytes));
}

/* Turns the ranks' bundles into the nodes' messages, and returns them all. */
static range_t sort_by_node(const node_t *here)
{
    range_t all = plan_scratch(here->plan, 0);

    for (int node = -1, first = 0; first < here->clients;) {
        node = served_from(here, here->index, node + 1);

        int count = layout_width(here->layout, node);
        for (int i = 0; i < here->width; i++) {
            range_t part = range_take(&here->ours[OUT][i], noted_bytes(here, i, first, count, OUT));

            plan_copy(here->plan, part, plan_scratch(here->plan, part.bytes));
            all.bytes += part.bytes;
        }
        first += count;
    }
    return all;
}

/* Turns the nodes' messages into the ranks' bundles. */
static void sort_by_rank(const node_t *here, range_t all)
{
    range_t *rest = here->ours[OUT]; /* used up by now */

    for (int i = 0; i < here->width; i++)
        rest[i] = here->ours[IN][i];
    for (int client = 0; client < here->clients; client++) {
        for (int i = 0; i < here->width; i++) {
            size_t bytes = noted_bytes(here, i, client, 1, IN);

            plan_copy(here->plan, range_take(&all, bytes), range_take(&rest[i], bytes));
        }
    }
}

static void build(plan_t *plan, const call_t *call)
{
    node_t here;
    if (!describe(&here, plan, call))
        return;

    reserve_bundles(&here, OUT);
    reserve_bundles(&here, IN);
    copy_bundles(&here, OUT);
    exchange_on_node(&here, here.mine[OUT], here.ours[OUT]);

    range_t out = sort_by_node(&here), in = plan_scratch(plan, 0);
    for (int i = 0; i < here.width; i++)
        in.bytes += plan_scratch(plan, here.ours[IN][i].bytes).bytes;
    for (int round = 1, nodes = call->layout->nodes; round < nodes; round++)
        plan_exchange(plan, node_stream(&here, ring_ahead(here.node, round, nodes), OUT, out),
                      node_stream(&here, ring_behind(here.node, round, nodes), IN, in));
    plan_direct_blocks(plan, call, routed);

    sort_by_rank(&here, in);
    exchange_on_node(&here, here.ours[IN], here.mine[IN]);
    copy_bundles(&here, IN);
}

const algorithm_t alltoall_hierarchical = {
    .name = "hierarchical",
    .family = OP_ALLTOALL,
    .summary = "Small blocks between two nodes travel as one message; the others go straight.",
    .cost = "(N - 1)(a + (p / N)^2 n b) on N nodes",
    .parameters = USES_SEGMENT,
    .refuses = needs_a_shared_node,
    .survey = survey,
    .second_survey = second_survey,
    .build = build,
};
