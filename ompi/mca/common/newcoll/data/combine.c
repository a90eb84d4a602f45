#include "ompi/mca/common/newcoll/data/combine.h"

#include "ompi/mca/common/newcoll/data/pool.h"

/* Of each operand that is not one run of host memory, if the operation commutes. */
enum { PACKED_AT_ONCE = 16 << 10 };

typedef struct {
    const char *address; /* NULL unless the range is one run */
    range_t range;
} located_t;

static located_t locate(const spaces_t *spaces, range_t range)
{
    return (located_t){spaces_address(spaces, &range), range};
}

static const char *packed_part(const spaces_t *spaces, const located_t *operand, size_t at,
                               size_t bytes, char *room)
{
    range_t part = range_part(operand->range, at, bytes);

    if (operand->address)
        return operand->address + at;
    spaces_pack(spaces, &part, PACK, room);
    return room;
}

static bool combine(const spaces_t *spaces, const reducer_t *reducer, located_t left,
                    located_t right, range_t target)
{
    char *address = spaces_address(spaces, &target);

    if (left.address && right.address && address)
        return reducer_apply(reducer, left.address, right.address, address, target.bytes);

    size_t most = reducer->commutes ? min_size(target.bytes, PACKED_AT_ONCE) : target.bytes;
    most = round_up(most, reducer->element);

    char *room = pool_take(2 * most);
    bool fine = room;
    for (size_t at = 0; fine && at < target.bytes; at += most) {
        range_t part = range_part(target, at, most);

        fine = reducer_apply(reducer, packed_part(spaces, &left, at, part.bytes, room),
                             packed_part(spaces, &right, at, part.bytes, room + most),
                             address ? address + at : room + most, part.bytes);
        if (fine && !address)
            spaces_pack(spaces, &part, UNPACK, room + most);
    }
    pool_give(room, 2 * most);
    return fine;
}

bool combine_ranges(const spaces_t *spaces, const reducer_t *reducer, const step_t *step)
{
    return combine(spaces, reducer, locate(spaces, step->source), locate(spaces, step->right),
                   step->range);
}

static bool combine_elements(const arriving_t *message, size_t offset, const char *elements,
                             size_t bytes)
{
    const step_t *step = message->step;
    located_t arrived = {.address = elements};
    located_t other = locate(message->spaces, range_part(step->source, offset, bytes));
    bool first = step->operand == OPERAND_LEFT;

    return combine(message->spaces, message->reducer, first ? arrived : other,
                   first ? other : arrived, range_part(step->range, offset, bytes));
}

bool combine_arrival(arriving_t *message, size_t offset, const char *piece, size_t bytes)
{
    size_t element = message->reducer->element;
    bool fine = true;

    for (size_t part; fine && bytes > 0; offset += part, piece += part, bytes -= part) {
        size_t held = offset % element;

        if (held == 0 && bytes >= element) {
            part = bytes - bytes % element;
            fine = combine_elements(message, offset, piece, part);
            continue;
        }
        if (!message->partial && !(message->partial = pool_take(element)))
            return false;
        part = min_size(element - held, bytes);
        memcpy(message->partial + held, piece, part);
        if (held + part == element)
            fine = combine_elements(message, offset - held, message->partial, element);
    }
    return fine;
}

void arriving_free(arriving_t *message)
{
    if (message->partial)
        pool_give(message->partial, message->reducer->element);
}
