/* A group's blocks, joined, are cut into one equal portion for each rank of the other group. Every
 * byte crosses once, over all ranks' links at the same time, and an allgather of the portions does
 * the rest. From two ranks with 6 bytes each to a group of three:
 *
 *     portion 0   bytes 0 to 3    from rank 0
 *     portion 1   bytes 4 to 7    half from rank 0, half from rank 1
 *     portion 2   bytes 8 to 11   from rank 1
 *
 * Where blocks differ in size, a survey tells each rank where its own lies among its group's.
 * A second one tells it whether every rank expects just the sizes that are sent. A program may name
 * more room than that, and the portions would then be cut differently at the two ends, so each
 * block goes straight to each rank.
 *
 * Source: the use of all links at once is the idea of Kang, Träff and others (EuroMPI 2018).
 * Cost: a rank sends its block once and receives one portion; then that of an allgather.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/segments.h"
#include "core/plan/part.h"

/* The part of one group's joined blocks that this rank sends, or receives. */
typedef struct {
    range_t rest;    /* as offsets into the joined blocks */
    size_t total;    /* of the joined blocks */
    blocks_t owners; /* who is at the other end of each byte */
} crossing_t;

/* Digests of a group's sizes: as they are sent, and as the other group's are expected. */
typedef struct {
    uint64_t sent, expected;
} digests_t;

/* The notes have one of these for each rank of the group, and then both groups' digests. */
typedef struct {
    size_t bytes;
    uint64_t expected;
} note_t;

static void survey(plan_t *plan, const call_t *call)
{
    note_t *notes = plan_notes(plan, (size_t)call->size * sizeof *notes);
    call_t part = *call;

    if (!notes)
        return;
    notes[call->rank] = (note_t){own_input(call).bytes, HASH_SEED};
    for (int rank = 0; rank < call->remote_size; rank++)
        notes[call->rank].expected = hash_bytes(
            notes[call->rank].expected, &(size_t){output_block(call, rank).bytes}, sizeof(size_t));
    part.remote_size = 0;
    part.in_place = true;
    part.output = (blocks_t){.each = sizeof *notes};
    allgather_bruck.build(plan, &part);
}

/* Ranks that expect different sizes leave a digest that no sizes have. */
static digests_t digests_of(const note_t *notes, int size)
{
    digests_t digests = {HASH_SEED, notes->expected};

    for (const note_t *note = notes; note < notes + size; note++) {
        digests.sent = hash_bytes(digests.sent, &note->bytes, sizeof note->bytes);
        digests.expected = note->expected == notes->expected ? digests.expected : 0;
    }
    return digests;
}

/* Each rank hears from one of the other group, whose ranks divide that work evenly. */
static void second_survey(plan_t *plan, const call_t *call)
{
    size_t kept = (size_t)call->size * sizeof(note_t);
    note_t *notes = plan_more_notes(plan, kept, kept + 2 * sizeof(digests_t));
    range_t own = {SPACE_OUTPUT, kept, sizeof(digests_t)};
    range_t other = {SPACE_OUTPUT, range_end(own), sizeof(digests_t)};

    if (!notes)
        return;
    *(digests_t *)(notes + call->size) = digests_of(notes, call->size);
    plan_receive(plan, remote_peer(call, call->rank % call->remote_size), other);
    for (int rank = call->rank; rank < call->remote_size; rank += call->size)
        plan_send(plan, remote_peer(call, rank), own);
}

static bool all_expect_what_is_sent(const call_t *call)
{
    const digests_t *own = (const digests_t *)((const note_t *)call->survey + call->size);
    const digests_t *other = own + 1;

    return own->sent == other->expected && other->sent == own->expected;
}

static crossing_t outgoing(const call_t *call)
{
    const note_t *notes = call->survey;
    size_t own = own_input(call).bytes;
    size_t before = notes ? 0 : own * (size_t)call->rank;
    size_t total = notes ? 0 : own * (size_t)call->size;

    for (int rank = 0; notes && rank < call->size; rank++) {
        before += rank < call->rank ? notes[rank].bytes : 0;
        total += notes[rank].bytes;
    }
    return (crossing_t){
        {SPACE_INPUT, before, own}, total, {.each = divide_up(total, (size_t)call->remote_size)}};
}

/* How far the crossing has come. Both directions advance at the same pace, which gives all
 * messages one order and so rules out a deadlock. */
static double fraction(const crossing_t *crossing)
{
    return crossing->rest.bytes ? (double)crossing->rest.offset / (double)crossing->total : 1;
}

static step_t next_message(const call_t *call, crossing_t *crossing, step_kind_t kind)
{
    size_t offset = crossing->rest.offset;
    size_t segment = max_size(stream_segment(call), crossing->total / 4096);
    int owner = blocks_find(crossing->owners, call->remote_size, offset);
    size_t bytes = min_size(blocks_start(crossing->owners, owner + 1) - offset, segment);

    return (step_t){.kind = kind,
                    .peer = remote_peer(call, owner),
                    .range = range_take(&crossing->rest, bytes)};
}

static void cross(plan_t *plan, const call_t *call, crossing_t out, crossing_t in)
{
    size_t own_start = out.rest.offset;

    while (out.rest.bytes || in.rest.bytes) {
        bool sends = fraction(&out) <= fraction(&in);
        step_t step = next_message(call, sends ? &out : &in, sends ? STEP_SEND : STEP_RECEIVE);

        step.range.offset -= sends ? own_start : 0;
        plan_append(plan, step);
    }
}

static void build(plan_t *plan, const call_t *call)
{
    range_t all = output_blocks(call, 0, call->remote_size);
    size_t size = (size_t)call->size;
    blocks_t portions = {.each = divide_up(all.bytes, size)};

    if (call->survey && !all_expect_what_is_sent(call)) {
        inter_allgather_linear.build(plan, call);
        return;
    }
    if (all.bytes % size) {
        size_t *starts = plan_workspace(plan, (size + 1) * sizeof *starts);

        if (!starts)
            return;
        for (size_t i = 0; i <= size; i++)
            starts[i] = min_size(i * portions.each, all.bytes);
        portions.start = starts;
    }

    range_t own = blocks_range(portions, SPACE_OUTPUT, call->rank, call->rank + 1);
    group_t group = group_of_all(call->layout, call->rank, 0);
    /* Or the allgather's segments would overtake those that the other group is waiting for. */
    plan->paced = portions.each > stream_segment(call);
    cross(plan, call, outgoing(call), (crossing_t){own, all.bytes, call->output});
    plan_part(plan, call, allgather_within(&group, all, portions));
}

const algorithm_t inter_allgather_segmented = {
    .name = "segmented",
    .family = OP_ALLGATHER,
    .inter = true,
    .summary =
        "Each rank fetches an equal portion of the other group's data, and its group gathers "
        "the portions as the rules say.",
    .cost = "that of an allgather, and one portion",
    .parameters = USES_SEGMENT,
    .survey = survey,
    .second_survey = second_survey,
    .build = build,
};
