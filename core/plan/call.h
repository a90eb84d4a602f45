/* One rank's view of one collective call: all that an algorithm may know.
 * A call owns nothing that it points to.
 */
#ifndef NEWCOLL_PLAN_CALL_H
#define NEWCOLL_PLAN_CALL_H

#include "core/op/operation.h"
#include "core/plan/range.h"
#include "core/topology/layout.h"

/* The `root` of a call between groups, on the root itself and on the rest of its group. Those have
 * no part in the call, and build no plan. */
enum { ROOT_HERE = -1, ROOT_ELSEWHERE = -2 };

enum { NO_NEIGHBOUR = -1 };

/* A rank's edges, in the order of its blocks. The k-th edge to a rank is that rank's k-th edge from
 * here, but on a grid what leaves by edge e arrives by edge e ^ 1. */
typedef struct {
    int in_count, out_count;
    const int *sources, *destinations; /* ranks, or NO_NEIGHBOUR */
    bool grid;
} neighbours_t;

struct plan;
struct call;

/* Settings that every rank has alike. */
typedef struct tuning {
    size_t latency_ns;     /* what one more message costs between nodes */
    size_t bandwidth_mbit; /* of a node's link, each way */
    size_t scratch_limit;  /* for an exchange in place */
    size_t bundle_limit;   /* the largest block that travels through other ranks */
    size_t reproducible;   /* 1: a reduction's bits may not depend on the placement */
    /* Builds a part of a composed call with the algorithm that the rules give for that part. */
    void (*delegate)(struct plan *plan, const struct call *part);
} tuning_t;

typedef struct call {
    operation_t operation;
    int rank, size;  /* in the own group */
    int remote_size; /* 0 on an intra-communicator */
    int root;        /* 0 if the operation has none */
    bool in_place;
    blocks_t input, output; /* as many as call_blocks says */
    size_t element;         /* bytes of one, in a reduction: its ranges begin and end on them */
    bool commutes;          /* the reduction's operation does */
    /* These two are alike on all ranks. They let receivers name more room than is sent: */
    bool sends_empty_blocks; /* for an empty block too */
    bool has_loose_sizes;    /* in a gather or scatter, as in its v form */
    const neighbours_t *neighbours;
    const layout_t *layout; /* of the own group */
    const tuning_t *tuning;
    size_t segment;     /* 0: from the cost model */
    int radix;          /* 0: the algorithm's own */
    const void *survey; /* the notes of the algorithm's survey, once that has run */
} call_t;

static inline const operation_row_t *call_row(const call_t *call)
{
    return &operations[call->operation];
}

static inline kind_t call_kind(const call_t *call)
{
    return kind_of(call->operation, call->remote_size > 0);
}

/* Whether every rank knows the size of every block. */
static inline bool call_is_sized(const call_t *call)
{
    return kind_is_sized(call_kind(call)) && !call->has_loose_sizes;
}

/* Of an operation that has a root. */
static inline bool call_is_root(const call_t *call)
{
    return call->root == (call->remote_size ? ROOT_HERE : call->rank);
}

/* Of a rank of the own group. */
static inline bool is_on_own_node(const call_t *call, int rank)
{
    return layout_node(call->layout, rank) == layout_node(call->layout, call->rank);
}

/* Of a scan: whether a rank's own input is part of its result. */
static inline bool call_is_inclusive(const call_t *call)
{
    return call_row(call)->partners == PARTNERS_UP_TO_SELF;
}

/* How many ranks the call exchanges blocks with. */
static inline int call_partners(const call_t *call)
{
    return call->remote_size ? call->remote_size : call->size;
}

/* How many blocks this rank gives (SPACE_INPUT) or gets (SPACE_OUTPUT), in place or not. */
static inline int call_blocks(const call_t *call, space_t space)
{
    const operation_row_t *row = call_row(call);
    side_t side = space == SPACE_INPUT ? row->gives : row->gets;

    if (side == SIDE_NONE || (side_is_root(side) ? !call_is_root(call) : call->root < 0))
        return 0;
    if (!side_is_each(side))
        return 1;
    if (row->partners == PARTNERS_NEIGHBOURS)
        return space == SPACE_INPUT ? call->neighbours->out_count : call->neighbours->in_count;
    return row->effect == EFFECT_REDUCE ? call->size : call_partners(call);
}

/* Whether what this rank gives lies in its output. A reduce_scatter's whole vector then lies
 * there, cut as `input` says, and its result goes to the start. */
static inline bool call_gives_from_output(const call_t *call)
{
    in_place_t in_place = call_row(call)->in_place;

    return in_place == IN_PLACE_ALWAYS || (in_place == IN_PLACE_SEND && call->in_place);
}

/* Whether Open MPI may have dropped this neighbour exchange on other ranks, as it does where the
 * one count is 0. On a grid the call is then empty everywhere, but on a graph other ranks may have
 * data. All ranks that are in the call get the same answer. */
static inline bool call_may_lack_ranks(const call_t *call)
{
    const operation_row_t *row = call_row(call);

    return row->partners == PARTNERS_NEIGHBOURS && row->sizes == SIZES_EQUAL &&
           (!call->neighbours->grid || (call->input.each == 0 && call->output.each == 0));
}

/* Steps number the remote group's ranks after the own group's. */
static inline int remote_peer(const call_t *call, int remote_rank)
{
    return call->size + remote_rank;
}

static inline range_t output_blocks(const call_t *call, int first, int end)
{
    return blocks_range(call->output, SPACE_OUTPUT, first, end);
}

static inline range_t output_block(const call_t *call, int index)
{
    return output_blocks(call, index, index + 1);
}

/* What this rank gives to ranks `first` up to `end`, wherever that lies. */
static inline range_t input_blocks(const call_t *call, int first, int end)
{
    if (!call_gives_from_output(call))
        return blocks_range(call->input, SPACE_INPUT, first, end);

    bool scatters = side_is_each(call_row(call)->gives) && !side_is_each(call_row(call)->gets);
    return blocks_range(scatters ? call->input : call->output, SPACE_OUTPUT, first, end);
}

static inline range_t input_block(const call_t *call, int index)
{
    return input_blocks(call, index, index + 1);
}

/* What this rank gives, where that is one block. */
static inline range_t own_input(const call_t *call)
{
    return input_block(call, call->in_place && side_is_each(call_row(call)->gets) ? call->rank : 0);
}

/* Where this rank's result goes, where that is one block. */
static inline range_t own_output(const call_t *call)
{
    bool stays = call->in_place && call_row(call)->in_place == IN_PLACE_RECEIVE;

    return stays ? input_block(call, call->rank) : output_block(call, 0);
}

/* What a broadcast spreads. */
static inline range_t message(const call_t *call)
{
    return output_block(call, 0);
}

#endif
