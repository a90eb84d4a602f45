#include "core/patterns/rooted_tree.h"

#include "core/patterns/ring.h"
#include "core/patterns/rooted.h"
#include "core/patterns/size_note.h"
#include "core/patterns/tree.h"
#include "core/topology/group.h"

enum { DEFAULT_RADIX = 8 };

/* The ranks stand in *slots*, in an order that makes each subtree a run of them. */
typedef struct {
    int peer; /* at the other end of the edge that carries the run */
    int first, end;
} branch_t;

/* One rank's view of the tree. */
typedef struct {
    const call_t *call;
    const layout_t *order; /* slots follow its positions; or the ranks, if it is NULL */
    int shift;             /* the position of slot 0 */
    int slot;
    branch_t own;
    branch_t *children; /* those with the longest way to go first */
    int count;
} view_t;

static int radix_of(const call_t *call)
{
    return call->radix ? call->radix : DEFAULT_RADIX;
}

/* For the rank's children in a tree where it is `place` of `size`, and in so many levels. */
static bool make_room(plan_t *plan, view_t *view, int place, int size, int levels)
{
    tree_t tree = tree_at(place, size, radix_of(view->call));
    int most = levels * WIDEST_DOMAIN + 1;

    for (subtree_t child; tree_next_child(&tree, &child);)
        most++;
    view->children = plan_workspace(plan, (size_t)most * sizeof(branch_t));
    return view->children != NULL;
}

static int rank_in(const view_t *view, int slot)
{
    int position = ring_ahead(slot, view->shift, call_partners(view->call));

    return view->order ? layout_rank_at(view->order, position) : position;
}

static bool view_knomial(plan_t *plan, const call_t *call, view_t *view)
{
    int shift = call->remote_size ? 0 : call->root;

    *view =
        (view_t){.call = call, .shift = shift, .slot = ring_behind(call->rank, shift, call->size)};
    if (!make_room(plan, view, view->slot, call->size, 0))
        return false;
    if (call->root == ROOT_HERE) {
        view->own.end = call->remote_size;
        view->children[view->count++] = (branch_t){remote_peer(call, 0), 0, call->remote_size};
        return true;
    }

    tree_t tree = tree_at(view->slot, call->size, radix_of(call));
    int parent = ring_ahead(tree.parent, shift, call->size);
    view->own =
        (branch_t){view->slot ? parent : partner_peer(call, call->root), view->slot, tree.own.end};
    for (subtree_t child; tree_next_child(&tree, &child);)
        view->children[view->count++] =
            (branch_t){ring_ahead(child.top, shift, call->size), child.top, child.end};
    return true;
}

static branch_t branch_of(const view_t *view, int peer, domain_t domain)
{
    int first = ring_behind(domain.first, view->shift, view->call->size);

    return (branch_t){peer, first, first + domain.end - domain.first};
}

/* The first slot of the node that comes `index` after the root's; `index` may be their number. */
static int node_slot(const view_t *view, const group_t *nodes, int index)
{
    int size = view->call->size;

    if (index == nodes->size)
        return size;
    return ring_behind(layout_first(view->order, ring_ahead(index, nodes->leader, nodes->size)),
                       view->shift, size);
}

static branch_t nodes_branch(const view_t *view, const group_t *nodes, int peer, subtree_t subtree)
{
    return (branch_t){group_rank(nodes, ring_ahead(peer, nodes->leader, nodes->size)),
                      node_slot(view, nodes, subtree.top), node_slot(view, nodes, subtree.end)};
}

static void view_nodes(view_t *view, const group_t *nodes)
{
    tree_t tree = tree_at(ring_behind(nodes->own, nodes->leader, nodes->size), nodes->size,
                          radix_of(view->call));

    view->own = nodes_branch(view, nodes, tree.parent, tree.own);
    for (subtree_t child; tree_next_child(&tree, &child);)
        view->children[view->count++] = nodes_branch(view, nodes, child.top, child);
}

static void view_domain(view_t *view, const group_t *group, int level)
{
    for (int member = 0; member < group->size; member++) {
        int rank = group_rank(group, member);
        bool leads = group->own == group->leader, own = member == group->own;

        if (leads == own)
            continue;

        domain_t part = domain_at(view->order, level - 1, layout_position(view->order, rank));
        if (leads)
            view->children[view->count++] = branch_of(view, rank, part);
        else
            view->own = branch_of(view, group_rank(group, group->leader), part);
    }
}

static bool view_levelled(plan_t *plan, const call_t *call, view_t *view)
{
    const layout_t *layout = call->layout;
    int home = layout_node(layout, call->root), shift = layout_first(layout, home);
    int node = ring_behind(layout_node(layout, call->rank), home, layout->nodes),
        top = job_level(layout);

    *view = (view_t){.call = call,
                     .order = layout,
                     .shift = shift,
                     .slot = ring_behind(layout_position(layout, call->rank), shift, call->size)};
    if (!make_room(plan, view, node, layout->nodes, top))
        return false;
    for (int level = top; level >= 0; level--) {
        group_t group = group_at(layout, level, call->rank, call->root);

        if (group.own != NO_MEMBER && level == top)
            view_nodes(view, &group);
        else if (group.own != NO_MEMBER)
            view_domain(view, &group, level);
    }
    return true;
}

static size_note_t note_of(const call_t *call, range_t block)
{
    return size_note(block.bytes, block.bytes <= call->tuning->bundle_limit);
}

/* Of a slot in this rank's subtree, where there was a survey. */
static size_note_t note_in(const view_t *view, int slot)
{
    return ((const size_note_t *)view->call->survey)[slot - view->own.first];
}

static bool goes_straight(const view_t *view, int slot)
{
    return !call_is_sized(view->call) && note_in(view, slot) == NOTE_STRAIGHT;
}

/* The root's place for the block of a slot. */
static range_t block_in(const view_t *view, int slot)
{
    int rank = rank_in(view, slot);

    return root_blocks(view->call, rank, rank + 1);
}

/* The bytes that a slot of this rank's subtree puts on the tree. The giver of a block says how
 * many, since whoever gets it may name more room. */
static size_t routed_bytes(const view_t *view, int slot)
{
    const call_t *call = view->call;

    if (!call_is_sized(call))
        return routed_size(note_in(view, slot));
    return (call_is_root(call) ? block_in(view, slot) : own_block(call)).bytes;
}

static branch_t child_in_turn(const view_t *view, int turn)
{
    return view->children[call_gathers(view->call) ? view->count - 1 - turn : turn];
}

static void use_edge(plan_t *plan, bool outgoing, int peer, range_t range)
{
    (outgoing ? plan_send : plan_receive)(plan, peer, range);
}

static range_t notes_of(const view_t *view, branch_t branch)
{
    return blocks_range((blocks_t){.each = sizeof(size_note_t)}, SPACE_OUTPUT,
                        branch.first - view->own.first, branch.end - view->own.first);
}

/* The notes go the way that the blocks will. */
static void survey(plan_t *plan, const view_t *view)
{
    const call_t *call = view->call;
    bool gathers = call_gathers(call), root = call_is_root(call);
    range_t all = notes_of(view, view->own);
    size_note_t *notes = plan_notes(plan, all.bytes);

    if (!notes)
        return;
    for (int slot = 0; root && !gathers && slot < view->own.end; slot++)
        notes[slot] = note_of(call, block_in(view, slot));
    if (!root && gathers)
        notes[view->slot - view->own.first] = note_of(call, own_block(call));
    if (!root && !gathers)
        plan_receive(plan, view->own.peer, all);
    for (int turn = 0; turn < view->count; turn++) {
        branch_t child = child_in_turn(view, turn);

        use_edge(plan, !gathers, child.peer, notes_of(view, child));
    }
    if (!root && gathers)
        plan_send(plan, view->own.peer, all);
}

/* A subtree's blocks pass through scratch unless they lie side by side. */
static void serve_child(plan_t *plan, const view_t *view, branch_t child)
{
    bool gathers = call_gathers(view->call), adjacent = true;
    range_t run = {0};

    for (int slot = child.first; slot < child.end; slot++) {
        range_t block = block_in(view, slot);
        size_t bytes = routed_bytes(view, slot);

        run = run.bytes ? run : range_part(block, 0, 0);
        adjacent &= !bytes || (block.offset == range_end(run) && bytes <= block.bytes);
        run.bytes += bytes;
    }
    run = adjacent ? run : plan_scratch(plan, run.bytes);
    if (gathers)
        plan_receive(plan, child.peer, run);

    range_t rest = run;
    for (int slot = child.first; !adjacent && slot < child.end; slot++)
        if (routed_bytes(view, slot) > 0)
            plan_rooted_copy(plan, view->call, range_take(&rest, routed_bytes(view, slot)),
                             block_in(view, slot));
    if (!gathers)
        plan_send(plan, child.peer, run);
}

/* The bytes that the slots from the rank's first up to `end` put on the tree. */
static size_t bytes_before(const view_t *view, int end)
{
    size_t bytes = 0;

    if (call_is_sized(view->call))
        return (size_t)(end - view->own.first) * own_block(view->call).bytes;
    for (int slot = view->own.first; slot < end; slot++)
        bytes += routed_size(note_in(view, slot));
    return bytes;
}

static range_t held_part(const view_t *view, range_t held, int first, int end)
{
    size_t skip = bytes_before(view, first);

    return range_part(held, skip, bytes_before(view, end) - skip);
}

static void forward(plan_t *plan, const view_t *view)
{
    const call_t *call = view->call;
    bool gathers = call_gathers(call);
    range_t own = range_part(own_block(call), 0, routed_bytes(view, view->slot) ? SIZE_MAX : 0);

    if (view->count == 0) {
        use_edge(plan, gathers, view->own.peer, own);
        return;
    }

    range_t held = plan_scratch(plan, bytes_before(view, view->own.end));
    range_t place = held_part(view, held, view->slot, view->slot + 1);
    if (gathers)
        plan_copy(plan, own, place);
    else
        plan_receive(plan, view->own.peer, held);
    for (int turn = 0; turn < view->count; turn++) {
        branch_t child = child_in_turn(view, turn);

        use_edge(plan, !gathers, child.peer, held_part(view, held, child.first, child.end));
    }
    if (gathers)
        plan_send(plan, view->own.peer, held);
    else
        plan_copy(plan, place, own);
}

static void move_blocks(plan_t *plan, const view_t *view)
{
    const call_t *call = view->call;

    if (!call_is_root(call)) {
        forward(plan, view);
        if (goes_straight(view, view->slot))
            plan_rooted_block(plan, call, call->root, own_block(call));
        return;
    }
    for (int turn = 0; turn < view->count; turn++)
        serve_child(plan, view, child_in_turn(view, turn));
    plan_rooted_own_block(plan, call);
    for (int slot = 0; !call_is_sized(call) && slot < view->own.end; slot++)
        if (goes_straight(view, slot) && (call->remote_size || slot != view->slot))
            plan_rooted_block(plan, call, rank_in(view, slot), block_in(view, slot));
}

void survey_knomial_blocks(plan_t *plan, const call_t *call)
{
    view_t view;

    if (view_knomial(plan, call, &view))
        survey(plan, &view);
}

void plan_knomial_blocks(plan_t *plan, const call_t *call)
{
    view_t view;

    if (view_knomial(plan, call, &view))
        move_blocks(plan, &view);
}

void survey_levelled_blocks(plan_t *plan, const call_t *call)
{
    view_t view;

    if (view_levelled(plan, call, &view))
        survey(plan, &view);
}

void plan_levelled_blocks(plan_t *plan, const call_t *call)
{
    view_t view;

    if (view_levelled(plan, call, &view))
        move_blocks(plan, &view);
}
