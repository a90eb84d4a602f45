#include "ompi/mca/common/newcoll/record/block_size.h"

#include "ompi/mca/common/newcoll/openmpi/datatypes.h"

static size_t mean_bytes(const newcoll_buffer_t *buffer, size_t blocks)
{
    size_t total = 0;

    if (blocks == 0)
        return 0;
    if (buffer->starts)
        return divide_up(buffer->starts[blocks], blocks);
    if (counts_are_null(buffer->counts))
        return buffer->count ? buffer->count * type_bytes(buffer->type) : 0;
    for (size_t i = 0; i < blocks; i++) {
        size_t count = counts_at(buffer->counts, i);

        total += count ? count * type_bytes(buffer->types ? buffer->types[i] : buffer->type) : 0;
    }
    return divide_up(total, blocks);
}

/* A buffer that MPI says to ignore may hold anything. */
size_t block_size(const newcoll_call_t *user, const call_t *ranks)
{
    call_t call = {.operation = user->operation,
                   .rank = ranks->rank,
                   .size = ranks->size,
                   .remote_size = ranks->remote_size,
                   .root = user->root >= 0          ? user->root
                           : user->root == MPI_ROOT ? ROOT_HERE
                                                    : ROOT_ELSEWHERE,
                   .neighbours = ranks->neighbours};
    size_t given = (size_t)call_blocks(&call, SPACE_INPUT);
    size_t got = (size_t)call_blocks(&call, SPACE_OUTPUT);

    if (call_row(&call)->in_place == IN_PLACE_ALWAYS || (given && user->send.base == MPI_IN_PLACE))
        return mean_bytes(&user->receive, max_size(given, got));
    if (given && (!got || side_is_each(call_row(&call)->gives)))
        return mean_bytes(&user->send, given);

    size_t bytes = mean_bytes(&user->receive, got);
    if (call.operation != OP_ALLGATHER || !call.remote_size)
        return bytes;
    return divide_up(bytes * got + mean_bytes(&user->send, 1) * (size_t)call.size,
                     got + (size_t)call.size);
}
