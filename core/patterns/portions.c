#include "core/patterns/portions.h"

/* One slice in each phase. */
enum { SLICES_AT_ONCE = 3 };

/* The first portion that `member` of an innermost domain holds, or else a later member. */
static int first_held(const portions_t *portions, int member)
{
    return (int)divide_up((size_t)member * (size_t)portions->count,
                          (size_t)portions->innermost.group.size);
}

static range_t portion_in(const portions_t *portions, range_t vector, size_t slice, int index)
{
    const call_t *call = portions->call;

    return even_part(call, even_part(call, vector, slice, portions->slices), (size_t)index,
                     (size_t)portions->count);
}

static range_t operand_of(const portions_t *portions, size_t slice, int index)
{
    const size_t *starts = portions->starts;

    if (!starts)
        return portion_in(portions, own_input(portions->call), slice, index);
    return range_part(slot_at(portions->slots, slice, portions->slots.each), starts[index],
                      starts[index + 1] - starts[index]);
}

portions_t portions_of(plan_t *plan, const call_t *call)
{
    const layout_t *layout = call->layout;
    int count = leader_count(layout);
    portions_t portions = {
        .plan = plan,
        .call = call,
        .slices = max_size(slice_count(call, own_vector(call), layout->nodes * count), 1),
        .count = count,
        .innermost.group = group_at(layout, 0, call->rank, call->rank)};

    portions.first = first_held(&portions, portions.innermost.group.own);
    portions.end = first_held(&portions, portions.innermost.group.own + 1);
    portions.leaders = group_of_leaders(
        layout, (portion_t){min_int(portions.first, count - 1), count}, call->rank, call->root);
    return portions;
}

void plan_portions_spare(portions_t *portions, size_t longest_portion)
{
    portions->innermost =
        plan_partition_on_node(portions->plan, portions->call, &portions->innermost.group,
                               (range_t){.bytes = longest_portion});
}

portions_t plan_portions(plan_t *plan, const call_t *call)
{
    portions_t portions = portions_of(plan, call);
    size_t longest = operand_of(&portions, 0, 0).bytes;
    size_t slots =
        portions.leaders.own == NO_MEMBER ? 1 : min_size(portions.slices, SLICES_AT_ONCE);

    plan_portions_spare(&portions, longest);
    if (call_blocks(call, SPACE_OUTPUT) == 0)
        portions.slots = plan_slots(plan, slots, (size_t)(portions.end - portions.first) * longest);
    return portions;
}

range_t portion_kept(const portions_t *portions, size_t slice, int index)
{
    const call_t *call = portions->call;

    if (portions->starts)
        return operand_of(portions, slice, index);
    if (call_blocks(call, SPACE_OUTPUT) > 0)
        return portion_in(portions, own_output(call), slice, index);
    if (index < portions->first || index >= portions->end)
        return (range_t){0};

    size_t each = portions->slots.each / (size_t)(portions->end - portions->first);
    return range_part(slot_at(portions->slots, slice, portions->slots.each),
                      (size_t)(index - portions->first) * each,
                      operand_of(portions, slice, index).bytes);
}

static range_t piece_kept(const portions_t *portions, piece_t piece, int index)
{
    return piece_in(portions->call, portion_kept(portions, piece.slice, index), piece);
}

/* Every member of the innermost domain combines the `nth` of the portions that it holds. */
static void trade(const portions_t *portions, piece_t piece, int nth)
{
    const call_t *call = portions->call;
    partition_t partition = portions->innermost;
    range_t blocks[WIDEST_DOMAIN] = {{0}}, target = {0};
    size_t longest = 0;

    for (int member = 0; member < partition.group.size; member++) {
        int index = first_held(portions, member) + nth;

        if (index < first_held(portions, member + 1))
            blocks[member] = piece_in(call, operand_of(portions, piece.slice, index), piece);
        longest = max_size(longest, blocks[member].bytes);
    }
    if (portions->first + nth < portions->end)
        target = piece_kept(portions, piece, portions->first + nth);
    partition.blocks = blocks;
    for (size_t i = 0; i * partition.segments.bytes < longest; i++)
        plan_partition_segment(&partition, i, segment_in(target, partition.segments, i));
}

static group_t holders_at(const portions_t *portions, int level, int index)
{
    return group_of_holders(portions->call->layout, (portion_t){index, portions->count}, level,
                            portions->call->rank);
}

void plan_portions_combine(const void *context, piece_t piece)
{
    const portions_t *portions = context;

    for (int nth = 0; nth * portions->innermost.group.size < portions->count; nth++)
        trade(portions, piece, nth);
    for (int level = 1; level <= node_level(portions->call->layout); level++) {
        for (int index = portions->first; index < portions->end; index++) {
            group_t holders = holders_at(portions, level, index);
            range_t kept = piece_kept(portions, piece, index);

            plan_part(portions->plan, portions->call, reduce_within(&holders, kept, kept));
        }
    }
}

static void share(const portions_t *portions, const group_t *group, range_t range)
{
    int readers[WIDEST_DOMAIN], count = 0;

    if (group->own == NO_MEMBER)
        return;
    if (group->own != group->leader) {
        plan_receive(portions->plan, group_rank(group, group->leader), range);
        return;
    }
    for (int member = 0; member < group->size; member++)
        if (member != group->own)
            readers[count++] = group_rank(group, member);
    plan_share(portions->plan, readers, count, range);
}

void plan_portions_spread(const void *context, piece_t piece)
{
    const portions_t *portions = context;
    group_t innermost = portions->innermost.group;

    for (int level = node_level(portions->call->layout); level >= 1; level--) {
        for (int index = portions->first; index < portions->end; index++) {
            group_t holders = holders_at(portions, level, index);

            share(portions, &holders, piece_kept(portions, piece, index));
        }
    }
    for (int index = 0; index < portions->count; index++) {
        innermost.leader = portion_seat((portion_t){index, portions->count}, innermost.size);
        share(portions, &innermost, piece_kept(portions, piece, index));
    }
}
