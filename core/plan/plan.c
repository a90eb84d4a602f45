#include "core/plan/plan.h"

#include <stdlib.h>
#include <string.h>

void plan_reset(plan_t *plan)
{
    plan->count = plan->scratch_bytes = plan->notes_bytes = plan->longest_message = 0;
    plan->reader_count = 0;
    plan->part_scratch = (range_t){SPACE_SCRATCH, 0, 0};
    plan->window = 0;
    plan->fragment = 0;
    plan->paced = plan->whole_blocks = plan->failed = plan->truncates = false;
    plan->by_node.layout = NULL;
}

void plan_free(plan_t *plan)
{
    if (plan->inner)
        plan_free(plan->inner);
    free(plan->inner);
    region_free(&plan->step_memory);
    region_free(&plan->reader_memory);
    region_free(&plan->workspace);
    region_free(&plan->notes);
    *plan = (plan_t){0};
}

size_t plan_footprint(const plan_t *plan)
{
    return plan->step_memory.bytes + plan->reader_memory.bytes + plan->workspace.bytes +
           plan->notes.bytes + (plan->inner ? sizeof *plan + plan_footprint(plan->inner) : 0);
}

static void *reserve(plan_t *plan, region_t *region, size_t bytes)
{
    void *memory = region_reserve(region, bytes);

    plan->failed |= !memory;
    return memory;
}

void plan_append(plan_t *plan, step_t step)
{
    if (plan->failed)
        return;

    step_t *steps = reserve(plan, &plan->step_memory, (plan->count + 1) * sizeof step);
    if (steps) {
        plan->steps = steps;
        steps[plan->count++] = step;
    }
    if (!step_is_local(&step))
        plan->longest_message = max_size(plan->longest_message, step.range.bytes);
}

static void append_unless_empty(plan_t *plan, step_t step)
{
    if (step.range.bytes > 0)
        plan_append(plan, step);
}

void plan_send(plan_t *plan, int peer, range_t range)
{
    append_unless_empty(plan, (step_t){.kind = STEP_SEND, .peer = peer, .range = range});
}

void plan_receive(plan_t *plan, int peer, range_t range)
{
    append_unless_empty(plan, (step_t){.kind = STEP_RECEIVE, .peer = peer, .range = range});
}

int *plan_readers(plan_t *plan, int count)
{
    size_t entries = plan->reader_count + (size_t)count;
    int *all = reserve(plan, &plan->reader_memory, entries * sizeof *all);

    plan->readers = all ? all : plan->readers;
    return all ? all + plan->reader_count : NULL;
}

/* A plan shares with few different sets of readers, and keeps each once. */
static int place_of_readers(plan_t *plan, const int *readers, int count)
{
    size_t bytes = (size_t)count * sizeof *readers, first = 0;

    for (; first + (size_t)count <= plan->reader_count; first++)
        if (plan->readers[first] == *readers && memcmp(plan->readers + first, readers, bytes) == 0)
            return (int)first;

    first = plan->reader_count;
    int *place = plan_readers(plan, count);
    if (place) {
        memmove(place, readers, bytes);
        plan->reader_count += (size_t)count;
    }
    return (int)first;
}

step_t plan_share_step(plan_t *plan, const int *readers, int count)
{
    if (count == 1)
        return (step_t){.kind = STEP_SEND, .peer = *readers};
    return (step_t){
        .kind = STEP_SHARE, .peer = place_of_readers(plan, readers, count), .readers = count};
}

void plan_share(plan_t *plan, const int *readers, int count, range_t range)
{
    if (count == 0 || range.bytes == 0)
        return;

    step_t step = plan_share_step(plan, readers, count);
    step.range = range;
    plan_append(plan, step);
}

void plan_share_on_node(plan_t *plan, const call_t *call, range_t range)
{
    int node = layout_node(call->layout, call->rank), width = layout_width(call->layout, node);
    int *readers = width > 1 && range.bytes > 0 ? plan_readers(plan, width) : NULL, count = 0;

    for (int i = 0; readers && i < width; i++) {
        readers[count] = layout_member(call->layout, node, i);
        count += readers[count] != call->rank;
    }
    plan_share(plan, readers, count, range);
}

void plan_reduce(plan_t *plan, range_t left, range_t right, range_t target)
{
    append_unless_empty(
        plan, (step_t){.kind = STEP_REDUCE, .range = target, .source = left, .right = right});
}

void plan_receive_reduce(plan_t *plan, int peer, operand_t message, range_t other, range_t target)
{
    append_unless_empty(plan, (step_t){.kind = STEP_RECEIVE,
                                       .operand = message,
                                       .peer = peer,
                                       .range = target,
                                       .source = other});
}

void plan_signal(plan_t *plan, int peer)
{
    plan_append(plan, (step_t){.kind = STEP_SEND, .peer = peer});
}

void plan_await(plan_t *plan, int peer)
{
    plan_append(plan, (step_t){.kind = STEP_RECEIVE, .peer = peer});
}

static bool follows(range_t next, range_t previous)
{
    return next.space == previous.space && next.offset == range_end(previous);
}

void plan_copy(plan_t *plan, range_t source, range_t target)
{
    plan->truncates |= source.bytes > target.bytes;
    source.bytes = target.bytes = min_size(source.bytes, target.bytes);
    if (source.space == target.space && source.offset == target.offset)
        return;

    step_t *last = plan->count ? &plan->steps[plan->count - 1] : NULL;
    if (last && last->kind == STEP_COPY && follows(source, last->source) &&
        follows(target, last->range)) {
        step_t joined = *last;

        joined.source.bytes = joined.range.bytes += target.bytes;
        if (!ranges_meet(joined.source, joined.range)) {
            *last = joined;
            return;
        }
    }
    append_unless_empty(plan, (step_t){.kind = STEP_COPY, .range = target, .source = source});
}

void plan_gap(plan_t *plan)
{
    gaps_t *gaps = plan->gaps;
    size_t *places = gaps ? reserve(plan, &gaps->places, (gaps->count + 1) * sizeof *places) : NULL;

    if (places)
        places[gaps->count++] = plan->count;
}

range_t plan_scratch(plan_t *plan, size_t bytes)
{
    plan->scratch_bytes += bytes;
    return (range_t){SPACE_SCRATCH, plan->scratch_bytes - bytes, bytes};
}

void *plan_workspace(plan_t *plan, size_t bytes)
{
    return reserve(plan, &plan->workspace, bytes);
}

void *plan_more_notes(plan_t *plan, size_t kept, size_t bytes)
{
    char *notes = reserve(plan, &plan->notes, bytes);

    plan->notes_bytes = bytes;
    if (notes)
        memset(notes + kept, 0, bytes - kept);
    return notes;
}

void *plan_notes(plan_t *plan, size_t bytes)
{
    return plan_more_notes(plan, 0, bytes);
}

void plan_order_by_node(plan_t *plan, const layout_t *layout, blocks_t plain, blocks_t sorted)
{
    plan->by_node.layout = layout;
    plan->by_node.plain = plain;
    plan->by_node.sorted = sorted;
}

range_t plan_locate_by_node(const plan_t *plan, range_t range)
{
    const layout_t *layout = plan->by_node.layout;
    int position = blocks_find(plan->by_node.sorted, layout->size, range.offset);
    int rank = layout_rank_at(layout, position);

    return range_part(blocks_range(plan->by_node.plain, SPACE_OUTPUT, rank, rank + 1),
                      range.offset - blocks_start(plan->by_node.sorted, position), range.bytes);
}
