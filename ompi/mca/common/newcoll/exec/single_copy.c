#include "ompi/mca/common/newcoll/exec/single_copy.h"

#include "ompi/mca/common/newcoll/openmpi/process.h"

/* What those who send do meanwhile. Idle ones may help with a copy. */
typedef enum { SENDERS_BUSY, SENDERS_IDLE, SENDERS_MAY_LEAVE } senders_t;

static senders_t senders_of(const sending_t *sending)
{
    if (!operation_has_root(sending->operation))
        return SENDERS_BUSY;
    return form_is_nonblocking(sending->form) ? SENDERS_MAY_LEAVE : SENDERS_IDLE;
}

static bool suits_pair(const team_t *team, size_t bytes)
{
    return bytes > 0 && bytes >= settings.single_copy_min && team->on_channel &&
           team_peers(team) == 2 && settings.single_copy && !cores_are_shared();
}

/* A message of one chunk has its two copies through the ring one after the other. Two ranks that
 * are idle, each on a core of its own, may be quicker to copy half each. For the shortest, what
 * that could save is less than lowering does. */
static bool may_halve(const team_t *team, size_t bytes)
{
    enum { LONGEST_NOT_TRIED = 16 << 10 };

    return suits_pair(team, bytes) &&
           (bytes > LONGEST_NOT_TRIED || settings.single_copy != SINGLE_COPY_IF_FASTER);
}

/* A copy between two symmetric heaps needs no system call. */
static bool lies_in_heap(const team_t *team, const void *data, size_t bytes)
{
    return team->shares_heaps && suits_pair(team, bytes) &&
           (uintptr_t)data - (uintptr_t)team->set.heap.base < team->set.heap.bytes;
}

/* Open MPI may copy through XPMEM or KNEM. Without those it would need the very system call that
 * the channel uses, and complain at each message if that is refused. Both ends must stay in MPI. */
static detour_t detour_of(const transfer_t *transfer, const sending_t *sending)
{
    if (sending->form != FORM_BLOCKING || transfer->bytes <= node.geometry.chunk ||
        !settings.single_copy)
        return DETOUR_NEVER;
    return node.has_copy_device ? DETOUR_ANY_TIME : DETOUR_IF_SINGLE_COPY_WORKS;
}

/* A reduction combines straight out of the ring, so single copy would save it nothing. */
void single_copy_choose(transfer_t *transfer, const sending_t *sending)
{
    if (operation_reduces(sending->operation)) {
        transfer->mode = COPY_TWICE;
        return;
    }

    senders_t senders = senders_of(sending);
    bool mapped = lies_in_heap(sending->team, transfer->data, transfer->bytes);
    /* A sender that may now leave MPI can still offer what its ring would not hold. */
    bool hands_over =
        senders == SENDERS_MAY_LEAVE && transfer->bytes > node.geometry.ring_bytes / 2;

    if (mapped)
        transfer->mode = senders == SENDERS_IDLE ? COPY_HALVES : COPY_BY_WRITER;
    else if (transfer->bytes < settings.single_copy_min ||
             (transfer->peer_count > 1 && !hands_over))
        transfer->mode = COPY_TWICE;
    else if (senders != SENDERS_BUSY && transfer->peer_count == 1 && !cores_are_shared())
        transfer->mode = COPY_HALVES;
    else
        transfer->mode = COPY_ONCE;
    transfer->if_faster =
        settings.single_copy == SINGLE_COPY_IF_FASTER && !hands_over &&
        !(mapped && senders == SENDERS_IDLE && transfer->bytes <= node.geometry.chunk);
    transfer->detour = detour_of(transfer, sending);
    transfer->even_short =
        mapped || (senders == SENDERS_IDLE && may_halve(sending->team, transfer->bytes));
}

bool single_copy_suits_length(const sending_t *sending, size_t bytes)
{
    return senders_of(sending) != SENDERS_BUSY && !operation_reduces(sending->operation) &&
           may_halve(sending->team, bytes);
}

/* A set's dense buffers count bytes. */
bool single_copy_suits_buffer(const team_t *team, const newcoll_call_t *call)
{
    return team->shares_heaps && !call->op &&
           lies_in_heap(team, call->receive.base, call->receive.count);
}
