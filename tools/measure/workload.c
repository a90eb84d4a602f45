#include "tools/measure/workload.h"

#include <limits.h>
#include <stdlib.h>

/* A persistent call needs a request for each. */
enum { MOST_ROOTS = 32 };

static const workload_t variants[] = {
    {"allgatherv_skewed", (kind_t)OP_ALLGATHERV, BLOCKS_SKEWED, false},
    {"alltoallv_varied", (kind_t)OP_ALLTOALLV, BLOCKS_VARIED, false},
    {"alltoallv_neighbours", (kind_t)OP_ALLTOALLV, BLOCKS_NEIGHBOURS, false},
    {"allgatherv_uneven", (kind_t)OP_ALLGATHERV, BLOCKS_UNEVEN, true},
    {"alltoallv_dense", (kind_t)OP_ALLTOALLV, BLOCKS_EQUAL, true},
    {"alltoallv_halo", (kind_t)OP_ALLTOALLV, BLOCKS_HALO, true},
    {"gatherv_uneven", (kind_t)OP_GATHERV, BLOCKS_UNEVEN, true},
    {"scatterv_dense", (kind_t)OP_SCATTERV, BLOCKS_EQUAL, true},
};

_Static_assert(KIND_COUNT + COUNT_OF(variants) <= MOST_WORKLOADS, "too many workloads");

static size_t list_workloads(workload_t workloads[MOST_WORKLOADS])
{
    size_t count = 0;

    for (kind_t kind = 0; kind < KIND_COUNT; kind = kind_next(kind)) {
        workloads[count++] = (workload_t){kind_name(kind), kind, BLOCKS_EQUAL, false};
        for (size_t i = 0; i < COUNT_OF(variants); i++)
            if (variants[i].kind == kind && !variants[i].only_simulated)
                workloads[count++] = variants[i];
    }
    for (size_t i = 0; i < COUNT_OF(variants); i++)
        if (variants[i].only_simulated)
            workloads[count++] = variants[i];
    return count;
}

const workload_t *any_workload_at(size_t index)
{
    static workload_t workloads[MOST_WORKLOADS];
    static size_t count;

    if (count == 0)
        count = list_workloads(workloads);
    return index < count ? &workloads[index] : NULL;
}

const workload_t *workload_at(size_t index)
{
    const workload_t *workload = any_workload_at(index);

    return workload && !workload->only_simulated ? workload : NULL;
}

size_t workload_block(const workload_t *workload, size_t bytes)
{
    effect_t effect = workload_row(workload)->effect;

    if (effect == EFFECT_SYNC)
        return 0;
    return effect == EFFECT_REDUCE ? round_up(bytes, sizeof(double)) : bytes;
}

group_t traffic_group(const traffic_t *traffic, int rank)
{
    int lower = lower_half(traffic->ranks);

    if (!kind_is_inter(traffic->workload->kind))
        return (group_t){0, traffic->ranks};
    return rank < lower ? (group_t){0, lower} : (group_t){lower, traffic->ranks - lower};
}

static group_t remote_group(const traffic_t *traffic, int rank)
{
    return traffic_group(traffic, rank < lower_half(traffic->ranks) ? traffic->ranks - 1 : 0);
}

int traffic_partners(const traffic_t *traffic, int rank)
{
    bool on_ring = workload_row(traffic->workload)->partners == PARTNERS_NEIGHBOURS;

    return on_ring ? 2 : remote_group(traffic, rank).count;
}

int traffic_partner(const traffic_t *traffic, int rank, int index)
{
    if (workload_row(traffic->workload)->partners == PARTNERS_NEIGHBOURS)
        return (rank + (index ? 1 : traffic->ranks - 1)) % traffic->ranks;
    return remote_group(traffic, rank).first + index;
}

/* Across an inter-communicator the root stays put: libnbc's bystanders can lose count of the
 * calls, and then hang when their turn comes. */
int traffic_turns(const traffic_t *traffic)
{
    const workload_t *workload = traffic->workload;
    bool rooted =
        operation_has_root(kind_operation(workload->kind)) || workload->sizes == BLOCKS_SKEWED;

    return rooted && !kind_is_inter(workload->kind) ? min_int(traffic->ranks, MOST_ROOTS) : 1;
}

int traffic_root(const traffic_t *traffic, int turn)
{
    return turn * traffic->ranks / traffic_turns(traffic);
}

static bool are_adjacent(const traffic_t *traffic, int from, int to)
{
    return (from + 1) % traffic->ranks == to || (to + 1) % traffic->ranks == from;
}

static bool are_adjacent_in_grid(int from, int to)
{
    int distance = abs(from - to);

    return distance == 1 || distance == 8 || distance == 64;
}

/* From three quarters of `bytes` to all of it, shorter by whole doubles. */
static size_t varied_block(size_t bytes, int from, int to)
{
    const int pair[] = {from, to};
    size_t choices = bytes / 4 / sizeof(double) + 1;

    return bytes - sizeof(double) * (hash_bytes(HASH_SEED, pair, sizeof pair) % choices);
}

/* MPI wants the vectors that two groups scatter to be equally long, though the groups are not. */
static size_t scattered_block(const traffic_t *traffic, int to)
{
    size_t own = (size_t)traffic_group(traffic, to).count;
    size_t remote = (size_t)remote_group(traffic, to).count;

    if (own == remote)
        return traffic->bytes;
    return divide_up(traffic->bytes / sizeof(double), max_size(own, remote)) * remote *
           sizeof(double);
}

size_t traffic_offer(const traffic_t *traffic, int from, int to)
{
    const workload_t *workload = traffic->workload;

    if (workload->sizes == BLOCKS_VARIED)
        return varied_block(traffic->bytes, from, to);
    if (workload->sizes == BLOCKS_NEIGHBOURS && !are_adjacent(traffic, from, to))
        return 0;
    if (workload->sizes == BLOCKS_UNEVEN)
        return traffic->bytes * (size_t)(from % 3);
    if (workload->sizes == BLOCKS_HALO && !are_adjacent_in_grid(from, to))
        return 0;
    if (workload_row(workload)->effect == EFFECT_REDUCE && !workload_shares(workload))
        return scattered_block(traffic, to);
    return traffic->bytes;
}

static bool gets_from(const traffic_t *traffic, int from, int to)
{
    group_t remote = remote_group(traffic, to);

    switch (workload_row(traffic->workload)->partners) {
    case PARTNERS_NEIGHBOURS:
        return are_adjacent(traffic, from, to);
    case PARTNERS_UP_TO_SELF:
        return from <= to;
    case PARTNERS_BELOW_SELF:
        return from < to;
    case PARTNERS_ALL:
        break;
    }
    return from >= remote.first && from < remote.first + remote.count;
}

size_t traffic_block(const traffic_t *traffic, int turn, int from, int to)
{
    const operation_row_t *row = workload_row(traffic->workload);
    bool root_gives = side_is_root(row->gives) || traffic->workload->sizes == BLOCKS_SKEWED;
    int root = traffic_root(traffic, turn);

    if ((root_gives && from != root) || (side_is_root(row->gets) && to != root))
        return 0;
    return gets_from(traffic, from, to) ? traffic_offer(traffic, from, to) : 0;
}

bool traffic_fits(const traffic_t *traffic)
{
    const operation_row_t *row = workload_row(traffic->workload);
    block_sizes_t sizes = traffic->workload->sizes;
    int blocks = traffic->ranks;

    if (sizes == BLOCKS_NEIGHBOURS || row->partners == PARTNERS_NEIGHBOURS)
        blocks = 2;
    if (sizes == BLOCKS_SKEWED || (!side_is_each(row->gives) && !side_is_each(row->gets)))
        blocks = 1;
    return traffic->bytes <= (size_t)(INT_MAX / blocks);
}
