#include "ompi/mca/common/newcoll/task/execution.h"

#include "core/base/memory.h"
#include "ompi/mca/common/newcoll/openmpi/spare_room.h"
#include "ompi/mca/common/newcoll/task/argument_check.h"
#include "ompi/mca/common/newcoll/task/choice.h"

static const stage_t *const preludes[STAGE_DATA] = {&stage_descriptions, &stage_outcomes,
                                                    &stage_survey, &stage_second_survey};

/* The plan of a huge call is better built again. */
enum { MOST_IDLE = 64, MOST_IDLE_PLAN_BYTES = 4 << 20 };

static struct {
    opal_mutex_t lock;
    execution_t *first;
    int count;
} idle = {.lock = OPAL_MUTEX_STATIC_INIT};

/* Most of one is flights, which few calls touch. */
static execution_t *take(void)
{
    OPAL_THREAD_LOCK(&idle.lock);
    execution_t *execution = idle.first;
    if (execution) {
        idle.first = execution->next_idle;
        idle.count--;
    }
    OPAL_THREAD_UNLOCK(&idle.lock);
    if (!execution && (execution = memory_malloc(sizeof *execution)))
        memset(execution, 0, offsetof(execution_t, executor));
    return execution;
}

static void destroy(execution_t *execution)
{
    view_free(&execution->views[SPACE_INPUT]);
    view_free(&execution->views[SPACE_OUTPUT]);
    plan_free(&execution->prelude);
    plan_free(&execution->built);
    free(execution);
}

__attribute__((noinline)) void execution_close(execution_t *execution)
{
    OPAL_THREAD_LOCK(&idle.lock);
    bool kept =
        idle.count < MOST_IDLE && execution->built.step_memory.bytes <= MOST_IDLE_PLAN_BYTES;
    if (kept) {
        execution->next_idle = idle.first;
        idle.first = execution;
        idle.count++;
    }
    OPAL_THREAD_UNLOCK(&idle.lock);
    if (!kept)
        destroy(execution);
}

void executions_free(void)
{
    while (idle.first)
        destroy(take());
}

static bool open_view(execution_t *execution, space_t space)
{
    static const newcoll_buffer_t nothing = {.type = MPI_BYTE};
    int blocks = execution->arguments->blocks[space];

    return view_open(&execution->views[space],
                     blocks ? arguments_buffer(execution->arguments, space) : &nothing,
                     max_int(blocks, 1));
}

static void describe(execution_t *execution, const policy_t *policy, form_t form)
{
    const arguments_t *arguments = execution->arguments;
    const team_t *team = execution->team;
    call_t *call = &execution->call;

    *call = (call_t){.operation = arguments->user->operation,
                     .rank = team->rank,
                     .size = team->size,
                     .remote_size = team->remote_size,
                     .root = arguments->root,
                     .in_place = arguments->in_place,
                     .input = execution->views[SPACE_INPUT].blocks,
                     .output = execution->views[SPACE_OUTPUT].blocks,
                     .element = arguments->reducer.element,
                     .commutes = arguments->reducer.commutes,
                     .neighbours = &team->neighbours,
                     .layout = &team->layout,
                     .tuning = &policy->tuning};
    if (form != FORM_SHMEM) {
        call->sends_empty_blocks =
            !settings.skip_empty_blocks && stock_sends_empty_blocks(call, form == FORM_BLOCKING);
        call->has_loose_sizes = stock_bears_loose_sizes(call, form == FORM_BLOCKING);
    }
    if (call_gives_from_output(call) && side_is_each(call_row(call)->gives) &&
        !side_is_each(call_row(call)->gets)) {
        call->input = call->output;
        call->output = (blocks_t){.each = input_block(call, call->rank).bytes};
    }
}

execution_t *execution_open(team_t *team, const arguments_t *arguments, const policy_t *policy,
                            form_t form)
{
    execution_t *execution = take();
    operation_t operation = arguments->user->operation;

    if (!execution)
        return NULL;
    execution->team = team;
    execution->arguments = arguments;
    if (!open_view(execution, SPACE_INPUT) || !open_view(execution, SPACE_OUTPUT)) {
        execution_close(execution);
        return NULL;
    }
    describe(execution, policy, form);
    execution->algorithm = NULL;
    execution->plan = NULL;
    execution->executor.sending = (sending_t){team, operation, form};
    execution->executor.reducer = operation_reduces(operation) ? &arguments->reducer : NULL;
    return execution;
}

void execution_start(execution_t *execution, const lane_t *lane, stage_number_t first,
                     stage_number_t end)
{
    execution->lane = lane;
    execution->stage = first;
    execution->end = end;
    execution->running = false;
    execution->error = MPI_SUCCESS;
    execution->executor.transports = 0;
}

static void begin_data(execution_t *execution)
{
    spaces_t spaces =
        spaces_of(execution->plan, &execution->views[SPACE_INPUT], &execution->views[SPACE_OUTPUT]);

    if (execution->copied_input)
        spaces.flat[execution->copied_space] = execution->copied_input;
    executor_start(&execution->executor, execution->lane, spaces);
    if (execution->lacks_input)
        executor_fail(&execution->executor, MPI_ERR_NO_MEM);
    execution->running = true;
}

static int begin_stage(execution_t *execution)
{
    newcoll_taker_t *taker = execution->team->taker;

    if (execution->stage == STAGE_DATA && execution->algorithm == &algorithm_stock)
        return taker->run(taker, execution->arguments->user);
    if (execution->stage == STAGE_DATA) {
        begin_data(execution);
        return MPI_SUCCESS;
    }
    plan_reset(&execution->prelude);
    if (!preludes[execution->stage]->begin(execution))
        return MPI_SUCCESS;
    if (execution->prelude.failed)
        return MPI_ERR_NO_MEM;
    executor_start(&execution->executor, execution->lane,
                   spaces_of(&execution->prelude, NULL, NULL));
    execution->running = true;
    return MPI_SUCCESS;
}

static int end_stage(execution_t *execution)
{
    execution->running = false;
    if (execution->executor.error != MPI_SUCCESS || execution->stage == STAGE_DATA)
        return execution->executor.error;
    return preludes[execution->stage]->end(execution);
}

__attribute__((noinline)) progress_t execution_advance(execution_t *execution)
{
    for (bool moved = false; execution->stage != execution->end && !execution->error;
         execution->stage++, moved = true) {
        if (!execution->running)
            execution->error = begin_stage(execution);
        if (execution->running) {
            progress_t progress = executor_advance(&execution->executor);

            if (progress != PROGRESS_DONE)
                return moved ? PROGRESS_SOME : progress;
            execution->error = end_stage(execution);
        }
        /* Other ranks may go on to the data. */
        if (execution->error == MPI_ERR_NO_MEM && execution->stage != STAGE_DATA)
            team_fall_out_of_step(execution->team, MPI_ERR_NO_MEM);
    }
    return PROGRESS_DONE;
}

size_t execution_bytes(const execution_t *execution)
{
    const call_t *call = &execution->call;

    return call->output.start
               ? view_bytes(&execution->views[SPACE_OUTPUT])
               : call->output.each * (size_t)max_int(call_blocks(call, SPACE_OUTPUT), 1);
}
