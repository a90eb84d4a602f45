/* Recursive halving: a reduce-scatter along the canonical term (fold.h), for any number of ranks.
 *
 * The *owners* of a subtree are its first ranks, as many as the largest power of two that it holds.
 * Each has one *portion* of the subtree's result. Two equal subtrees *trade halves* of their
 * portions; a smaller one *hands over* its portions to the owners of its larger sibling. Six ranks,
 * with a vector of quarters A to D, keep these:
 *
 *     rank                      0    1    2    3    4    5
 *     trade at distance 1       AB   CD   AB   CD   AB   CD
 *     trade at distance 2       A    C    B    D    AB   CD
 *     4 and 5 hand theirs over  A    C    B    D
 *
 * Source: Rabenseifner's halving with "binary blocks" (ICCS 2004).
 * Cost: data makes log2(p) hops. With even portions, no rank sends or receives more than the
 * vector's length.
 */
#ifndef NEWCOLL_PATTERNS_HALVING_H
#define NEWCOLL_PATTERNS_HALVING_H

#include "core/patterns/elements.h"

typedef struct {
    plan_t *plan;
    const call_t *call;
    range_t input, work;  /* which may be the same */
    const size_t *starts; /* of the portions in the order of halving_place; NULL for even ones */
} halving_t;

static inline int halving_owners(const call_t *call)
{
    return power_of_two_within(call->size);
}

/* How many portions lie before that of `owner`. It is its own inverse. */
int halving_place(int owner, int owners);

/* The slices to halve one after the other: long enough that the portions are worth a message. */
size_t halving_slices(const call_t *call);

/* Leaves each owner's portion of the result in its `work`. */
void plan_halving(const halving_t *halving);

/* After that, these complete `work` on all ranks, or on the root. */
void plan_halving_allgather(const halving_t *halving);
void plan_halving_gather(const halving_t *halving);

#endif
