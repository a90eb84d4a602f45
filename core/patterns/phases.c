#include "core/patterns/phases.h"

enum { MOST_PIECES = 16, MOST_SEGMENTS = 1024 };

/* A piece has so much for each rank of a node, who may divide its work. */
static const size_t piece_a_rank = 32 * KIB;

/* A leader inside a node passes one segment on while the next is written. */
static const size_t level_segment = 64 * KIB;

static void plan_only_slice(plan_t *plan, const call_t *call, const phases_t *phases)
{
    const piece_t whole = {.count = 1};

    phases->combine(phases->context, whole);
    plan_part(plan, call, phases->between(phases->context, 0));
    if (phases->hand_out)
        phases->hand_out(phases->context, whole);
}

static void plan_overlapped(plan_t *plan, const call_t *call, const phases_t *phases)
{
    size_t slices = phases->slices, piece = (size_t)call->layout->widest * piece_a_rank;
    size_t pieces = min_size(divide_up(own_vector(call).bytes / slices + 1, piece), MOST_PIECES);
    strand_t between = {0};

    for (size_t turn = 0; turn < slices + 2; turn++) {
        if (turn >= 1 && turn <= slices)
            strand_build(&between, plan, call, phases->between(phases->context, turn - 1));
        for (size_t i = 0; i < pieces; i++) {
            strand_advance(&between, plan, 2 * i, 2 * pieces);
            if (turn < slices)
                phases->combine(phases->context, (piece_t){turn, i, pieces});
            strand_advance(&between, plan, 2 * i + 1, 2 * pieces);
            if (turn >= 2 && phases->hand_out)
                phases->hand_out(phases->context, (piece_t){turn - 2, i, pieces});
        }
        strand_advance(&between, plan, 1, 1);
    }
    strand_free(&between);
}

void plan_phases(plan_t *plan, const call_t *call, const phases_t *phases)
{
    if (phases->slices == 1)
        plan_only_slice(plan, call, phases);
    else if (phases->slices > 1)
        plan_overlapped(plan, call, phases);
}

void plan_node_reduce(plan_t *plan, const call_t *call, range_t input, range_t output)
{
    const layout_t *layout = call->layout;
    int top = node_level(layout);
    group_t own = group_of_domain(layout, node_reduce_level(call), call->rank, call->root);

    plan_part(plan, call, reduce_within(&own, input, output));
    if (node_reduce_level(call) < top) {
        group_t sockets = group_at(layout, top, call->rank, call->root);

        plan_part(plan, call, reduce_within(&sockets, output, output));
    }
}

void plan_node_bcast(plan_t *plan, const call_t *call, range_t range)
{
    int top = node_level(call->layout);
    size_t segments = top ? min_size(divide_up(range.bytes, level_segment), MOST_SEGMENTS) : 1;

    for (size_t i = 0; i < segments; i++) {
        for (int level = top; level >= 0; level--) {
            group_t group = group_at(call->layout, level, call->rank, 0);

            plan_part(plan, call, bcast_within(&group, even_part(call, range, i, segments)));
        }
    }
}
