/* Flights through the on-node channel. */
#include "ompi/mca/common/newcoll/exec/executor.h"

static void stream(void *context, char *piece, size_t bytes)
{
    flight_t *flight = context;

    flight_convey(flight, flight->transfer.done, piece, bytes);
}

void shm_link_start(flight_t *flight, const int *peers, int count)
{
    const executor_t *executor = flight->executor;
    const lane_t *lane = executor->lane;

    flight->holds = flight->way == WAY_OUT ? HOLD_RING : 0;
    for (int i = 0; i < count; i++) {
        flight->holds |= hold_of_peer(peers[i]);
        flight->members[i] = team_member(lane->team, peers[i]);
    }
    flight->transfer =
        (transfer_t){.key = lane->key,
                     .peers = flight->members,
                     .peer_count = count,
                     .past_cache = spaces_are_cold(&executor->spaces, flight->step->range),
                     .failed = executor->failed,
                     .bytes = executor->failed ? 0 : flight->step->range.bytes,
                     .data = flight->data,
                     .stream = stream,
                     .context = flight};
    single_copy_choose(&flight->transfer, &executor->sending);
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
    if (transfer->failed)
        executor_fail(flight->executor, MPI_ERR_NO_MEM);
    if (transfer->truncated)
        executor_note(flight->executor, MPI_ERR_TRUNCATE);
}

progress_t shm_link_advance(flight_t *flight)
{
    progress_t progress = PROGRESS_NONE;
    transfer_state_t state;

    while ((state = flight->way == WAY_OUT
                        ? channel_send(node.channel, &flight->transfer)
                        : channel_receive(node.channel, &flight->transfer)) == TRANSFER_MOVED)
        progress = PROGRESS_SOME;
    if (state == TRANSFER_DONE) {
        note_delivery(flight);
        return PROGRESS_DONE;
    }
    if (flight->way == WAY_OUT && flight->transfer.asked)
        flight->holds &= ~HOLD_RING;
    return progress;
}
