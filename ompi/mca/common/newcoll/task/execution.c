#include "ompi/mca/common/newcoll/task/execution.h"

#include "ompi/mca/common/newcoll/task/waiting.h"
#include "ompi/mca/common/newcoll/runtime/settings.h"
#include "ompi/mca/common/newcoll/task/stall.h"

static const stage_t *const stages[] = {&stage_descriptions, &stage_outcomes, &stage_survey,
                                        &stage_second_survey, &stage_tags};

enum { STAGE_CHECK, STAGE_SURVEY = 2, STAGE_DATA = COUNT_OF(stages), STAGE_NONE };

/* A task keeps its plans, and those of a huge call are better built again. */
enum { MOST_IDLE_TASKS = 64, MOST_IDLE_PLAN_BYTES = 4 << 20 };

static struct {
    opal_mutex_t lock;
    task_t *first;
    int count;
} idle = {.lock = OPAL_MUTEX_STATIC_INIT};

static task_t *take_task(void)
{
    OPAL_THREAD_LOCK(&idle.lock);
    task_t *task = idle.first;
    if (task) {
        idle.first = task->next_idle;
        idle.count--;
    }
    OPAL_THREAD_UNLOCK(&idle.lock);
    return task ? task : calloc(1, sizeof *task);
}

static void free_task(task_t *task)
{
    view_free(&task->input);
    view_free(&task->output);
    plan_free(&task->prelude);
    cache_free(&task->cache);
    free(task);
}

int task_close(task_t *task)
{
    int error = task->error;

    OPAL_THREAD_LOCK(&idle.lock);
    bool kept = idle.count < MOST_IDLE_TASKS &&
                (!task->plan || task->plan->step_memory.bytes <= MOST_IDLE_PLAN_BYTES);
    if (kept) {
        task->next_idle = idle.first;
        idle.first = task;
        idle.count++;
    }
    OPAL_THREAD_UNLOCK(&idle.lock);
    if (!kept)
        free_task(task);
    return error;
}

void tasks_free(void)
{
    while (idle.first)
        free_task(take_task());
}

static bool open_view(view_t *view, const arguments_t *arguments, space_t space)
{
    static const newcoll_buffer_t nothing = {.type = MPI_BYTE};
    int blocks = arguments->blocks[space];

    return view_open(view, blocks ? arguments_buffer(arguments, space) : &nothing,
                     max_int(blocks, 1));
}

static bool describe(task_t *task, const policy_t *policy)
{
    const arguments_t *arguments = task->arguments;
    const team_t *team = task->home->team;
    call_t *call = &task->call;

    if (!open_view(&task->input, arguments, SPACE_INPUT) ||
        !open_view(&task->output, arguments, SPACE_OUTPUT))
        return false;
    *call = (call_t){.operation = arguments->user->operation,
                     .rank = team->rank,
                     .size = team->size,
                     .remote_size = team->remote_size,
                     .root = arguments->root,
                     .in_place = arguments->in_place,
                     .input = task->input.blocks,
                     .output = task->output.blocks,
                     .element = arguments->reducer.element,
                     .commutes = arguments->reducer.commutes,
                     .neighbours = &team->neighbours,
                     .layout = &team->layout,
                     .tuning = &policy->tuning};
    if (call_gives_from_output(call) && side_is_each(call_row(call)->gives) &&
        !side_is_each(call_row(call)->gets)) {
        call->input = call->output;
        call->output = (blocks_t){.each = input_block(call, call->rank).bytes};
    }
    return true;
}

static void count(const task_t *task)
{
    if (task->began)
        count_call(&(served_t){call_kind(&task->call), task->form, task->algorithm,
                               task_bytes(task), task->plan ? task->executor.links : 0,
                               task->began});
}

static senders_t senders_of(const task_t *task)
{
    if (!operation_has_root(task->call.operation))
        return SENDERS_BUSY;
    return task->form == FORM_NONBLOCKING || task->form == FORM_PERSISTENT ? SENDERS_MAY_LEAVE
                                                                           : SENDERS_IDLE;
}

task_t *task_open(lane_t *home, form_t form, const policy_t *policy, const arguments_t *arguments)
{
    task_t *task = take_task();

    if (!task)
        return NULL;
    task->lane = task->home = home;
    task->arguments = arguments;
    task->form = form;
    task->began = form == FORM_PERSISTENT || arguments->user->auxiliary ? 0 : count_begin();
    task->algorithm = NULL;
    task->plan = NULL;
    task->preparing = task->tells_tags = task->running = false;
    task->error = MPI_SUCCESS;
    if (!describe(task, policy)) {
        task_close(task);
        return NULL;
    }
    task->executor.reducer = operation_reduces(task->call.operation) ? &arguments->reducer : NULL;
    task->executor.senders = senders_of(task);
    task->stage = task_is_void(task) ? STAGE_NONE : settings.check ? STAGE_CHECK : STAGE_SURVEY;
    return task;
}

static int begin_data(task_t *task)
{
    if (!task_plan(task))
        return MPI_ERR_NO_MEM;
    task->running =
        !task->preparing && executor_start(&task->executor, task->home,
                                           spaces_of(task->plan, &task->input, &task->output));
    return task->running || task->preparing ? MPI_SUCCESS : MPI_ERR_NO_MEM;
}

static int begin_stage(task_t *task)
{
    if (task->stage == STAGE_DATA)
        return begin_data(task);
    plan_reset(&task->prelude);
    task->running = stages[task->stage]->begin(task);
    if (task->running &&
        !executor_start(&task->executor, task->lane, spaces_of(&task->prelude, NULL, NULL)))
        return MPI_ERR_NO_MEM;
    return task->error;
}

static int end_stage(task_t *task)
{
    task->running = false;
    if (task->executor.error != MPI_SUCCESS || task->stage == STAGE_DATA ||
        !stages[task->stage]->end)
        return task->executor.error;
    return stages[task->stage]->end(task);
}

progress_t task_advance(task_t *task)
{
    for (bool moved = false; task->stage != STAGE_NONE && !task->error;
         task->stage++, moved = true) {
        if (!task->running)
            task->error = begin_stage(task);
        if (!task->running || task->error)
            continue;

        progress_t progress = executor_advance(&task->executor);
        if (stalls_are_watched())
            stall_watch(task->home, progress, NULL, &task->executor);
        if (progress != PROGRESS_DONE)
            return moved ? PROGRESS_SOME : progress;
        task->error = end_stage(task);
    }
    count(task);
    return PROGRESS_DONE;
}

void task_complete(task_t *task)
{
    patience_t patience = {0};

    for (progress_t progress; (progress = task_advance(task)) != PROGRESS_DONE;)
        if (progress == PROGRESS_SOME)
            patience = (patience_t){0};
        else
            wait_a_little(&patience, task->executor.links & LINK_PML);
}

void task_prepare(task_t *task, bool tells_tags)
{
    if (!tells_tags && !settings.check) {
        task->error = task_plan_alone(task) ? MPI_SUCCESS : MPI_ERR_NO_MEM;
        return;
    }
    task->lane = &task->home->team->lanes[LANE_BLOCKING];
    task->home->watch.operation = task->call.operation;
    task->tells_tags = tells_tags;
    task->preparing = true;
    task_complete(task);
    task->lane = task->home;
    task->preparing = task->tells_tags = false;
}

void task_restart(task_t *task)
{
    task->began = count_begin();
    task->error = MPI_SUCCESS;
    task->running = false;
    task->stage = task->plan ? STAGE_DATA : task_is_void(task) ? STAGE_NONE : STAGE_SURVEY;
}
