#include "ompi/mca/common/newcoll/exec/executor.h"

#include "ompi/mca/common/newcoll/data/pool.h"

void executor_start(executor_t *executor, const lane_t *lane, spaces_t spaces)
{
    const plan_t *plan = spaces.plan;
    const view_t *output = spaces.views[SPACE_OUTPUT];

    spaces.huge = output && view_bytes(output) >= settings.streaming_min;
    executor->lane = lane;
    executor->spaces = spaces;
    stepper_open(&executor->stepper, plan);
    executor->transports = executor->busy = 0;
    executor->failed = false;
    executor->error = plan->truncates ? MPI_ERR_TRUNCATE : MPI_SUCCESS;
    if (plan->scratch_bytes &&
        !(executor->spaces.flat[SPACE_SCRATCH] = pool_take(plan->scratch_bytes)))
        executor_fail(executor, MPI_ERR_NO_MEM);
}

void flight_convey(void *flight, size_t offset, char *piece, size_t bytes)
{
    flight_t *own = flight;
    range_t range = range_part(own->step->range, offset, bytes);

    if (own->step->operand == OPERAND_NONE)
        spaces_pack(&own->executor->spaces, &range, own->way == WAY_OUT ? PACK : UNPACK, piece);
    else if (!own->executor->failed && !combine_arrival(&own->arriving, offset, piece, bytes))
        executor_fail(own->executor, MPI_ERR_NO_MEM);
}

static void end_flight(executor_t *executor, flight_t *flight)
{
    if (flight->lands) {
        flight_convey(flight, 0, flight->data,
                      flight->on_channel ? flight->transfer.done : flight->message.done);
        pool_give(flight->data, flight->step->range.bytes);
    }
    arriving_free(&flight->arriving);
    executor->busy &= ~(UINT32_C(1) << (flight - executor->flights));
}

/* Flights must come here in the order in which they started. */
static progress_t take_turn(executor_t *executor, flight_t *flight)
{
    progress_t progress = PROGRESS_NONE;

    if (!(executor->held[flight->way] & flight->holds))
        progress =
            flight->on_channel ? shm_transport_advance(flight) : pml_transport_advance(flight);
    if (progress == PROGRESS_DONE) {
        end_flight(executor, flight);
        return progress;
    }
    executor->held[flight->way] |= flight->holds;
    executor->has_older[flight->way] = true;
    executor->order[executor->stepper.window.count] = flight;
    window_add(&executor->stepper.window, flight->step);
    return progress;
}

static bool advance_flights(executor_t *executor)
{
    int count = executor->stepper.window.count;
    bool moved = false;

    window_clear(&executor->stepper.window);
    executor->held[WAY_IN] = executor->held[WAY_OUT] = executor->unsettled = 0;
    executor->has_older[WAY_IN] = executor->has_older[WAY_OUT] = executor->proposes_detour = false;
    for (int i = 0; i < count; i++)
        moved |= take_turn(executor, executor->order[i]) != PROGRESS_NONE;
    return moved;
}

/* An operand is combined piece by piece as it arrives, unless a user's function needs the whole
 * vector, or would run under the channel's lock. */
static void find_place(executor_t *executor, flight_t *flight)
{
    const step_t *step = flight->step;
    const reducer_t *reducer = executor->reducer;

    flight->data = NULL;
    flight->lands = false;
    if (executor->failed || step->range.bytes == 0)
        return;
    if (step->operand == OPERAND_NONE) {
        flight->data = spaces_address(&executor->spaces, &step->range);
    } else if (!reducer->commutes || (flight->on_channel && !reducer_may_hold_locks(reducer))) {
        flight->lands = (flight->data = pool_take(step->range.bytes)) != NULL;
        if (!flight->lands)
            executor_fail(executor, MPI_ERR_NO_MEM);
    }
}

/* Starts the step for as many of the peers as one flight can serve, and returns how many. */
static int launch(executor_t *executor, const step_t *step, const int *peers, int count)
{
    int slot = __builtin_ctz(~executor->busy), linked = 0;
    flight_t *flight = &executor->flights[slot];

    while (linked < min_int(count, MOST_READERS) &&
           team_member(executor->lane->team, peers[linked]) != NO_MEMBER)
        linked++;
    flight->executor = executor;
    flight->step = step;
    flight->way = step_way(step);
    flight->on_channel = linked > 0;
    flight->arriving = (arriving_t){&executor->spaces, executor->reducer, step, NULL};
    executor->busy |= UINT32_C(1) << slot;
    find_place(executor, flight);
    if (linked > 0)
        shm_transport_start(flight, peers, linked);
    else
        pml_transport_start(flight, *peers);
    take_turn(executor, flight);
    return max_int(linked, 1);
}

static void continue_share(executor_t *executor, const step_t *share)
{
    stepper_t *stepper = &executor->stepper;
    const int *readers = step_peers(executor->spaces.plan, share) + stepper->served;

    stepper_serve(stepper, launch(executor, share, readers, share->readers - stepper->served));
}

static void start_step(executor_t *executor, const step_t *step)
{
    switch (step->kind) {
    case STEP_SEND:
    case STEP_RECEIVE:
        launch(executor, step, &step->peer, 1);
        break;
    case STEP_SHARE:
        continue_share(executor, step);
        break;
    case STEP_COPY:
        if (!executor->failed)
            spaces_copy(&executor->spaces, &step->source, &step->range);
        break;
    case STEP_REDUCE:
        if (!executor->failed && !combine_ranges(&executor->spaces, executor->reducer, step))
            executor_fail(executor, MPI_ERR_NO_MEM);
        break;
    }
}

progress_t executor_advance(executor_t *executor)
{
    const plan_t *plan = executor->spaces.plan;
    bool moved = advance_flights(executor);

    for (const step_t *step; (step = stepper_take(&executor->stepper)); moved = true)
        start_step(executor, step);
    if (executor->stepper.window.count > 0)
        return moved ? PROGRESS_SOME : PROGRESS_NONE;
    if (plan->scratch_bytes)
        pool_give(executor->spaces.flat[SPACE_SCRATCH], plan->scratch_bytes);
    return PROGRESS_DONE;
}
