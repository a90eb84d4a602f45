#include "core/verify/expected.h"

range_t given_range(const call_t *call)
{
    int count = call_blocks(call, SPACE_INPUT);

    if (count == 0)
        return (range_t){0};
    return side_is_each(call_row(call)->gives) ? input_blocks(call, 0, count) : own_input(call);
}

size_t buffer_bytes(const call_t *call, space_t space)
{
    range_t given = given_range(call);
    size_t bytes = given.space == space ? range_end(given) : 0;
    int count = call_blocks(call, SPACE_OUTPUT);
    bool stays = call->in_place && call_row(call)->in_place == IN_PLACE_RECEIVE;

    if (space == SPACE_INPUT || count == 0 || stays)
        return bytes;
    return max_size(bytes, blocks_start(call->output, count));
}

bool output_is_read_only(const call_t *call)
{
    const operation_row_t *row = call_row(call);

    return (row->in_place == IN_PLACE_ALWAYS && call_is_root(call)) ||
           (row->partners == PARTNERS_BELOW_SELF && call->rank == 0);
}

/* The edge by which the source sends what `rank` gets by edge `index`. */
static int far_edge(const neighbours_t *own, const neighbours_t *source, int rank, int index)
{
    int earlier = 0, edge = 0;

    if (own->grid)
        return index ^ 1;
    for (int i = 0; i < index; i++)
        earlier += own->sources[i] == own->sources[index];
    while (source->destinations[edge] != rank || earlier-- > 0)
        edge++;
    return edge;
}

static expected_t moved(const plan_set_t *plan_set, const participant_t *getter, int index)
{
    const call_t *call = &getter->call;
    const operation_row_t *row = call_row(call);
    int giver = getter->remote_first + (side_is_root(row->gives) ? call->root : index);

    if (call->neighbours)
        giver = call->neighbours->sources[index];
    if (giver == NO_NEIGHBOUR)
        return (expected_t){0};

    const call_t *far = &plan_set->participants[giver].call;
    if (!side_is_each(row->gives))
        return (expected_t){.bytes = own_input(far).bytes, .first = giver, .count = 1};

    int block = call->neighbours ? far_edge(call->neighbours, far->neighbours, call->rank, index)
                                 : call->rank;
    return (expected_t){.bytes = input_block(far, block).bytes,
                        .first = giver,
                        .count = 1,
                        .offset = input_block(far, block).offset};
}

static expected_t reduced(const participant_t *getter)
{
    const call_t *call = &getter->call;
    const operation_row_t *row = call_row(call);
    expected_t expected = {.first = getter->remote_first, .count = call_partners(call)};

    if (row->partners != PARTNERS_ALL)
        expected.count = call->rank + (row->partners == PARTNERS_UP_TO_SELF);
    if (side_is_each(row->gives))
        expected.offset = input_block(call, call->rank).offset;
    return expected;
}

static bool gets_all_that_is_given(const call_t *call)
{
    return side_is_each(call_row(call)->gets) && !side_is_each(call_row(call)->gives) &&
           !call->neighbours && !operation_has_root(call->operation);
}

int expected_pieces(const call_t *call)
{
    int count = call_blocks(call, SPACE_OUTPUT);

    return gets_all_that_is_given(call) ? min_int(count, 1) : count;
}

expected_t expected_piece(const plan_set_t *plan_set, int number, int index)
{
    const participant_t *getter = &plan_set->participants[number];
    const call_t *call = &getter->call;
    int end = gets_all_that_is_given(call) ? call_partners(call) : index + 1;
    expected_t expected =
        operation_reduces(call->operation) ? reduced(getter) : moved(plan_set, getter, index);
    range_t room =
        side_is_each(call_row(call)->gets) ? output_blocks(call, index, end) : own_output(call);

    expected.target =
        range_take(&room, getter->generous || !expected.count ? expected.bytes : SIZE_MAX);
    expected.spare = room;
    return expected;
}
