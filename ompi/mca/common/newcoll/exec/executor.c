#include "ompi/mca/common/newcoll/exec/executor.h"

#include "ompi/mca/common/newcoll/data/pool.h"
#include "ompi/mca/common/newcoll/runtime/settings.h"

bool executor_start(executor_t *executor, lane_t *lane, spaces_t spaces)
{
    const plan_t *plan = spaces.plan;
    const view_t *output = spaces.views[SPACE_OUTPUT];

    if (plan->failed ||
        (plan->scratch_bytes && !(spaces.flat[SPACE_SCRATCH] = pool_take(plan->scratch_bytes))))
        return false;
    spaces.huge = output && view_bytes(output) >= settings.streaming_min;
    executor->lane = lane;
    executor->spaces = spaces;
    stepper_open(&executor->stepper, plan);
    executor->links = 0;
    executor->error = plan->truncates ? MPI_ERR_TRUNCATE : MPI_SUCCESS;
    return true;
}

void flight_convey(flight_t *flight, size_t offset, char *piece, size_t bytes)
{
    range_t range = range_part(flight->step->range, offset, bytes);

    if (flight->step->operand == OPERAND_NONE)
        spaces_pack(&flight->executor->spaces, &range, flight->way == WAY_OUT ? PACK : UNPACK,
                    piece);
    else if (!combine_arrival(&flight->arriving, offset, piece, bytes))
        executor_fail(flight->executor, MPI_ERR_NO_MEM);
}

/* Flights must come here in the order in which they started. */
static progress_t take_turn(executor_t *executor, flight_t *flight)
{
    progress_t progress = PROGRESS_NONE;

    if (!(executor->held[flight->way] & flight->holds))
        progress = flight->on_channel ? shm_link_advance(flight)
                                      : pml_link_advance(flight, !executor->has_older[flight->way]);
    if (progress != PROGRESS_DONE) {
        executor->held[flight->way] |= flight->holds;
        executor->has_older[flight->way] = true;
        executor->order[executor->stepper.window.count] = flight;
        window_add(&executor->stepper.window, flight->step);
    } else {
        arriving_free(&flight->arriving);
        executor->busy &= ~(UINT32_C(1) << (flight - executor->flights));
    }
    return progress;
}

static bool advance_flights(executor_t *executor)
{
    int count = executor->stepper.window.count;
    bool moved = false;

    window_clear(&executor->stepper.window);
    executor->held[WAY_IN] = executor->held[WAY_OUT] = 0;
    executor->has_older[WAY_IN] = executor->has_older[WAY_OUT] = false;
    for (int i = 0; i < count; i++)
        moved |= take_turn(executor, executor->order[i]) != PROGRESS_NONE;
    return moved;
}

/* Starts the step for as many of the peers as one flight can serve, and returns how many. */
static int launch(executor_t *executor, const step_t *step, const int *peers, int count)
{
    int slot = __builtin_ctz(~executor->busy), linked = 0;
    flight_t *flight = &executor->flights[slot];
    bool has_place = step->range.bytes > 0 && step->operand == OPERAND_NONE;

    flight->executor = executor;
    flight->step = step;
    flight->way = step_way(step);
    flight->data = has_place ? spaces_address(&executor->spaces, &step->range) : NULL;
    flight->arriving = (arriving_t){&executor->spaces, executor->reducer, step, NULL};
    executor->busy |= UINT32_C(1) << slot;
    while (linked < min_int(count, MOST_READERS) &&
           team_member(executor->lane->team, peers[linked]) != NO_MEMBER)
        linked++;
    if (linked > 0)
        shm_link_start(flight, peers, linked);
    else
        pml_link_start(flight, *peers);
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
        spaces_copy(&executor->spaces, &step->source, &step->range);
        break;
    case STEP_REDUCE:
        if (!combine_ranges(&executor->spaces, executor->reducer, step))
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
