/* Alltoall blocks that go straight from their source to their destination. */
#ifndef NEWCOLL_PATTERNS_DIRECT_H
#define NEWCOLL_PATTERNS_DIRECT_H

#include "core/patterns/segments.h"

/* Says which blocks travel some other way. The sender of a block decides that, by its size. Its
 * receiver may name more room than is sent, so where sizes differ it must have been told. */
typedef struct {
    bool (*sends)(const call_t *call, int peer, size_t bytes);
    bool (*receives)(const void *context, int peer);
    const void *context;
} routing_t;

/* The largest block to route through other ranks, if one of them may hold `blocks` of those. */
size_t routing_limit(const call_t *call, size_t blocks);

/* Whether the transport had better not cut a block either. */
bool blocks_go_whole(const call_t *call);

/* The segments in which a block goes to or comes from `peer`. A receiver that names more room than
 * is sent would wait for too many, so a block is one message unless all ranks know its size, or the
 * user has set a segment size. */
stream_t block_stream(const call_t *call, int peer, range_t block);

/* For plan->fragment. Where a receiver may name more room than is sent, the plan cannot cut a
 * block. */
size_t block_fragment(const call_t *call);

/* Moves the own block, and every other one that `routing` (which may be NULL) leaves. In place, it
 * uses no more scratch than the tuning allows. */
void plan_direct_blocks(plan_t *plan, const call_t *call, const routing_t *routing);

#endif
