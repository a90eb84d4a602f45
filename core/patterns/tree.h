/* The k-nomial tree over ranks numbered from the root. A rank's parent is its number with the
 * lowest non-zero digit in radix k cleared, so a subtree is a run of consecutive ranks. On eight
 * ranks in radix 3, the children of 0 are 3, 6, 1 and 2; those of 3 are 4 and 5; and that of 6 is
 * 7.
 */
#ifndef NEWCOLL_PATTERNS_TREE_H
#define NEWCOLL_PATTERNS_TREE_H

#include "core/plan/plan.h"

typedef struct {
    int top; /* its root */
    int end; /* one past its last rank */
} subtree_t;

/* A walk over one rank's children, the deepest subtree first. */
typedef struct {
    subtree_t own;
    int parent; /* of no meaning at the root */
    int radix, digit;
    long long stride;
} tree_t;

tree_t tree_at(int rank, int size, int radix);
bool tree_next_child(tree_t *tree, subtree_t *child);

/* Broadcasts the call's message down the tree, in segments if the call names a size. */
void plan_tree_bcast(plan_t *plan, const call_t *call, int radix);

#endif
