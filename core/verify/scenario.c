#include "core/verify/scenario.h"

int scenario_ranks(const scenario_t *scenario)
{
    return scenario->groups[0]->size + (scenario->groups[1] ? scenario->groups[1]->size : 0);
}

static bool has_tables(const scenario_t *scenario)
{
    return scenario->block_bytes && operations[scenario->operation].sizes != SIZES_EQUAL;
}

/* Of what `from` gives to `to`. */
static size_t moved_bytes(const scenario_t *scenario, int from, int to)
{
    if (from == NO_NEIGHBOUR || to == NO_NEIGHBOUR || !scenario->block_bytes)
        return scenario->bytes;
    return scenario->block_bytes(scenario, from,
                                 side_is_each(operations[scenario->operation].gives) ? to : from);
}

/* Of the place where `to` receives that. */
static size_t room_bytes(const participant_t *participant, const scenario_t *scenario, int from,
                         int to)
{
    size_t bytes = moved_bytes(scenario, from, to);
    bool is_sent = bytes > 0 || participant->call.sends_empty_blocks;

    return bytes + (participant->generous && is_sent && from != to
                        ? scenario->spare_bytes(scenario, from, to)
                        : 0);
}

/* The same, where one count stands for all blocks. A group's first rank then stands for the group.
 */
static size_t equal_room_bytes(const participant_t *participant, const scenario_t *scenario)
{
    const call_t *call = &participant->call;

    if (side_is_root(call_row(call)->gives))
        return room_bytes(participant, scenario, scenario->root, participant->first + call->rank);
    if (call->remote_size)
        return room_bytes(participant, scenario, participant->remote_first, participant->first);
    return room_bytes(participant, scenario, NO_NEIGHBOUR, call->rank);
}

/* The number of the rank at the other end of a block. */
static int partner(const participant_t *participant, const scenario_t *scenario, space_t space,
                   int index)
{
    const call_t *call = &participant->call;
    const operation_row_t *row = call_row(call);

    if (call->neighbours && space == SPACE_OUTPUT)
        return call->neighbours->sources[index];
    if (call->neighbours && side_is_each(row->gives))
        return call->neighbours->destinations[index];
    if (side_is_root(space == SPACE_INPUT ? row->gets : row->gives))
        return scenario->root;
    return participant->remote_first + index;
}

static blocks_t moved_blocks(const participant_t *participant, const scenario_t *scenario,
                             space_t space, size_t *start)
{
    const call_t *call = &participant->call;
    const operation_row_t *row = call_row(call);
    int number = participant->first + call->rank, count = call_blocks(call, space);
    bool input = space == SPACE_INPUT;

    if (!has_tables(scenario) && participant->generous && !input)
        return (blocks_t){.each = equal_room_bytes(participant, scenario)};
    if (!has_tables(scenario) && (!call->remote_size || operation_has_root(call->operation)))
        return (blocks_t){.each = count || row->in_place == IN_PLACE_ALWAYS ? scenario->bytes : 0};
    if (!has_tables(scenario)) {
        int own = participant->first, remote = participant->remote_first;

        return (blocks_t){.each = input ? moved_bytes(scenario, own, remote)
                                        : moved_bytes(scenario, remote, own)};
    }
    if (!count)
        return (blocks_t){0};

    start[0] = 0;
    for (int i = 0; i < count; i++) {
        int other = partner(participant, scenario, space, i);

        start[i + 1] = start[i] + (input ? moved_bytes(scenario, number, other)
                                         : room_bytes(participant, scenario, other, number));
    }
    return side_is_each(input ? row->gives : row->gets) ? (blocks_t){.start = start}
                                                        : (blocks_t){.each = start[1]};
}

static size_t reduced_bytes(const scenario_t *scenario, const call_t *call, int number)
{
    return round_up(moved_bytes(scenario, number, number), call->element);
}

/* A vector cut into a block for each rank. Two groups' vectors have one length. */
static blocks_t vector_blocks(const participant_t *participant, const scenario_t *scenario,
                              size_t *start)
{
    const call_t *call = &participant->call;
    size_t total = 0;

    if (!has_tables(scenario))
        return (blocks_t){.each = round_up(scenario->bytes, call->element) *
                                  (size_t)max_int(call->remote_size, 1)};
    for (int i = 0; i < scenario->groups[0]->size; i++)
        total += reduced_bytes(scenario, call, i);
    start[0] = 0;
    for (int i = 0; i < call->size; i++)
        start[i + 1] =
            min_size(total, start[i] + reduced_bytes(scenario, call, participant->first + i));
    start[call->size] = total;
    return (blocks_t){.start = start};
}

static bool size_blocks(participant_t *participant, const scenario_t *scenario)
{
    call_t *call = &participant->call;
    const operation_row_t *row = call_row(call);
    size_t inputs = (size_t)call_blocks(call, SPACE_INPUT);
    size_t outputs = (size_t)call_blocks(call, SPACE_OUTPUT);
    size_t entries = has_tables(scenario) ? inputs + outputs + 2 : 1;
    size_t *start = region_reserve(&participant->tables, entries * sizeof *start);

    if (!start)
        return false;
    if (row->effect != EFFECT_REDUCE) {
        call->input = moved_blocks(participant, scenario, SPACE_INPUT, start);
        call->output = moved_blocks(participant, scenario, SPACE_OUTPUT,
                                    start + min_size(inputs + 1, entries));
    } else if (side_is_each(row->gives)) {
        call->input = vector_blocks(participant, scenario, start);
        call->output.each = input_block(call, call->rank).bytes;
    } else {
        call->input.each = inputs * round_up(scenario->bytes, call->element);
        call->output.each = outputs * round_up(scenario->bytes, call->element);
    }
    return true;
}

/* Open MPI gets these calls right, except that it too chooses a broadcast's algorithm by its size.
 */
static bool may_name_more_room(const call_t *call)
{
    const operation_row_t *row = call_row(call);

    if (call->operation == OP_BCAST)
        return true;
    return !call_is_sized(call) && row->effect == EFFECT_MOVE && row->family != OP_ALLGATHER &&
           !(call->in_place && row->family == OP_ALLTOALL);
}

bool participant_init(participant_t *participant, const scenario_t *scenario, int number)
{
    const operation_row_t *row = &operations[scenario->operation];
    int boundary = scenario->groups[0]->size, side = number >= boundary;
    const layout_t *own = scenario->groups[side], *remote = scenario->groups[!side];
    bool rooted = operation_has_root(scenario->operation), reduces = row->effect == EFFECT_REDUCE;
    call_t *call = &participant->call;

    *participant = (participant_t){.first = side ? boundary : 0,
                                   .remote_first = remote && !side ? boundary : 0};
    *call = (call_t){.operation = scenario->operation,
                     .rank = number - participant->first,
                     .size = own->size,
                     .remote_size = remote ? remote->size : 0,
                     .root = rooted ? scenario->root : 0,
                     .element = reduces ? max_size(scenario->element, 1) : 0,
                     .commutes = reduces && scenario->commutes,
                     .layout = own,
                     .tuning = scenario->tuning,
                     .segment = scenario->segment,
                     .radix = scenario->radix};
    if (row->partners == PARTNERS_NEIGHBOURS)
        call->neighbours = &scenario->neighbours[number];
    if (rooted && remote && !side) {
        participant->idle = number != scenario->root;
        call->root = participant->idle ? ROOT_ELSEWHERE : ROOT_HERE;
    }
    call->in_place = scenario->in_place && !remote && (!rooted || call_is_root(call)) &&
                     (row->in_place == IN_PLACE_SEND || row->in_place == IN_PLACE_RECEIVE);
    call->sends_empty_blocks = scenario->sends_empty_blocks && row->effect == EFFECT_MOVE &&
                               !kind_is_sized(call_kind(call)) &&
                               !(call->in_place && row->family == OP_ALLTOALL);
    call->has_loose_sizes = scenario->has_loose_sizes &&
                            (call->operation == OP_GATHER || call->operation == OP_SCATTER);
    participant->generous = scenario->spare_bytes && may_name_more_room(call);
    return size_blocks(participant, scenario);
}

void participant_free(participant_t *participant)
{
    plan_free(&participant->survey);
    plan_free(&participant->plan);
    region_free(&participant->tables);
}
