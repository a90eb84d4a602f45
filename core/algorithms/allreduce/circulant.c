/* The vector is cut into p parts, which are combined as in reduce_scatter's `circulant`, whose file
 * has an example. The same messages then go the other way, in the opposite order, with the finished
 * parts. All of it happens in the output, with no scratch. The operation must commute.
 *
 * Source: J. L. Träff, "Optimal, Non-pipelined Reduce-scatter and Allreduce Algorithms" (arXiv
 * 2410.14234).
 * Cost: 2 log2(p) rounds, and 2 n (p - 1) / p bytes each way. A run of parts that passes the last
 * rank takes two messages.
 */
#include "core/patterns/circulant.h"
#include "core/algorithms/algorithm.h"
#include "core/patterns/elements.h"
#include "core/patterns/ring.h"

/* `count` parts of the vector from the part `first`, counted round the end. */
typedef struct {
    int first, count;
} parts_t;

/* Parts stay in their places, so a run of them has a second piece if it passes the last rank. */
typedef enum { BEFORE_END, AFTER_END, PIECES } piece_t;

/* In the round with a skip, the ranks `behind` and `ahead` of this one by so much are its peers.
 * This rank's `near` parts are the `far` ones of the rank behind. */
typedef struct {
    int behind, ahead;
    parts_t near, far;
} round_t;

static range_t piece_of(const call_t *call, range_t vector, parts_t parts, piece_t piece)
{
    int before_end = min_int(parts.count, call->size - parts.first);
    int first = piece == BEFORE_END ? parts.first : 0;
    int count = piece == BEFORE_END ? before_end : parts.count - before_end;

    return even_parts(call, vector, (size_t)first, (size_t)first + (size_t)count,
                      (size_t)call->size);
}

static round_t round_at(const call_t *call, const circulant_t *graph, int k)
{
    int skip = graph->skip[k], count = graph->skip[k + 1] - skip;
    int ahead = ring_ahead(call->rank, skip, call->size);

    return (round_t){.behind = ring_behind(call->rank, skip, call->size),
                     .ahead = ahead,
                     .near = {call->rank, count},
                     .far = {ahead, count}};
}

/* This rank's partial results are in `held`, and the near ones end up in the output. */
static void combine(plan_t *plan, const call_t *call, round_t round, range_t held)
{
    for (piece_t piece = 0; piece < PIECES; piece++)
        plan_shift(plan, call, round.ahead,
                   (trade_t){.peer = round.behind,
                             .out = piece_of(call, held, round.far, piece),
                             .in = piece_of(call, own_output(call), round.near, piece),
                             .other = piece_of(call, held, round.near, piece),
                             .operand = OPERAND_LEFT});
    plan_gap(plan);
}

static void spread(plan_t *plan, const call_t *call, round_t round)
{
    for (piece_t piece = 0; piece < PIECES; piece++)
        plan_shift(plan, call, round.behind,
                   (trade_t){.peer = round.ahead,
                             .out = piece_of(call, own_output(call), round.near, piece),
                             .in = piece_of(call, own_output(call), round.far, piece)});
    plan_gap(plan);
}

/* Of an odd number of parts, the first round neither sends nor combines the middle one. */
static void keep_middle_part(plan_t *plan, const call_t *call)
{
    size_t middle = (size_t)ring_ahead(call->rank, call->size / 2, call->size);

    plan_copy(plan, even_part(call, own_input(call), middle, (size_t)call->size),
              even_part(call, own_output(call), middle, (size_t)call->size));
}

static void build(plan_t *plan, const call_t *call)
{
    circulant_t graph = circulant_graph(call->size);
    range_t held = own_input(call);

    if (call->size % 2)
        keep_middle_part(plan, call);
    for (int k = graph.period - 1; k >= 0; k--) {
        combine(plan, call, round_at(call, &graph, k), held);
        held = own_output(call);
    }
    for (int k = 0; k < graph.period; k++)
        spread(plan, call, round_at(call, &graph, k));
}

const algorithm_t allreduce_circulant = {
    .name = "circulant",
    .family = OP_ALLREDUCE,
    .summary = "A circulant reduce_scatter, and an allgather that retraces it: a ring's bytes in "
               "few rounds, for any number of ranks.",
    .cost = "2 log2(p) a + 2 (p - 1) n b / p",
    .parameters = USES_SEGMENT,
    .refuses = needs_to_commute,
    .build = build,
};
