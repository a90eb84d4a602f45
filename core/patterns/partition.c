#include "core/patterns/partition.h"

/* A message that is combined on arrival waits for the one before it, and holds up the sends behind
 * it. Up to this size, copying the messages costs less than those waits. */
static const size_t largest_gathered = 8 * KIB;

typedef struct {
    const partition_t *partition;
    size_t index;
    range_t own;
} lap_t;

static partition_t partition_among(plan_t *plan, const call_t *call, const group_t *group,
                                   segments_t segments)
{
    size_t size = (size_t)group->size;
    bool gathers = size > 3 && segments.bytes <= min_size(largest_gathered, MIB / size);
    partition_t partition = {.plan = plan,
                             .call = call,
                             .group = *group,
                             .segments = segments,
                             .spare = plan_fold_spare(plan, group->size, segments.bytes)};

    partition.gathered = plan_slots(plan, gathers ? size : 0, segments.bytes);
    return partition;
}

partition_t plan_partition(plan_t *plan, const call_t *call)
{
    group_t all = group_of_all(call->layout, call->rank, 0);

    return partition_among(plan, call, &all, owned_segments(call));
}

partition_t plan_partition_on_node(plan_t *plan, const call_t *call, const group_t *group,
                                   range_t longest)
{
    return partition_among(plan, call, group, node_segments(call, longest));
}

static origin_t traded(const void *context, int member)
{
    const lap_t *lap = context;
    const partition_t *partition = lap->partition;
    int rank = group_rank(&partition->group, member);

    if (member == partition->group.own)
        return (origin_t){NO_PEER, lap->own};
    plan_send(partition->plan, rank, partition_input(partition, member, lap->index));
    return (origin_t){.peer = rank};
}

static origin_t gathered(const void *context, int member)
{
    const lap_t *lap = context;

    if (member == lap->partition->group.own)
        return (origin_t){NO_PEER, lap->own};
    return (origin_t){NO_PEER, slot_at(lap->partition->gathered, (size_t)member, lap->own.bytes)};
}

void plan_partition_segment(const partition_t *partition, size_t index, range_t target)
{
    const group_t *group = &partition->group;
    lap_t lap = {partition, index, partition_input(partition, group->own, index)};
    bool gathers = partition->gathered.count > 0;

    for (int round = 1; gathers && round < 2 * power_of_two_within(group->size - 1); round++) {
        int peer = group->own ^ round;

        if (peer < group->size)
            plan_receive(partition->plan, traded(&lap, peer).peer, gathered(&lap, peer).range);
    }
    plan_fold(&(fold_t){.plan = partition->plan,
                        .count = group->size,
                        .own = group->own,
                        .spare = partition->spare,
                        .origin = gathers ? gathered : traded,
                        .context = &lap},
              target);
}

void plan_partition_results(const partition_t *partition, size_t index)
{
    const call_t *call = partition->call;

    plan_share_on_node(partition->plan, call, partition_output(partition, call->rank, index));
    for (int rank = 0; rank < call->size; rank++)
        if (rank != call->rank)
            plan_receive(partition->plan, rank, partition_output(partition, rank, index));
}
