#include "perf/simulation/runner.h"

#include <simgrid/actor.h>
#include <smpi/smpi.h>
#include <string.h>
#include <xbt/sysdep.h>

#include "core/plan/stepping.h"
#include "core/shm/channel.h"

/* As perf/simulate has SMPI charge the other contenders. */
static const double send_seconds = 150e-9;

typedef struct {
    MPI_Request requests[MOST_READERS];
    int count;     /* that have not ended */
    char *operand; /* where a message waits to be combined */
} flight_t;

typedef struct {
    const plan_t *plan;
    const call_t *call;
    const memory_t *memory;
    int node;
    stepper_t stepper;
    flight_t flights[MOST_IN_FLIGHT]; /* of each step in the stepper's window */
    /* A message's tag is its number between the two ranks, each way: SMPI 3.32 can match an eager
     * message with a later receive of the same tag. */
    int (*messages)[2];
} runner_t;

static char *address(const memory_t *memory, range_t range)
{
    return memory->spaces[range.space] + range.offset;
}

static void add(const char *left, const char *right, char *target, size_t bytes)
{
    for (size_t i = 0; i < bytes / sizeof(word_t); i++)
        ((word_t *)target)[i] = ((const word_t *)left)[i] + ((const word_t *)right)[i];
}

/* NOLINTBEGIN(clang-analyzer-unix.Malloc): it loses track of an operand, which finish_one frees */
static void post(runner_t *runner, const step_t *step, int peer, flight_t *flight)
{
    char *data = flight->operand ? flight->operand : address(runner->memory, step->range);
    bool outgoing = step_is_outgoing(step), is_survey = runner->plan->notes_bytes > 0;
    int bytes = (int)step->range.bytes, tag = 2 * runner->messages[peer][outgoing]++ + is_survey;
    MPI_Request *request = &flight->requests[flight->count++];

    if (!outgoing)
        MPI_Irecv(data, bytes, MPI_BYTE, peer, tag, MPI_COMM_WORLD, request);
    else if (runner->plan->paced && layout_node(runner->call->layout, peer) != runner->node)
        MPI_Issend(data, bytes, MPI_BYTE, peer, tag, MPI_COMM_WORLD, request);
    else
        MPI_Isend(data, bytes, MPI_BYTE, peer, tag, MPI_COMM_WORLD, request);
}

static void launch(runner_t *runner, const step_t *step, const int *peers, int count)
{
    flight_t *flight = &runner->flights[runner->stepper.window.count];
    bool combines = step->operand != OPERAND_NONE && !runner->memory->folded;

    *flight = (flight_t){.operand = combines ? xbt_malloc(step->range.bytes) : NULL};
    window_add(&runner->stepper.window, step);
    if (step_is_outgoing(step))
        sg_actor_sleep_for(send_seconds);
    for (int i = 0; i < count; i++)
        post(runner, step, peers[i], flight);
}

/* NOLINTEND(clang-analyzer-unix.Malloc) */

static void finish_one(runner_t *runner)
{
    window_t *window = &runner->stepper.window;
    MPI_Request last[MOST_IN_FLIGHT];
    int done;

    for (int i = 0; i < window->count; i++)
        last[i] = runner->flights[i].requests[runner->flights[i].count - 1];
    MPI_Waitany(window->count, last, &done, MPI_STATUS_IGNORE);

    flight_t *flight = &runner->flights[done];
    const step_t *step = window->steps[done];
    if (--flight->count > 0)
        return;
    if (flight->operand)
        add(flight->operand, address(runner->memory, step->source),
            address(runner->memory, step->range), step->range.bytes);
    xbt_free(flight->operand);
    window_remove(window, done);
    memmove(flight, flight + 1, (size_t)(window->count - done) * sizeof *flight);
}

static void start(runner_t *runner, const step_t *step)
{
    const memory_t *memory = runner->memory;

    if (step == runner->stepper.sharing) {
        int served = runner->stepper.served, count = min_int(step->readers - served, MOST_READERS);

        launch(runner, step, step_peers(runner->plan, step) + served, count);
        stepper_serve(&runner->stepper, count);
    } else if (!step_is_local(step)) {
        launch(runner, step, &step->peer, 1);
    } else if (!memory->folded && step->kind == STEP_COPY) {
        memcpy(address(memory, step->range), address(memory, step->source), step->range.bytes);
    } else if (!memory->folded) {
        add(address(memory, step->source), address(memory, step->right),
            address(memory, step->range), step->range.bytes);
    }
}

void run_plan(const plan_t *plan, const call_t *call, const memory_t *memory)
{
    runner_t runner = {.plan = plan,
                       .call = call,
                       .memory = memory,
                       .node = layout_node(call->layout, call->rank),
                       .messages = xbt_malloc0((size_t)call->size * sizeof *runner.messages)};

    stepper_open(&runner.stepper, plan);
    for (;;) {
        for (const step_t *step; (step = stepper_take(&runner.stepper));)
            start(&runner, step);
        if (runner.stepper.window.count == 0)
            break;
        finish_one(&runner);
    }
    xbt_free(runner.messages);
}
