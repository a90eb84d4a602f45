#include "core/patterns/signals.h"

#include "core/patterns/tree.h"

enum { DEFAULT_RADIX = 4 };

/* A leader takes its signals one after the other, so in a wide domain they meet in runs first. */
enum { MOST_AWAITED = 16, ARRIVING_RUN = 6 };

static tree_t tree_of(const call_t *call)
{
    return tree_at(call->rank, call->size, call->radix ? call->radix : DEFAULT_RADIX);
}

void plan_tree_arrive(plan_t *plan, const call_t *call)
{
    tree_t tree = tree_of(call);

    for (subtree_t child; tree_next_child(&tree, &child);)
        plan_await(plan, child.top);
    if (call->rank > 0)
        plan_signal(plan, tree.parent);
}

void plan_tree_release(plan_t *plan, const call_t *call)
{
    tree_t tree = tree_of(call);

    if (call->rank > 0)
        plan_await(plan, tree.parent);
    for (subtree_t child; tree_next_child(&tree, &child);)
        plan_signal(plan, child.top);
}

void plan_signal_members(plan_t *plan, const group_t *group)
{
    int *readers = plan_readers(plan, group->size), count = 0;

    for (int member = 0; readers && member < group->size; member++)
        if (member != group->own)
            readers[count++] = group_rank(group, member);
    if (count > 0)
        plan_append(plan, plan_share_step(plan, readers, count));
}

void plan_await_members(plan_t *plan, const group_t *group)
{
    for (int member = 0; member < group->size; member++)
        if (member != group->own)
            plan_await(plan, group_rank(group, member));
}

/* The members from `first` up to `end`, `stride` apart, signal the first of them. */
static void converge(plan_t *plan, const group_t *group, int first, int end, int stride)
{
    if (group->own != first)
        plan_signal(plan, group_rank(group, first));
    for (int member = first + stride; group->own == first && member < end; member += stride)
        plan_await(plan, group_rank(group, member));
}

void plan_arrive(plan_t *plan, const call_t *call, int level)
{
    for (int lower = 0; lower <= level; lower++) {
        group_t group = group_at(call->layout, lower, call->rank, 0);
        int run = group.size > MOST_AWAITED ? ARRIVING_RUN : 1, first = group.own / run * run;

        if (group.own == NO_MEMBER)
            return;
        converge(plan, &group, first, min_int(first + run, group.size), 1);
        if (group.own == first)
            converge(plan, &group, 0, group.size, run);
    }
}

void plan_release(plan_t *plan, const call_t *call, int level)
{
    for (; level >= 0; level--) {
        group_t group = group_at(call->layout, level, call->rank, 0);

        if (group.own == group.leader)
            plan_signal_members(plan, &group);
        else if (group.own != NO_MEMBER)
            plan_await(plan, group_rank(&group, group.leader));
    }
}
