#include "core/plan/part.h"

#include <stdlib.h>

#include "core/base/memory.h"

static blocks_t blocks_of(const part_t *part, side_t side, range_t buffer)
{
    return side_is_each(side) ? part->blocks : (blocks_t){.each = buffer.bytes};
}

static void build_inner(plan_t *inner, const call_t *whole, const part_t *part)
{
    const operation_row_t *row = &operations[part->operation];
    const layout_t layout = group_layout(part->group);
    call_t call = *whole;

    call.operation = part->operation;
    call.rank = part->group->own;
    call.size = part->group->size;
    call.remote_size = 0;
    call.root = operation_has_root(part->operation) ? part->group->leader : 0;
    call.in_place = part->in_place;
    call.input = blocks_of(part, row->gives, part->input);
    call.output = blocks_of(part, row->gets, part->output);
    call.layout = part->group->kind == GROUP_WHOLE ? part->group->layout : &layout;
    call.survey = NULL;
    plan_reset(inner);
    (part->build ? part->build : whole->tuning->delegate)(inner, &call);
}

/* Makes the parts' scratch at least this large, where it is if nothing lies behind it. */
static void widen_scratch(plan_t *plan, size_t bytes)
{
    if (bytes <= plan->part_scratch.bytes)
        return;
    if (range_end(plan->part_scratch) == plan->scratch_bytes)
        plan->scratch_bytes -= plan->part_scratch.bytes;
    plan->part_scratch = plan_scratch(plan, bytes);
}

static range_t placed(const plan_t *plan, const part_t *part, range_t range)
{
    if (range.bytes == 0 || range.space == SPACE_BY_NODE)
        return range;

    range_t base = range.space == SPACE_INPUT    ? part->input
                   : range.space == SPACE_OUTPUT ? part->output
                                                 : plan->part_scratch;
    return (range_t){base.space, base.offset + range.offset, range.bytes};
}

/* A broadcast cuts its message anywhere, but a reduction's ranges must end on elements. Both
 * ends of a message have it at the same offset, and so move its cuts alike. */
static void cut_on_elements(plan_t *inner, size_t element)
{
    size_t kept = 0;

    for (size_t i = 0; i < inner->count; i++) {
        step_t step = inner->steps[i];
        size_t end = range_end(step.range) / element * element;

        step.range.offset -= step.range.offset % element;
        step.range.bytes = end - step.range.offset;
        if (step.range.bytes > 0)
            inner->steps[kept++] = step;
    }
    inner->count = kept;
}

static void translate(plan_t *plan, const part_t *part, plan_t *inner)
{
    for (size_t i = 0; i < inner->reader_count; i++)
        inner->readers[i] = group_rank(part->group, inner->readers[i]);
    for (size_t i = 0; i < inner->count; i++) {
        step_t *step = &inner->steps[i];

        if (step->kind == STEP_SHARE)
            step->peer = plan_share_step(plan, step_peers(inner, step), step->readers).peer;
        else if (!step_is_local(step))
            step->peer = group_rank(part->group, step->peer);
        step->range = placed(plan, part, step->range);
        step->source = placed(plan, part, step->source);
        step->right = placed(plan, part, step->right);
    }
}

steps_t plan_part_steps(plan_t *plan, const call_t *call, part_t part)
{
    if (part.group->own == NO_MEMBER || plan->failed)
        return (steps_t){0};
    if (!plan->inner)
        plan->inner = memory_calloc(sizeof *plan);

    plan_t *inner = plan->inner;
    if (inner)
        build_inner(inner, call, &part);
    if (!inner || inner->failed) {
        plan->failed = true;
        return (steps_t){0};
    }

    plan->window = inner->window ? inner->window : plan->window;
    plan->paced |= inner->paced;
    plan->truncates |= inner->truncates;
    if (inner->by_node.layout && part.group->kind == GROUP_WHOLE)
        plan->by_node = inner->by_node;
    if (operation_reduces(call->operation) && part.operation == OP_BCAST && call->element > 1)
        cut_on_elements(inner, call->element);
    widen_scratch(plan, inner->scratch_bytes);
    translate(plan, &part, inner);
    return (steps_t){inner->steps, inner->count};
}

void plan_part(plan_t *plan, const call_t *call, part_t part)
{
    steps_t built = plan_part_steps(plan, call, part);

    for (size_t i = 0; i < built.count; i++)
        plan_append(plan, built.steps[i]);
}

void strand_build(strand_t *strand, plan_t *plan, const call_t *call, part_t part)
{
    plan_t *inner = plan->inner;
    range_t scratch = plan->part_scratch;

    strand->gaps.count = strand->appended = 0;
    strand->inner.gaps = &strand->gaps;
    plan->inner = &strand->inner;
    plan->part_scratch = strand->scratch;
    strand->built = plan_part_steps(plan, call, part);
    strand->scratch = plan->part_scratch;
    plan->part_scratch = scratch;
    plan->inner = inner;
}

void strand_advance(strand_t *strand, plan_t *plan, size_t done, size_t total)
{
    const size_t *places = strand->gaps.places.data;
    size_t gap = done * strand->gaps.count / total;
    size_t end = min_size(gap < strand->gaps.count ? places[gap] : SIZE_MAX, strand->built.count);

    while (strand->appended < end)
        plan_append(plan, strand->built.steps[strand->appended++]);
}

void strand_free(strand_t *strand)
{
    plan_free(&strand->inner);
    region_free(&strand->gaps.places);
}
