#include "core/patterns/gateways.h"

/* The notes have a row for each rank of this node. In it, each node's ranks fill whole words. */
typedef uint64_t word_t;
enum { WORD_BITS = 64 };

static size_t node_words(const layout_t *layout)
{
    return divide_up((size_t)layout->widest, WORD_BITS);
}

static size_t first_word(const layout_t *layout, int index, int node)
{
    return ((size_t)index * (size_t)layout->nodes + (size_t)node) * node_words(layout);
}

static int own_node(const call_t *call)
{
    return layout_node(call->layout, call->rank);
}

static range_t row_of(const layout_t *layout, int index)
{
    return (range_t){SPACE_OUTPUT, first_word(layout, index, 0) * sizeof(word_t),
                     first_word(layout, 1, 0) * sizeof(word_t)};
}

size_t contacts_bytes(const call_t *call)
{
    return row_of(call->layout, layout_width(call->layout, own_node(call))).offset;
}

void survey_contacts(plan_t *plan, const call_t *call, bool (*in_contact)(const call_t *, int peer))
{
    const layout_t *layout = call->layout;
    int own = layout_index(layout, call->rank), node = own_node(call);
    word_t *words = plan_notes(plan, contacts_bytes(call));

    if (!words)
        return;
    for (int peer = 0; peer < call->size; peer++) {
        size_t bit = (size_t)layout_index(layout, peer);

        words[first_word(layout, own, layout_node(layout, peer)) + bit / WORD_BITS] |=
            (word_t)in_contact(call, peer) << bit % WORD_BITS;
    }
    plan_share_on_node(plan, call, row_of(layout, own));
    for (int index = 0; index < layout_width(layout, node); index++)
        if (index != own)
            plan_receive(plan, layout_member(layout, node, index), row_of(layout, index));
}

static bool has_contact_on(const call_t *call, int index, int node)
{
    const word_t *words = call->survey;
    word_t any = 0;

    for (size_t i = 0; i < node_words(call->layout); i++)
        any |= words[first_word(call->layout, index, node) + i];
    return any;
}

bool has_contact_with(const call_t *call, int index, int peer)
{
    const word_t *words = call->survey;
    size_t bit = (size_t)layout_index(call->layout, peer);
    size_t first = first_word(call->layout, index, layout_node(call->layout, peer));

    return words[first + bit / WORD_BITS] >> bit % WORD_BITS & 1;
}

/* One word of the ranks of `node` that have a contact on this node. */
static word_t contacted(const call_t *call, int node, size_t word)
{
    const word_t *words = call->survey;
    word_t any = 0;

    for (int index = 0; index < layout_width(call->layout, own_node(call)); index++)
        any |= words[first_word(call->layout, index, node) + word];
    return any;
}

/* Which of a node's candidates serves `other`: a few of them take the nodes in turn. */
static int turn_of(const layout_t *layout, int candidates, int other)
{
    int wanted = (layout->nodes - 1) / NODES_PER_GATEWAY + 1;

    return other % max_int(min_int(candidates, wanted), 1);
}

static int gateway_here(const call_t *call, int node)
{
    int candidates = 0;

    for (int index = 0; index < layout_width(call->layout, own_node(call)); index++)
        candidates += has_contact_on(call, index, node);
    if (candidates == 0)
        return NO_GATEWAY;
    for (int index = 0, turn = turn_of(call->layout, candidates, node);; index++)
        if (has_contact_on(call, index, node) && turn-- == 0)
            return index;
}

static int gateway_there(const call_t *call, int node)
{
    int candidates = 0;

    for (size_t i = 0; i < node_words(call->layout); i++)
        candidates += __builtin_popcountll(contacted(call, node, i));
    if (candidates == 0)
        return NO_GATEWAY;
    for (int i = 0, turn = turn_of(call->layout, candidates, own_node(call));; i++)
        for (word_t left = contacted(call, node, (size_t)i); left; left &= left - 1)
            if (turn-- == 0)
                return i * WORD_BITS + __builtin_ctzll(left);
}

gateways_t gateways_with(const call_t *call, int node)
{
    const layout_t *layout = call->layout;
    int own = own_node(call);

    if (node == own)
        return (gateways_t){NO_GATEWAY, NO_GATEWAY};
    if (call->survey)
        return (gateways_t){gateway_here(call, node), gateway_there(call, node)};
    return (gateways_t){turn_of(layout, layout_width(layout, own), node),
                        turn_of(layout, layout_width(layout, node), own)};
}
