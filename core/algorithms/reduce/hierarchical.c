/* Each node reduces to its leader, and the leaders reduce to the root, which leads its own node.
 * The rules choose both parts, which overlap on a long vector (core/patterns/phases.h).
 *
 * Source: common practice.
 * Cost: that of a reduce among the nodes, and a reduce of one slice inside each.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/phases.h"

typedef struct {
    plan_t *plan;
    const call_t *call;
    group_t leaders;
    slices_t slices;
} job_t;

static range_t input_of(const job_t *job, size_t slice)
{
    return even_part(job->call, own_input(job->call), slice, job->slices.count);
}

static range_t partial_of(const job_t *job, size_t slice)
{
    if (call_is_root(job->call))
        return even_part(job->call, own_output(job->call), slice, job->slices.count);
    return slot_at(job->slices.slots, slice, input_of(job, slice).bytes);
}

static void combine(const void *context, piece_t piece)
{
    const job_t *job = context;

    plan_node_reduce(job->plan, job->call, piece_in(job->call, input_of(job, piece.slice), piece),
                     piece_in(job->call, partial_of(job, piece.slice), piece));
}

static part_t between(const void *context, size_t slice)
{
    const job_t *job = context;

    return reduce_within(&job->leaders, partial_of(job, slice), partial_of(job, slice));
}

static void build(plan_t *plan, const call_t *call)
{
    const layout_t *layout = call->layout;
    group_t first = group_of_domain(layout, node_reduce_level(call), call->rank, call->root);
    bool holds = first.own == first.leader && !call_is_root(call);
    job_t job = {plan, call, group_at(layout, job_level(layout), call->rank, call->root),
                 plan_slices(plan, call, layout->nodes, holds)};

    plan_phases(plan, call, &(phases_t){job.slices.count, combine, between, NULL, &job});
}

const algorithm_t reduce_hierarchical = {
    .name = "hierarchical",
    .family = OP_REDUCE,
    .summary =
        "Each node reduces to one rank, and those reduce as the rules say, a slice at a time.",
    .cost = "that of a reduce among the nodes",
    .parameters = USES_SEGMENT | USES_RADIX,
    .refuses = needs_nodes_to_combine,
    .canonical = nodes_are_subtrees,
    .build = build,
};
