#include "perf/simulation/runner.h"

#include <smpi/smpi.h>
#include <string.h>
#include <xbt/sysdep.h>

#include "core/plan/stepping.h"

typedef struct {
    const plan_t *plan;
    const call_t *call;
    const memory_t *memory;
    int node;
    stepper_t stepper;
    MPI_Request requests[MOST_IN_FLIGHT]; /* of each step in the stepper's window */
    /* A message's tag is its number between the two ranks, each way: SMPI 3.32 can match an eager
     * message with a later receive of the same tag. */
    int (*messages)[2];
} flights_t;

static char *address(const memory_t *memory, range_t range)
{
    return memory->spaces[range.space] + range.offset;
}

static void launch(flights_t *flights, const step_t *step, int peer)
{
    char *data = address(flights->memory, step->range);
    bool outgoing = step_is_outgoing(step), is_survey = flights->plan->notes_bytes > 0;
    int bytes = (int)step->range.bytes, tag = 2 * flights->messages[peer][outgoing]++ + is_survey;
    MPI_Request *request = &flights->requests[flights->stepper.window.count];

    window_add(&flights->stepper.window, step);
    if (!outgoing)
        MPI_Irecv(data, bytes, MPI_BYTE, peer, tag, MPI_COMM_WORLD, request);
    else if (flights->plan->paced && layout_node(flights->call->layout, peer) != flights->node)
        MPI_Issend(data, bytes, MPI_BYTE, peer, tag, MPI_COMM_WORLD, request);
    else
        MPI_Isend(data, bytes, MPI_BYTE, peer, tag, MPI_COMM_WORLD, request);
}

static void finish_one(flights_t *flights)
{
    window_t *window = &flights->stepper.window;
    int done;

    MPI_Waitany(window->count, flights->requests, &done, MPI_STATUS_IGNORE);
    window_remove(window, done);
    for (int i = done; i < window->count; i++)
        flights->requests[i] = flights->requests[i + 1];
}

static void start(flights_t *flights, const step_t *step)
{
    const memory_t *memory = flights->memory;

    if (step->kind == STEP_SHARE) {
        launch(flights, step, step_peers(flights->plan, step)[flights->stepper.served]);
        stepper_serve(&flights->stepper, 1);
    } else if (step->kind != STEP_COPY) {
        launch(flights, step, step->peer);
    } else if (!memory->folded) {
        memcpy(address(memory, step->range), address(memory, step->source), step->range.bytes);
    }
}

void run_plan(const plan_t *plan, const call_t *call, const memory_t *memory)
{
    flights_t flights = {.plan = plan,
                         .call = call,
                         .memory = memory,
                         .node = layout_node(call->layout, call->rank),
                         .messages = xbt_malloc0((size_t)call->size * sizeof *flights.messages)};

    stepper_open(&flights.stepper, plan);
    for (;;) {
        for (const step_t *step; (step = stepper_take(&flights.stepper));)
            start(&flights, step);
        if (flights.stepper.window.count == 0)
            break;
        finish_one(&flights);
    }
    xbt_free(flights.messages);
}
