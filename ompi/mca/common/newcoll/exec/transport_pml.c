/* Flights through Open MPI's point-to-point layer. */
#include "core/patterns/segments.h"
#include "ompi/mca/common/newcoll/exec/executor.h"

/* The PML packs and unpacks a block in step with its own copies, where staging would add one, and
 * each fragment would cost a round trip. But the peer may have to stage all of a whole message. */
void pml_transport_start(flight_t *flight, int peer)
{
    executor_t *executor = flight->executor;
    const plan_t *plan = executor->spaces.plan;
    range_t range = flight->step->range;
    bool whole = plan->whole_blocks && !settings.stages_device_memory;
    bool has_block = whole && !flight->data && !executor->failed;

    flight->holds = hold_of_peer(peer);
    flight->message =
        (message_t){.lane = executor->lane,
                    .peer = peer,
                    .way = flight->way,
                    .bytes = range.bytes,
                    .data = flight->data,
                    .block = has_block ? spaces_block(&executor->spaces, range) : (elements_t){0},
                    .stream = flight_convey,
                    .context = flight,
                    .fragment = range.bytes > EAGER_BYTES ? plan->fragment : 0,
                    .whole = whole,
                    .paced = plan->paced,
                    .failed = executor->failed};
    executor->transports |= TRANSPORT_PML;
}

progress_t pml_transport_advance(flight_t *flight)
{
    executor_t *executor = flight->executor;
    message_t *message = &flight->message;
    holds_t peer = hold_of_peer(message->peer);
    turn_t turn = {.oldest = !executor->has_older[flight->way],
                   .settled = flight->way == WAY_OUT || !(executor->unsettled & peer)};
    progress_t progress = message_advance(message, turn);

    if (progress == PROGRESS_DONE) {
        (message->failed ? executor_fail : executor_note)(executor, message->error);
        return progress;
    }
    flight->holds = message_is_posted(message) ? 0 : peer;
    executor->unsettled |= message_is_settled(message) ? 0 : peer;
    return progress;
}
