/* Segments flow along a line of ranks that ends at the root, and each rank adds its own operand. If
 * the operation does not commute, the line must follow the ranks' order, so there is one from each
 * end. On five ranks, with root 2:
 *
 *     commutes           1 -> 0 -> 4 -> 3 -> 2
 *     does not commute   0 -> 1 -> 2 <- 3 <- 4
 *
 * Source: common practice.
 * Cost: s + p - 2 rounds of n / s bytes. With two lines, the root receives 2 n bytes.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/elements.h"
#include "core/patterns/ring.h"

enum { SLOTS = 8, NOBODY = -1 };

typedef struct {
    int left, right; /* whose partial results this rank takes up */
    int next;
} links_t;

/* One line that ends at the root. If the order matters, one from each end of the ranks. */
static links_t links_of(const call_t *call)
{
    int rank = call->rank, root = call->root, size = call->size;

    if (call->commutes)
        return (links_t){NOBODY,
                         ring_ahead(rank, 1, size) == root ? NOBODY : ring_ahead(rank, 1, size),
                         rank == root ? NOBODY : ring_behind(rank, 1, size)};
    return (links_t){rank <= root ? rank - 1 : NOBODY,
                     rank >= root && rank + 1 < size ? rank + 1 : NOBODY,
                     rank == root ? NOBODY : rank + (rank < root ? 1 : -1)};
}

/* Returns where the partial result is. */
static range_t take_up(plan_t *plan, links_t links, range_t own, range_t target)
{
    if (links.left != NOBODY) {
        plan_receive_reduce(plan, links.left, OPERAND_LEFT, own, target);
        own = target;
    }
    if (links.right == NOBODY)
        return own;
    plan_receive_reduce(plan, links.right, OPERAND_RIGHT, own, target);
    return target;
}

static void build(plan_t *plan, const call_t *call)
{
    links_t links = links_of(call);
    segments_t segments = vector_segments(call, own_input(call), call->size - 1);
    slots_t slots = plan_slots(plan, links.next == NOBODY ? 0 : min_size(segments.count, SLOTS),
                               segments.bytes);
    range_t ready = {0};

    /* Receives run one segment ahead, since a send holds up the list until its data is here. */
    for (size_t i = 0; i <= segments.count; i++) {
        range_t own = segment_at(segments, i), output = segment_in(own_output(call), segments, i);

        if (links.next == NOBODY) {
            plan_copy(plan, take_up(plan, links, own, output), output);
        } else {
            range_t partial = take_up(plan, links, own, slot_at(slots, i, own.bytes));

            plan_send(plan, links.next, ready);
            ready = partial;
        }
    }
}

const algorithm_t reduce_chain = {
    .name = "chain",
    .family = OP_REDUCE,
    .summary = "s segments flow down a line of all the ranks, each adding its own.",
    .cost = "(s + p - 2)(a + n b / s)",
    .parameters = USES_SEGMENT,
    .build = build,
};
