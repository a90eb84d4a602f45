#include "core/patterns/slices.h"

#include "core/plan/part.h"

static const size_t smallest_slice = 512 * KIB, largest_slice = 8 * MIB;
static const size_t slice_a_leader = 128 * KIB;

size_t slice_count(const call_t *call, range_t vector, int leaders)
{
    if (!call->commutes)
        return vector.bytes > 0;

    size_t bytes =
        min_size(max_size((size_t)leaders * slice_a_leader, smallest_slice), largest_slice);

    return divide_up(vector.bytes, max_size(bytes, call->element));
}

slices_t plan_slices(plan_t *plan, const call_t *call, int leaders, bool holds)
{
    size_t count = slice_count(call, own_vector(call), leaders);
    size_t longest = count ? even_part(call, own_vector(call), 0, count).bytes : 0;

    return (slices_t){count, plan_slots(plan, holds ? min_size(count, 2) : 0, longest)};
}

size_t packed_bytes(const call_t *call, size_t slices)
{
    size_t bytes = 0;

    for (int rank = 0; slices && rank < call->size; rank++)
        bytes += even_part(call, input_block(call, rank), 0, slices).bytes;
    return bytes;
}

void plan_pack(plan_t *plan, range_t part, range_t packed, size_t *end)
{
    plan_copy(plan, part, range_part(packed, *end, part.bytes));
    *end += part.bytes;
}

range_t plan_group_total(plan_t *plan, const call_t *call, slices_t slices, size_t index)
{
    group_t all = group_of_all(call->layout, call->rank, 0);
    range_t slice = even_part(call, own_vector(call), index, slices.count);
    range_t total = slot_at(slices.slots, index, slice.bytes);

    plan_part(plan, call, reduce_within(&all, slice, total));
    return total;
}

/* The part of `rank`'s block that lies in `slice`, counted from the start of the vector. */
static range_t overlap(const call_t *call, int rank, range_t slice)
{
    range_t block = input_block(call, rank);
    size_t start = max_size(block.offset, slice.offset);

    return range_part(block, start - block.offset, max_size(range_end(slice), start) - start);
}

void plan_hand_out(plan_t *plan, const call_t *call, range_t slice, range_t total)
{
    range_t own = overlap(call, call->rank, slice);
    range_t result =
        range_part(own_output(call), own.offset - input_block(call, call->rank).offset, own.bytes);

    if (call->rank != 0) {
        plan_receive(plan, 0, result);
        return;
    }
    plan_copy(plan, range_take(&total, own.bytes), result);
    for (int rank = 1; rank < call->size; rank++)
        plan_send(plan, rank, range_take(&total, overlap(call, rank, slice).bytes));
}
