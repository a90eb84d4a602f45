#include "core/patterns/bundles.h"

#include "core/patterns/direct.h"
#include "core/patterns/edges.h"
#include "core/patterns/gateways.h"
#include "core/patterns/ring.h"
#include "core/patterns/segments.h"
#include "core/patterns/size_note.h"

typedef enum { OUT, IN } way_t;

typedef struct {
    plan_t *plan;
    const call_t *call;
    const layout_t *layout;
    int node, index, width;
    int clients;          /* of this rank; none unless it is a gateway */
    gateways_t *gateways; /* with each node */
    range_t *mine[2];     /* this rank's bundle for each gateway, each way */
    range_t *ours[2];     /* at a gateway, the bundle of each rank of the node */
    size_note_t
        *sizes[2];  /* and for each of those, the bytes with each client; NULL if all are equal */
    void *edges;    /* workspace for plan_edges */
    bool surveying; /* the blocks to bundle are the notes */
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
    return bytes <= largest_bundled(call) && !is_on_own_node(call, peer);
}

static bool follows_edges(const call_t *call)
{
    return call_row(call)->partners == PARTNERS_NEIGHBOURS;
}

/* The block for `peer`, or from it, that is bundled if it is small. */
static range_t block_with(const call_t *call, int peer, way_t way)
{
    if (follows_edges(call))
        return first_edge_block(call, peer, way == OUT ? SPACE_INPUT : SPACE_OUTPUT);
    return way == OUT ? input_block(call, peer) : output_block(call, peer);
}

static bool in_contact(const call_t *call, int peer)
{
    if (is_on_own_node(call, peer))
        return false;
    if (call->sends_empty_blocks)
        return !follows_edges(call) || has_edge_with(call, peer);
    return block_with(call, peer, OUT).bytes > 0 || block_with(call, peer, IN).bytes > 0;
}

/* Where this rank notes its size with `peer`.
 *
 * After the contacts, the notes hold this rank's sizes with every rank, one table each way. On a
 * gateway, the second survey's bundles follow: those that go out and then those that come in. */
static size_t note_offset(const call_t *call, int peer, way_t way)
{
    return contacts_bytes(call) +
           ((size_t)way * (size_t)call->size + (size_t)peer) * sizeof(size_note_t);
}

static const size_note_t *notes_at(const call_t *call, size_t offset)
{
    return (const void *)((const char *)call->survey + offset);
}

/* The bytes that this rank's bundles hold for `peer`, or from it. */
static size_t bundled_bytes(const node_t *here, int peer, way_t way)
{
    const call_t *call = here->call;

    if (here->surveying)
        return in_contact(call, peer) ? sizeof(size_note_t) : 0;
    if (here->sizes[way])
        return routed_size(*notes_at(call, note_offset(call, peer, way)));
    return routed(call, peer, call->output.each) ? call->output.each : 0;
}

/* Where those come from, or go. */
static range_t block_of(const node_t *here, int peer, way_t way)
{
    if (here->surveying)
        return (range_t){SPACE_OUTPUT, note_offset(here->call, peer, way), sizeof(size_note_t)};
    return block_with(here->call, peer, way);
}

static bool arrives_bundled(const void *context, int peer)
{
    const node_t *here = context;
    const call_t *call = here->call;

    if (!call->survey)
        return routed(call, peer, call->output.each);
    return !is_on_own_node(call, peer) &&
           *notes_at(call, note_offset(call, peer, IN)) != NOTE_STRAIGHT;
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

/* For how many clients a rank keeps sizes. */
static size_t surveyed_clients(const call_t *call, int index)
{
    size_t count = 0;

    for (int node = 0; call->survey && node < call->layout->nodes; node++)
        count +=
            gateways_with(call, node).here == index ? (size_t)layout_width(call->layout, node) : 0;
    return count;
}

static bool describe(node_t *here, plan_t *plan, const call_t *call)
{
    const layout_t *layout = call->layout;
    int node = layout_node(layout, call->rank), width = layout_width(layout, node);
    int index = layout_index(layout, call->rank);
    size_t count = (size_t)width, sizes = count * surveyed_clients(call, index);
    size_t for_edges = follows_edges(call) ? edges_workspace(call) : 0;
    char *workspace = plan_workspace(plan, for_edges + 4 * count * sizeof(range_t) +
                                               (size_t)layout->nodes * sizeof(gateways_t) +
                                               2 * sizes * sizeof(size_note_t));

    if (!workspace)
        return false;

    range_t *tables = (void *)(workspace + for_edges);
    *here = (node_t){.plan = plan,
                     .call = call,
                     .layout = layout,
                     .node = node,
                     .index = index,
                     .width = width,
                     .edges = workspace,
                     .gateways = (void *)(tables + 4 * count),
                     .mine = {tables, tables + count},
                     .ours = {tables + 2 * count, tables + 3 * count}};
    for (int other = 0; other < layout->nodes; other++)
        here->gateways[other] = gateways_with(call, other);
    here->clients = clients_before(here, here->index, layout->nodes);
    for (way_t way = OUT; call->survey && way <= IN; way++)
        here->sizes[way] = (size_note_t *)(here->gateways + layout->nodes) + way * sizes;
    return true;
}

/* Fills a gateway's sizes: from the bundles of notes, or with those of the notes themselves.
 * Returns where the bundles end. */
static size_t list_sizes(const node_t *here)
{
    const call_t *call = here->call;
    size_t offset = note_offset(call, call->size, IN);

    for (way_t way = OUT; way <= IN; way++) {
        size_note_t *size = here->sizes[way];

        for (int i = 0; size && i < here->width; i++)
            for (int at = -1; (at = next_client(here, here->index, at)) < call->size;) {
                bool noted = has_contact_with(call, i, layout_rank_at(here->layout, at));

                *size++ = !noted            ? 0
                          : here->surveying ? sizeof(size_note_t)
                                            : *notes_at(call, offset);
                offset += noted ? sizeof(size_note_t) : 0;
            }
    }
    return offset;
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

/* At a gateway: the bytes between the node's `index`-th rank and `count` clients from `first`. */
static size_t noted_bytes(const node_t *here, int index, int first, int count, way_t way)
{
    const call_t *call = here->call;
    size_t each = call->output.each, bytes = 0;

    if (!here->sizes[way])
        return each <= largest_bundled(call) ? each * (size_t)count : 0;
    for (int client = first; client < first + count; client++)
        bytes +=
            routed_size(here->sizes[way][(size_t)index * (size_t)here->clients + (size_t)client]);
    return bytes;
}

/* The bundles of notes that a gateway collects and hands out stay in its notes, at `kept`. */
static void reserve_bundles(node_t *here, way_t way, range_t *kept)
{
    for (int gateway = 0; gateway < here->width; gateway++) {
        size_t bytes = 0;

        for (int at = -1; (at = next_client(here, gateway, at)) < here->call->size;)
            bytes += bundled_bytes(here, layout_rank_at(here->layout, at), way);
        here->mine[way][gateway] = plan_scratch(here->plan, bytes);
    }
    for (int i = 0; i < here->width; i++) {
        size_t bytes = noted_bytes(here, i, 0, here->clients, way);

        here->ours[way][i] =
            here->surveying ? range_take(kept, bytes) : plan_scratch(here->plan, bytes);
    }
}

/* Copies this rank's small blocks into its bundles, or out of them. */
static void copy_bundles(const node_t *here, way_t way)
{
    for (int gateway = 0; gateway < here->width; gateway++) {
        range_t bundle = here->mine[way][gateway];

        for (int at = -1; (at = next_client(here, gateway, at)) < here->call->size;) {
            int peer = layout_rank_at(here->layout, at);
            range_t part = range_take(&bundle, bundled_bytes(here, peer, way));
            range_t block = block_of(here, peer, way);

            if (part.bytes > 0)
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

/* Collects the bundles and exchanges them between the nodes. Returns those that came in. */
static range_t carry_bundles(node_t *here, range_t kept)
{
    plan_t *plan = here->plan;

    reserve_bundles(here, OUT, &kept);
    reserve_bundles(here, IN, &kept);
    copy_bundles(here, OUT);
    exchange_on_node(here, here->mine[OUT], here->ours[OUT]);

    range_t out = sort_by_node(here), in = plan_scratch(plan, 0);
    for (int i = 0; i < here->width; i++)
        in.bytes += plan_scratch(plan, here->ours[IN][i].bytes).bytes;
    for (int round = 1, nodes = here->layout->nodes; round < nodes; round++)
        plan_exchange(plan, node_stream(here, ring_ahead(here->node, round, nodes), OUT, out),
                      node_stream(here, ring_behind(here->node, round, nodes), IN, in));
    return in;
}

static void hand_out_bundles(const node_t *here, range_t in)
{
    sort_by_rank(here, in);
    exchange_on_node(here, here->ours[IN], here->mine[IN]);
    copy_bundles(here, IN);
}

void survey_bundle_contacts(plan_t *plan, const call_t *call)
{
    survey_contacts(plan, call, in_contact);
}

void survey_bundle_sizes(plan_t *plan, const call_t *call)
{
    node_t here;
    if (!describe(&here, plan, call))
        return;

    here.surveying = true;

    /* The notes may move as they grow, so call->survey is of no use after this. */
    size_t start = note_offset(call, call->size, IN), end = list_sizes(&here);
    char *notes = plan_more_notes(plan, contacts_bytes(call), end);
    if (!notes)
        return;

    size_note_t *sizes = (void *)(notes + note_offset(call, 0, OUT));
    for (int peer = 0; peer < call->size; peer++) {
        size_t bytes = block_with(call, peer, OUT).bytes;

        sizes[peer] = size_note(bytes, routed(call, peer, bytes));
    }
    hand_out_bundles(&here, carry_bundles(&here, (range_t){SPACE_OUTPUT, start, end - start}));
}

void plan_bundled_exchange(plan_t *plan, const call_t *call)
{
    node_t here;
    if (!describe(&here, plan, call))
        return;

    list_sizes(&here);

    range_t in = carry_bundles(&here, (range_t){0});
    const routing_t routing = {routed, arrives_bundled, &here};
    if (follows_edges(call))
        plan_edges(plan, call, &routing, here.edges);
    else
        plan_direct_blocks(plan, call, &routing);
    hand_out_bundles(&here, in);
}
