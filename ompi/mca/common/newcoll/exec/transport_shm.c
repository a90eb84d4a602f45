/* Flights through the on-node channel, and the detours through the PML that it decides on. */
#include <assert.h>

#include "ompi/mca/common/newcoll/exec/executor.h"

static void stream(void *context, char *piece, size_t bytes)
{
    flight_t *flight = context;

    flight_convey(flight, flight->transfer.done, piece, bytes);
}

void shm_transport_start(flight_t *flight, const int *peers, int count)
{
    const executor_t *executor = flight->executor;
    const lane_t *lane = executor->lane;

    flight->holds = flight->way == WAY_OUT ? HOLD_RING : 0;
    for (int i = 0; i < count; i++) {
        flight->holds |= hold_of_peer(peers[i]);
        flight->members[i] = team_member(lane->team, peers[i]);
    }
    flight->detour.began = 0;
    flight->detour.peer = *peers;
    flight->detour.request = NULL;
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

    flight->executor->transports |= transfer->offered ? TRANSPORT_SINGLE_COPY : TRANSPORT_RING;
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

/* The PML may make its whole copy within one call. In an exchange the peer would idle meanwhile, so
 * this end's own message should go first. But the peer need not be about to accept that one. */
static bool lets_send_go_first(const flight_t *flight)
{
    enum { MOST_NANOSECONDS = 10000 };

    return flight->way == WAY_IN && flight->executor->proposes_detour &&
           clock_nanoseconds() - flight->detour.began < MOST_NANOSECONDS;
}

static int post_detour(flight_t *flight)
{
    elements_t data = bytes_at(flight->data, flight->transfer.bytes);
    envelope_t envelope;
    int error = lane_address(flight->executor->lane, flight->detour.peer, flight->way, &envelope);

    assert(error || envelope.comm);
    if (error)
        return error;
    return flight->way == WAY_OUT
               ? message_send_now(envelope, data, SEND_STANDARD, &flight->detour.request)
               : pml_receive(envelope, data, &flight->detour.request);
}

/* The flight holds its peer to the end, so no other message of the lane is in the PML between the
 * two. */
static __attribute__((noinline)) progress_t advance_detour(flight_t *flight)
{
    executor_t *executor = flight->executor;

    if (!flight->detour.request && lets_send_go_first(flight))
        return PROGRESS_NONE;

    int error = flight->detour.request ? MPI_SUCCESS : post_detour(flight);
    if (!error && !pml_is_complete(flight->detour.request))
        return PROGRESS_NONE;
    error = error ? error : pml_finish(&flight->detour.request, NULL);
    if (error)
        executor_fail(executor, team_fall_out_of_step(executor->lane->team, error));
    else if (flight->way == WAY_IN && flight->transfer.timed)
        channel_note_detour(node.channel, &flight->transfer,
                            clock_nanoseconds() - flight->detour.began);
    return PROGRESS_DONE;
}

static progress_t begin_detour(flight_t *flight)
{
    flight->detour.began = clock_nanoseconds();
    flight->holds &= ~HOLD_RING;
    flight->executor->transports |= TRANSPORT_PML;
    return advance_detour(flight) == PROGRESS_DONE ? PROGRESS_DONE : PROGRESS_SOME;
}

progress_t shm_transport_advance(flight_t *flight)
{
    progress_t progress = PROGRESS_NONE;
    transfer_state_t state;

    if (flight->detour.began)
        return advance_detour(flight);
    while ((state = flight->way == WAY_OUT
                        ? channel_send(node.channel, &flight->transfer)
                        : channel_receive(node.channel, &flight->transfer)) == TRANSFER_MOVED)
        progress = PROGRESS_SOME;
    if (state == TRANSFER_DONE && flight->transfer.detoured)
        return begin_detour(flight);
    if (state == TRANSFER_DONE) {
        note_delivery(flight);
        return PROGRESS_DONE;
    }
    if (flight->way == WAY_OUT && flight->transfer.asked)
        flight->holds &= ~HOLD_RING;
    flight->executor->proposes_detour |= flight->way == WAY_OUT && flight->transfer.detoured;
    return progress;
}
