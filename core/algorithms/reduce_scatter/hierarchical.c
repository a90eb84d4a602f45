/* A reduce_scatter among nodes, in which a node's block is those of all its ranks. It runs on one
 * slice after the other, where a slice is an even part of every block:
 *
 *   1. Each rank packs the slice in order of node.
 *   2. Each node reduces that to its leader, as the rules say.
 *   3. The leaders run the reduce_scatter that the rules choose.
 *   4. Each leader hands out the blocks of its node.
 *
 * Steps 1 and 2 of one slice, step 3 of the one before and step 4 of the one before that overlap
 * (core/patterns/phases.h).
 *
 * Source: common practice.
 * Cost: that of a reduce_scatter among the nodes, and a reduce of one slice inside each.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/phases.h"

typedef struct {
    plan_t *plan;
    const call_t *call;
    group_t node, leaders;
    size_t slices;
    range_t result;
    slots_t packed, blocks; /* for a slice, and at a leader for its node's block of that */
    size_t *starts;         /* of each node's block, in the slice that was packed last */
} job_t;

static const char *refuses(const call_t *call)
{
    return call->commutes ? needs_nodes_to_combine(call) : needs_to_commute(call);
}

static range_t part_of(const job_t *job, size_t slice, int rank)
{
    return even_part(job->call, input_block(job->call, rank), slice, job->slices);
}

static size_t node_block_bytes(const job_t *job, size_t slice)
{
    size_t bytes = 0;

    for (int i = 0; i < job->node.size; i++)
        bytes += part_of(job, slice, group_rank(&job->node, i)).bytes;
    return bytes;
}

static range_t packed_slice(const job_t *job, size_t slice)
{
    return slot_at(job->packed, slice, job->starts[job->leaders.size]);
}

static void pack(const job_t *job, size_t slice)
{
    const layout_t *layout = job->call->layout;
    range_t room = slot_at(job->packed, slice, job->packed.each);
    size_t end = 0;

    for (int node = 0; node < layout->nodes; node++) {
        job->starts[node] = end;
        for (int i = 0; i < layout_width(layout, node); i++)
            plan_pack(job->plan, part_of(job, slice, layout_member(layout, node, i)), room, &end);
    }
    job->starts[layout->nodes] = end;
}

static void combine(const void *context, piece_t piece)
{
    const job_t *job = context;

    if (piece.index == 0)
        pack(job, piece.slice);

    range_t packed = piece_in(job->call, packed_slice(job, piece.slice), piece);
    plan_node_reduce(job->plan, job->call, packed, packed);
}

static part_t between(const void *context, size_t slice)
{
    const job_t *job = context;

    return (part_t){.operation = OP_REDUCE_SCATTER,
                    .group = &job->leaders,
                    .input = packed_slice(job, slice),
                    .output = slot_at(job->blocks, slice, node_block_bytes(job, slice)),
                    .blocks = {.start = job->starts}};
}

/* A node's block is a small part of the slice, so it all goes with the first piece. */
static void hand_out(const void *context, piece_t piece)
{
    const job_t *job = context;
    range_t result = even_part(job->call, job->result, piece.slice, job->slices);
    range_t block = slot_at(job->blocks, piece.slice, job->blocks.each);

    if (piece.index > 0)
        return;
    if (job->node.own != 0) {
        plan_receive(job->plan, group_rank(&job->node, 0), result);
        return;
    }
    plan_copy(job->plan, range_take(&block, result.bytes), result);
    for (int i = 1; i < job->node.size; i++) {
        int rank = group_rank(&job->node, i);

        plan_send(job->plan, rank, range_take(&block, part_of(job, piece.slice, rank).bytes));
    }
}

static void build(plan_t *plan, const call_t *call)
{
    const layout_t *layout = call->layout;
    job_t job = {.plan = plan,
                 .call = call,
                 .node = group_of_node(layout, call->rank, 0),
                 .leaders = group_at(layout, job_level(layout), call->rank, 0),
                 .slices = plan_slices(plan, call, layout->nodes, false).count,
                 .result = plan_scatter_result(plan, call),
                 .starts = plan_workspace(plan, ((size_t)layout->nodes + 1) * sizeof(size_t))};
    size_t at_leader = job.node.own == 0 ? min_size(job.slices, 2) : 0;

    if (!job.starts || job.slices == 0)
        return;
    job.packed = plan_slots(plan, max_size(at_leader, 1), packed_bytes(call, job.slices));
    job.blocks = plan_slots(plan, at_leader, node_block_bytes(&job, 0));
    plan_phases(plan, call, &(phases_t){job.slices, combine, between, hand_out, &job});
    plan_scatter_end(plan, call, job.result);
}

const algorithm_t reduce_scatter_hierarchical = {
    .name = "hierarchical",
    .family = OP_REDUCE_SCATTER,
    .summary = "Each node reduces to one rank; those reduce_scatter as the rules say and hand the "
               "blocks out, a slice at a time.",
    .cost = "that of a reduce_scatter among the nodes",
    .parameters = USES_SEGMENT | USES_RADIX,
    .refuses = refuses,
    .canonical = nodes_are_subtrees,
    .build = build,
};
