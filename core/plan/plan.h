/* A plan: one rank's sends, receives and copies for one call, and the verbs that build one.
 *
 * stepping.h says when a step may start. Messages between two ranks match in order. A plan must
 * finish with a window of one send and one receive, and with sends that block until matched.
 *
 * A zeroed plan is empty. It owns its memory and its first error, so builders neither clean up nor
 * check, and empty ranges make no step. One thread uses a plan at a time.
 */
#ifndef NEWCOLL_PLAN_PLAN_H
#define NEWCOLL_PLAN_PLAN_H

#include "core/base/region.h"
#include "core/plan/call.h"

typedef enum {
    STEP_SEND,
    STEP_SHARE, /* a send to several ranks of this node, written once; each of them receives it */
    STEP_RECEIVE,
    STEP_COPY,
    STEP_REDUCE
} step_kind_t;

/* Which operand a message is, if it is combined as it arrives. */
typedef enum { OPERAND_NONE, OPERAND_LEFT, OPERAND_RIGHT } operand_t;

typedef struct {
    step_kind_t kind;
    operand_t operand; /* of a receive */
    int peer;          /* for a share, its first place in the plan's `readers` */
    int readers;       /* of a share */
    range_t range;     /* what is sent, or else written; zeroed in a signal */
    range_t source;    /* of a copy; the left operand of a reduce; the other one of a receive */
    range_t right;     /* operand of a reduce */
} step_t;

typedef struct plan {
    step_t *steps;
    size_t count;
    size_t scratch_bytes;
    size_t notes_bytes;
    size_t longest_message;
    int window;        /* sends, and receives, in flight at most; 0 leaves it to the executor */
    bool paced;        /* sends to different peers should cross the link in list order */
    size_t fragment;   /* if not 0: between nodes, a sender had better cut a middling message so */
    bool whole_blocks; /* alike on all ranks: the long messages are each one block of a buffer */
    bool failed;       /* memory ran out while building */
    bool truncates;    /* a copy's source is longer than its target: the caller's sizes disagree */
    struct {
        const layout_t *layout;
        blocks_t sorted, plain;
    } by_node;
    int *readers;
    size_t reader_count;
    region_t step_memory, reader_memory, workspace, notes;
    struct plan *inner; /* where its parts are built */
    range_t part_scratch;
    struct gaps *gaps; /* NULL unless it is built for a strand (part.h) */
} plan_t;

/* How many steps lie before each gap of a plan. */
typedef struct gaps {
    size_t count;
    region_t places;
} gaps_t;

/* Empties the plan and keeps its memory. */
void plan_reset(plan_t *plan);
void plan_free(plan_t *plan);
size_t plan_footprint(const plan_t *plan);

void plan_send(plan_t *plan, int peer, range_t range);
void plan_receive(plan_t *plan, int peer, range_t range);
void plan_share(plan_t *plan, const int *readers, int count, range_t range);
void plan_copy(plan_t *plan, range_t source, range_t target);

/* A share with every other rank of the caller's node. */
void plan_share_on_node(plan_t *plan, const call_t *call, range_t range);

/* target = left op right. The target may be one of the operands, but not overlap one otherwise. */
void plan_reduce(plan_t *plan, range_t left, range_t right, range_t target);

/* The same, where one operand is a message, which then needs no place of its own: inside a node it
 * is combined straight out of shared memory. */
void plan_receive_reduce(plan_t *plan, int peer, operand_t message, range_t other, range_t target);

/* Messages with no bytes. A signal leaves only when every earlier await has ended. */
void plan_signal(plan_t *plan, int peer);
void plan_await(plan_t *plan, int peer);

/* A share with one reader or more, for plan_append. It is a signal until it is given a range. */
step_t plan_share_step(plan_t *plan, const int *readers, int count);

/* Appends the step as it is, even with an empty range. */
void plan_append(plan_t *plan, step_t step);

/* Marks a *gap*: a place at which a composed plan may put other work, while the last messages are
 * in flight. All ranks must mark equally many, and a message must have both its ends between the
 * same two. Only where all messages flow one way may a receive come a gap before its send. */
void plan_gap(plan_t *plan);

/* Fresh scratch for the steps to use. */
range_t plan_scratch(plan_t *plan, size_t bytes);

/* The calls below return NULL when memory is exhausted; the builder then just returns. */

/* Room to list the readers of the next plan_share. */
int *plan_readers(plan_t *plan, int count);

/* Memory for the builder's own tables, valid until the plan is reset. One request a plan. */
void *plan_workspace(plan_t *plan, size_t bytes);

/* Zeroed memory that stands for the output of a plan which exchanges facts, not user data. */
void *plan_notes(plan_t *plan, size_t bytes);

/* The same, but the first `kept` bytes are those from before the plan was reset. They may move. */
void *plan_more_notes(plan_t *plan, size_t kept, size_t bytes);

/* Defines SPACE_BY_NODE: `plain` are the output's blocks, `sorted` the same by position. */
void plan_order_by_node(plan_t *plan, const layout_t *layout, blocks_t plain, blocks_t sorted);

range_t plan_locate_by_node(const plan_t *plan, range_t range);

/* The longest start of `range` that is one run of the input, output or scratch. */
static inline range_t plan_locate(const plan_t *plan, range_t range)
{
    return range.space == SPACE_BY_NODE ? plan_locate_by_node(plan, range) : range;
}

static inline bool step_is_outgoing(const step_t *step)
{
    return step->kind == STEP_SEND || step->kind == STEP_SHARE;
}

static inline bool step_is_local(const step_t *step)
{
    return step->kind == STEP_COPY || step->kind == STEP_REDUCE;
}

/* An empty block that is received lies in the output, which tells it from a signal. */
static inline bool step_is_await(const step_t *step)
{
    return step->kind == STEP_RECEIVE && step->range.space == SPACE_INPUT && step->range.bytes == 0;
}

/* Whom a message goes to or comes from: step_peer_count ranks. */
static inline const int *step_peers(const plan_t *plan, const step_t *step)
{
    return step->kind == STEP_SHARE ? plan->readers + step->peer : &step->peer;
}

static inline int step_peer_count(const step_t *step)
{
    return step->kind == STEP_SHARE ? step->readers : !step_is_local(step);
}

#endif
