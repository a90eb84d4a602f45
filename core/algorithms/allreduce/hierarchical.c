/* Each node reduces to its leader, the leaders allreduce, and each broadcasts the result on its
 * node. The rules choose all three parts, which overlap on a long vector (core/patterns/phases.h).
 *
 * Source: common practice.
 * Cost: that of an allreduce among the nodes, and a reduce and a bcast of one slice inside each.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/phases.h"

typedef struct {
    plan_t *plan;
    const call_t *call;
    group_t leaders;
    size_t slices;
} job_t;

static range_t piece_of(const job_t *job, range_t vector, piece_t piece)
{
    return piece_in(job->call, even_part(job->call, vector, piece.slice, job->slices), piece);
}

static void combine(const void *context, piece_t piece)
{
    const job_t *job = context;

    plan_node_reduce(job->plan, job->call, piece_of(job, own_input(job->call), piece),
                     piece_of(job, own_output(job->call), piece));
}

static part_t between(const void *context, size_t slice)
{
    const job_t *job = context;
    range_t output = even_part(job->call, own_output(job->call), slice, job->slices);

    return allreduce_within(&job->leaders, output, output);
}

static void hand_out(const void *context, piece_t piece)
{
    const job_t *job = context;

    plan_node_bcast(job->plan, job->call, piece_of(job, own_output(job->call), piece));
}

static void build(plan_t *plan, const call_t *call)
{
    job_t job = {plan, call, group_at(call->layout, job_level(call->layout), call->rank, 0),
                 plan_slices(plan, call, call->layout->nodes, false).count};

    plan_phases(plan, call, &(phases_t){job.slices, combine, between, hand_out, &job});
}

const algorithm_t allreduce_hierarchical = {
    .name = "hierarchical",
    .family = OP_ALLREDUCE,
    .summary = "Each node reduces to one rank; those allreduce as the rules say and pass the "
               "result on, a slice at a time.",
    .cost = "that of an allreduce among the nodes",
    .parameters = USES_SEGMENT | USES_RADIX,
    .refuses = needs_nodes_to_combine,
    .canonical = nodes_are_subtrees,
    .build = build,
};
