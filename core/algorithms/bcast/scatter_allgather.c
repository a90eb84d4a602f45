/* The message is cut into p pieces. A binomial tree scatters them, and a ring passes them round,
 * leaving out those that the scatter has already taken to a rank. On four ranks, from rank 0:
 *
 *     rank                  0         1       2     3
 *     after the scatter     0 1 2 3   1       2 3   3
 *     from the ring         none      0 3 2   1 0   2 1 0
 *
 * Source: van de Geijn's broadcast (Barnett and others, Scalable High Performance Computing
 * Conference, 1994).
 * Cost: log2(p) + p - 1 rounds. The root sends 2 n (p - 1) / p bytes, and the others receive n.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/ring.h"
#include "core/patterns/segments.h"
#include "core/patterns/tree.h"

/* Ranks and pieces are numbered from the root here. */
static range_t pieces(const call_t *call, subtree_t owners)
{
    size_t each = divide_up(message(call).bytes, (size_t)call->size);

    return range_part(message(call), (size_t)owners.top * each,
                      (size_t)(owners.end - owners.top) * each);
}

/* A piece on its way into the rank at the top of `held`: empty if the scatter left it there. */
static range_t missing_piece(const call_t *call, subtree_t held, int piece)
{
    bool has = piece >= held.top && piece < held.end;

    return pieces(call, (subtree_t){piece, has ? piece : piece + 1});
}

static void scatter(plan_t *plan, const call_t *call, int self)
{
    tree_t tree = tree_at(self, call->size, 2);

    if (self != 0)
        plan_receive(plan, ring_ahead(tree.parent, call->root, call->size), pieces(call, tree.own));
    for (subtree_t child; tree_next_child(&tree, &child);)
        plan_send(plan, ring_ahead(child.top, call->root, call->size), pieces(call, child));
}

static void pass_round(plan_t *plan, const call_t *call, int self)
{
    int size = call->size;
    subtree_t held = tree_at(self, size, 2).own;
    subtree_t held_by_next = tree_at(ring_ahead(self, 1, size), size, 2).own;

    for (int round = 0; round < size - 1; round++) {
        range_t out = missing_piece(call, held_by_next, ring_behind(self, round, size));
        range_t in = missing_piece(call, held, ring_behind(self, round + 1, size));

        plan_exchange(plan, stream_with(call, ring_ahead(call->rank, 1, size), out),
                      stream_with(call, ring_behind(call->rank, 1, size), in));
    }
}

static void build(plan_t *plan, const call_t *call)
{
    int self = ring_behind(call->rank, call->root, call->size);

    scatter(plan, call, self);
    pass_round(plan, call, self);
}

const algorithm_t bcast_scatter_allgather = {
    .name = "scatter_allgather",
    .family = OP_BCAST,
    .summary = "A binomial tree scatters p pieces, and a ring passes each rank those it lacks.",
    .cost = "(log2(p) + p - 1) a + 2 n b",
    .parameters = USES_SEGMENT,
    .build = build,
};
