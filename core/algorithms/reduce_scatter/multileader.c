/* Like `hierarchical`, but each node has several leaders (core/patterns/portions.h). Every node's
 * ranks are dealt into as many runs as there are leaders, and a portion is the blocks of one run
 * from each node. With ranks 0 and 1 on one node, and 2 and 3 on another:
 *
 *     combine on the node     0 and 2 have their nodes' blocks 0 and 2; 1 and 3 have blocks 1 and 3
 *     reduce_scatter across   0 trades with 2, and 1 with 3
 *     hand out                nothing here, since each leader's run is itself
 *
 * Source: Bayatpour and others (SC 2017), for the allreduce.
 * Cost: a copy of the vector, and with l leaders a node, l reduce_scatters of p n / l bytes among
 * the nodes, side by side.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/portions.h"

typedef struct {
    portions_t portions;
    range_t result;
    slots_t blocks; /* at a leader, for its node's block of its portion */
    /* In the slice that was packed last: each portion, and each node's block in this rank's. */
    size_t portion_starts[WIDEST_DOMAIN + 1], *node_starts;
} job_t;

/* The positions of the ranks of `node` whose blocks are in portion `index`. */
static domain_t run_of(const job_t *job, int node, int index)
{
    const layout_t *layout = job->portions.call->layout;
    int first = layout_first(layout, node), width = layout_width(layout, node);

    return (domain_t){first + portion_seat((portion_t){index, job->portions.count}, width),
                      first + portion_seat((portion_t){index + 1, job->portions.count}, width)};
}

static range_t part_at(const job_t *job, size_t slice, int position)
{
    const call_t *call = job->portions.call;

    return even_part(call, input_block(call, layout_rank_at(call->layout, position)), slice,
                     job->portions.slices);
}

static size_t run_bytes(const job_t *job, size_t slice, int node, int index)
{
    domain_t run = run_of(job, node, index);
    size_t bytes = 0;

    for (int position = run.first; position < run.end; position++)
        bytes += part_at(job, slice, position).bytes;
    return bytes;
}

/* The first slice has the longest part of every block. */
static size_t longest_portion(const job_t *job)
{
    size_t longest = 0;

    for (int index = 0; index < job->portions.count; index++) {
        size_t bytes = 0;

        for (int node = 0; node < job->portions.leaders.size; node++)
            bytes += run_bytes(job, 0, node, index);
        longest = max_size(longest, bytes);
    }
    return longest;
}

static void pack(const job_t *job, size_t slice)
{
    const portions_t *portions = &job->portions;
    range_t room = slot_at(portions->slots, slice, portions->slots.each);
    size_t end = 0;

    for (int index = 0; index < portions->count; index++) {
        portions->starts[index] = end;
        for (int node = 0; node < portions->leaders.size; node++) {
            domain_t run = run_of(job, node, index);

            for (int position = run.first; position < run.end; position++)
                plan_pack(portions->plan, part_at(job, slice, position), room, &end);
            if (index == portions->leaders.portion.index)
                job->node_starts[node + 1] = end - portions->starts[index];
        }
    }
    portions->starts[portions->count] = end;
}

static void combine(const void *context, piece_t piece)
{
    const job_t *job = context;

    if (piece.index == 0)
        pack(job, piece.slice);
    plan_portions_combine(&job->portions, piece);
}

static int own_node(const job_t *job)
{
    return layout_node(job->portions.call->layout, job->portions.call->rank);
}

static part_t between(const void *context, size_t slice)
{
    const job_t *job = context;
    int index = job->portions.leaders.portion.index;

    return (part_t){.operation = OP_REDUCE_SCATTER,
                    .group = &job->portions.leaders,
                    .input = portion_kept(&job->portions, slice, index),
                    .output =
                        slot_at(job->blocks, slice, run_bytes(job, slice, own_node(job), index)),
                    .blocks = {.start = job->node_starts}};
}

static void hand_out_run(const job_t *job, size_t slice, int index)
{
    plan_t *plan = job->portions.plan;
    const call_t *call = job->portions.call;
    int leader =
        portion_leader(call->layout, (portion_t){index, job->portions.count}, own_node(job));
    domain_t run = run_of(job, own_node(job), index);
    range_t result = even_part(call, job->result, slice, job->portions.slices);
    range_t block = slot_at(job->blocks, slice, job->blocks.each);

    for (int position = run.first; position < run.end; position++) {
        int rank = layout_rank_at(call->layout, position);
        range_t part = range_take(&block, part_at(job, slice, position).bytes);

        if (leader == call->rank && rank == call->rank)
            plan_copy(plan, part, result);
        else if (leader == call->rank)
            plan_send(plan, rank, part);
        else if (rank == call->rank)
            plan_receive(plan, leader, result);
    }
}

/* A node's block is a small part of the slice, so it all goes with the first piece. */
static void hand_out(const void *context, piece_t piece)
{
    const job_t *job = context;

    for (int index = 0; piece.index == 0 && index < job->portions.count; index++)
        hand_out_run(job, piece.slice, index);
}

static void build(plan_t *plan, const call_t *call)
{
    job_t job = {.portions = portions_of(plan, call),
                 .result = plan_scatter_result(plan, call),
                 .node_starts =
                     plan_workspace(plan, ((size_t)call->layout->nodes + 1) * sizeof(size_t))};
    portions_t *portions = &job.portions;
    size_t at_leader = portions->leaders.own != NO_MEMBER ? min_size(portions->slices, 2) : 0;

    if (!job.node_starts)
        return;
    job.node_starts[0] = 0;
    portions->starts = job.portion_starts;
    portions->slots =
        plan_slots(plan, max_size(at_leader, 1), packed_bytes(call, portions->slices));
    plan_portions_spare(portions, longest_portion(&job));
    job.blocks = plan_slots(plan, at_leader,
                            run_bytes(&job, 0, own_node(&job), portions->leaders.portion.index));
    plan_phases(plan, call, &(phases_t){portions->slices, combine, between, hand_out, &job});
    plan_scatter_end(plan, call, job.result);
}

const algorithm_t reduce_scatter_multileader = {
    .name = "multileader",
    .family = OP_REDUCE_SCATTER,
    .summary =
        "Several ranks of each node combine some of the blocks each, and reduce_scatter them "
        "with their like on the other nodes, as the rules say.",
    .cost = "that of a reduce_scatter among the nodes, with the work divided among a node's ranks",
    .parameters = USES_SEGMENT | USES_RADIX,
    .refuses = needs_several_leaders,
    .canonical = domains_are_subtrees,
    .build = build,
};
