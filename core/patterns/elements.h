/* Cutting a reduction's vector on its elements, into pieces whose size is bounded, so that scratch
 * is too. Only an element may be larger.
 *
 * The function of an operation that does not commute may treat its vector as one record, since Open
 * MPI never cuts such a vector. Every step must then combine all of it, so it is one segment.
 */
#ifndef NEWCOLL_PATTERNS_ELEMENTS_H
#define NEWCOLL_PATTERNS_ELEMENTS_H

#include "core/patterns/segments.h"

enum { LARGEST_SEGMENT = 512 << 10 };

/* All that this rank gives. */
static inline range_t own_vector(const call_t *call)
{
    return input_blocks(call, 0, call_blocks(call, SPACE_INPUT));
}

/* Segments for the call's ranks, to pass through `depth` messages one after the other. */
segments_t vector_segments(const call_t *call, range_t whole, int depth);

/* Segments for some ranks of one node, if the operation commutes. */
segments_t node_segments(const call_t *call, range_t whole);

/* The same segment of another range. */
static inline range_t segment_in(range_t range, segments_t segments, size_t index)
{
    return range_part(range, index * segments.bytes, segments.bytes);
}

/* Parts `first` up to `end`, of `count` that differ by one element at most; the longer come first.
 */
range_t even_parts(const call_t *call, range_t whole, size_t first, size_t end, size_t count);

static inline range_t even_part(const call_t *call, range_t whole, size_t index, size_t count)
{
    return even_parts(call, whole, index, index + 1, count);
}

/* The part of the vector that `rank` combines: its block in a reduce_scatter, else an even part. */
range_t owned_block(const call_t *call, int rank);

/* The segments of the longest of those. */
segments_t owned_segments(const call_t *call);

/* Pieces of scratch, used in turn. */
typedef struct {
    range_t all;
    size_t each, count;
} slots_t;

slots_t plan_slots(plan_t *plan, size_t count, size_t bytes);

static inline range_t slot_at(slots_t slots, size_t turn, size_t bytes)
{
    return range_part(slots.all, turn % max_size(slots.count, 1) * slots.each, bytes);
}

/* Where a reduce_scatter builds its result. In place, the start of the buffer holds other ranks'
 * operands, and plan_scatter_end moves the result there. Programs expect the rest of the buffer to
 * stay as it was, so only a result that is too long for scratch replaces the rank's own block. */
range_t plan_scatter_result(plan_t *plan, const call_t *call);
void plan_scatter_end(plan_t *plan, const call_t *call, range_t result);

/* `segment` of this rank's input, where writing the output cannot touch it: in place, in `slot`. */
range_t plan_set_aside(plan_t *plan, const call_t *call, range_t segment, range_t slot);

/* An exchange with one peer. With an operand, what arrives is combined with `other`. */
typedef struct {
    int peer;
    range_t out, in, other;
    operand_t operand;
} trade_t;

/* The same, but `out` goes to the rank `to`. */
void plan_shift(plan_t *plan, const call_t *call, int to, trade_t trade);

static inline void plan_trade(plan_t *plan, const call_t *call, trade_t trade)
{
    plan_shift(plan, call, trade.peer, trade);
}

#endif
