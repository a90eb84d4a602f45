/* Messages through the on-node channel. */
#include "ompi/mca/common/newcoll/exec/executor.h"
#include "ompi/mca/common/newcoll/task/waiting.h"
#include "ompi/mca/common/newcoll/runtime/settings.h"

static void stream(void *context, char *piece, size_t bytes)
{
    flight_t *flight = context;

    flight_convey(flight, flight->transfer.done, piece, bytes);
}

/* A sender that may now leave MPI can still offer what its ring would not hold. */
static bool hands_over(const flight_t *flight)
{
    return flight->executor->senders == SENDERS_MAY_LEAVE &&
           flight->step->range.bytes > node.geometry.ring_bytes / 2;
}

static bool copies_between_heaps(const flight_t *flight)
{
    return !flight->executor->reducer &&
           team_copies_between_heaps(flight->executor->lane->team, flight->data,
                                     flight->step->range.bytes);
}

/* A reduction combines straight out of the ring, so single copy would save it nothing. */
static copy_mode_t copy_mode(const flight_t *flight, int peers)
{
    const executor_t *executor = flight->executor;

    if (copies_between_heaps(flight))
        return executor->senders == SENDERS_IDLE ? COPY_HALVES : COPY_ONCE;
    if (flight->step->range.bytes < settings.single_copy_min || executor->reducer ||
        (peers > 1 && !hands_over(flight)))
        return COPY_TWICE;
    return executor->senders != SENDERS_BUSY && peers == 1 && !cores_are_shared() ? COPY_HALVES
                                                                                  : COPY_ONCE;
}

void shm_link_start(flight_t *flight, const int *peers, int count)
{
    const lane_t *lane = flight->executor->lane;
    size_t bytes = flight->step->range.bytes;
    bool mapped = copies_between_heaps(flight);
    bool halves = flight->executor->senders == SENDERS_IDLE && team_may_halve(lane->team, bytes);

    flight->on_channel = true;
    flight->holds = flight->way == WAY_OUT ? HOLD_RING : 0;
    for (int i = 0; i < count; i++) {
        flight->holds |= hold_of_peer(peers[i]);
        flight->members[i] = team_member(lane->team, peers[i]);
    }
    flight->transfer =
        (transfer_t){.key = lane->key,
                     .peers = flight->members,
                     .peer_count = count,
                     .mode = copy_mode(flight, count),
                     .if_faster = settings.single_copy == SINGLE_COPY_IF_FASTER &&
                                  !hands_over(flight) && !(mapped && bytes <= node.geometry.chunk),
                     .even_short = mapped || halves,
                     .past_cache = spaces_are_cold(&flight->executor->spaces, flight->step->range),
                     .bytes = bytes,
                     .data = flight->data,
                     .stream = stream,
                     .context = flight};
}

static void note_delivery(const flight_t *flight)
{
    const transfer_t *transfer = &flight->transfer;

    flight->executor->links |= transfer->offered ? LINK_SINGLE_COPY : LINK_RING;
    if (flight->way == WAY_OUT)
        count_add(transfer->offered ? COUNTER_SINGLE_COPY_BYTES : COUNTER_RING_BYTES,
                  transfer->bytes);
    if (transfer->refused)
        count_fallback(COUNTER_FALLBACK_SINGLE_COPY);
    if (transfer->truncated)
        executor_fail(flight->executor, MPI_ERR_TRUNCATE);
}

progress_t shm_link_advance(flight_t *flight)
{
    progress_t progress = PROGRESS_NONE;
    transfer_state_t state;

    OPAL_THREAD_LOCK(&node.lock);
    while ((state = flight->way == WAY_OUT
                        ? channel_send(node.channel, &flight->transfer)
                        : channel_receive(node.channel, &flight->transfer)) == TRANSFER_MOVED)
        progress = PROGRESS_SOME;
    OPAL_THREAD_UNLOCK(&node.lock);
    if (state == TRANSFER_DONE) {
        note_delivery(flight);
        return PROGRESS_DONE;
    }
    if (flight->way == WAY_OUT && flight->transfer.asked)
        flight->holds &= ~HOLD_RING;
    return progress;
}
