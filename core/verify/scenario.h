/* One call as every rank sees it, made up in one process. */
#ifndef NEWCOLL_VERIFY_SCENARIO_H
#define NEWCOLL_VERIFY_SCENARIO_H

#include "core/algorithms/algorithm.h"

/* Ranks are numbered through the first group and on through the second, if there is one. */
typedef struct scenario {
    operation_t operation;
    const layout_t *groups[2];
    int root;      /* in the first group */
    bool in_place; /* where MPI allows it: with a root, only there */
    size_t bytes;  /* of every block, unless there is a `block_bytes` */
    /* For the v and w operations, and for two groups that send different amounts. A block that
     * goes to all, or comes from all, is asked for with `to` equal to `from`. */
    size_t (*block_bytes)(const struct scenario *scenario, int from, int to);
    /* Optional: how much more room `to` names for the block that `from` sends it, unless that is
     * empty and not sent. It is asked in a broadcast, and where not all ranks know the sizes. */
    size_t (*spare_bytes)(const struct scenario *scenario, int from, int to);
    bool sends_empty_blocks; /* heeded where not all ranks know the sizes */
    bool has_loose_sizes;    /* heeded in a gather or scatter */
    size_t element; /* of a reduction, whose blocks are rounded up to whole ones; 0 means 1 */
    bool commutes;
    const neighbours_t *neighbours; /* one for each rank */
    const tuning_t *tuning;
    const algorithm_t *algorithm;
    size_t segment;
    int radix;
    size_t memory_limit; /* for all ranks' plans together, unpacked; 0 for none */
} scenario_t;

typedef struct {
    call_t call;
    int first, remote_first; /* the number of rank 0 in its own group, and in the one it talks to */
    bool generous;           /* its call may name more room than is sent */
    bool idle;               /* of the root's group, between groups */
    plan_t survey, plan;
    region_t tables;
} participant_t;

int scenario_ranks(const scenario_t *scenario);

/* Fills in one rank's call. False when memory is exhausted; participant_free is due either way. */
bool participant_init(participant_t *participant, const scenario_t *scenario, int number);
void participant_free(participant_t *participant);

/* The number of a step's peer. */
static inline int participant_peer(const participant_t *participant, int peer)
{
    return peer < participant->call.size
               ? participant->first + peer
               : participant->remote_first + peer - participant->call.size;
}

#endif
