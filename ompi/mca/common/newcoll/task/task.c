#include "ompi/mca/common/newcoll/task/task.h"

#include <assert.h>

#include "core/base/copy.h"
#include "ompi/mca/common/newcoll/data/input.h"
#include "ompi/mca/common/newcoll/data/pool.h"
#include "ompi/mca/common/newcoll/task/choice.h"
#include "ompi/mca/common/newcoll/task/entry.h"
#include "ompi/mca/common/newcoll/task/shortcut.h"
#include "ompi/mca/common/newcoll/task/stall.h"

static int read_arguments(task_t *task, const newcoll_call_t *call, kept_t *kept)
{
    team_t *team = task->team;

    if (operations[call->operation].partners == PARTNERS_NEIGHBOURS && !team->neighbours.sources &&
        !team_find_neighbours(team))
        return team_fall_out_of_step(team, MPI_ERR_NO_MEM);

    int error = arguments_read(&task->arguments, call,
                               (call_t){.rank = team->rank,
                                        .size = team->size,
                                        .remote_size = team->remote_size,
                                        .neighbours = &team->neighbours});
    if (error || !kept)
        return error;
    task->is_kept = arguments_keep(&task->arguments, kept);
    return task->is_kept ? MPI_SUCCESS : team_fall_out_of_step(team, MPI_ERR_NO_MEM);
}

static inline space_t space_read(const task_t *task)
{
    return input_space(&task->arguments, task->team->rank, task->team->remote_size > 0);
}

static inline bounds_t bounds_in(const task_t *task, space_t space)
{
    span_t span = task->entry->spans[space];
    uintptr_t origin = (uintptr_t)task->origins[space];

    return (bounds_t){origin + (uintptr_t)span.first, origin + (uintptr_t)span.end};
}

static void drop_entry(task_t *task)
{
    if (task->entry)
        entry_release(task->entry);
    task->entry = NULL;
}

/* Finds the call's entry, or makes one if it can. False when memory is exhausted. */
static bool find_plan(task_t *task, cache_key_t *key, bool by_arguments)
{
    execution_t *execution = task->execution;

    if (!by_arguments) {
        drop_entry(task);
        key_by_views(key, task->team, &task->arguments, (const policy_t *)execution->call.tuning,
                     task->form, execution->views);
        task->entry = cache_find(&task->team->cache, key);
    }
    if (!task->entry && !choice_make(execution))
        return false;
    if (!task->entry && execution->plan)
        task->entry = entry_make(execution, key, by_arguments ? task->origins : NULL);
    if (task->entry) {
        execution->algorithm = task->entry->algorithm;
        execution->plan = task->entry->plan;
    }
    return true;
}

/* For any call but one that finds its moves at once. It may yet come to have some. */
static __attribute__((noinline)) int open_execution(task_t *task, cache_key_t *key,
                                                    bool by_arguments)
{
    const arguments_t *arguments = &task->arguments;
    team_t *team = task->team;

    task->copied_bytes = 0;
    if (arguments_are_void(arguments, team->remote_size > 0)) {
        assert(!task->entry);
        return MPI_SUCCESS;
    }

    execution_t *execution = task->execution =
        execution_open(team, arguments, key->signature.policy, task->form);
    bool endangered =
        execution && input_is_in_danger(&execution->call, &execution->views[SPACE_INPUT],
                                        &execution->views[SPACE_OUTPUT]);
    if (!execution || !find_plan(task, key, by_arguments && !endangered)) {
        task_close(task);
        return team_fall_out_of_step(team, MPI_ERR_NO_MEM);
    }

    if (execution->algorithm == &algorithm_stock)
        return MPI_SUCCESS;

    size_t bytes = view_bytes(&execution->views[space_read(task)]);
    if (endangered || (form_is_nonblocking(task->form) && bytes <= LONGEST_EARLY_INPUT))
        task->copied_bytes = bytes;
    if (task->entry && task->entry->lowered)
        task_retire(task);
    return MPI_SUCCESS;
}

static inline bool has_moves_to_run(const task_t *task)
{
    return task->entry && task->entry->lowered &&
           !(task->entry->may_overlap &&
             bounds_meet(bounds_in(task, SPACE_INPUT), bounds_in(task, SPACE_OUTPUT)));
}

static __attribute__((noinline, flatten)) int open_by_key(task_t *task, const newcoll_call_t *call,
                                                          kept_t *kept)
{
    team_t *team = task->team;
    cache_key_t key;

    drop_entry(task);

    int error = read_arguments(task, call, kept);
    if (error)
        return error;

    bool by_arguments = key_by_arguments(&key, team, &task->arguments, team_policy(team, call),
                                         task->form, task->origins);
    task->entry = by_arguments ? cache_find(&team->cache, &key) : NULL;
    if (!has_moves_to_run(task))
        return open_execution(task, &key, by_arguments);
    task->copied_bytes = task->entry->early_bytes;
    if (task->form != FORM_PERSISTENT)
        shortcut_note(team, call, task->form, &task->arguments, task->entry);
    return MPI_SUCCESS;
}

/* A predefined type begins at its buffer's address, and needs no keeping. */
int task_open(task_t *task, team_t *team, const newcoll_call_t *call, form_t form, kept_t *kept)
{
    if (!team)
        return MPI_ERR_NO_MEM;
    task->team = team;
    task->form = form;
    task->is_kept = false;
    task->execution = NULL;
    task->origins[SPACE_INPUT] = (char *)call->send.base;
    task->origins[SPACE_OUTPUT] = (char *)call->receive.base;
    task->entry =
        form == FORM_PERSISTENT ? NULL : shortcut_follow(team, call, form, &task->arguments);
    if (!has_moves_to_run(task))
        return open_by_key(task, call, kept);
    task->copied_bytes = task->entry->early_bytes;
    return MPI_SUCCESS;
}

void task_retire(task_t *task)
{
    if (task->execution)
        execution_close(task->execution);
    task->execution = NULL;
}

void task_close(task_t *task)
{
    task_retire(task);
    drop_entry(task);
    if (task->is_kept)
        arguments_release(&task->arguments);
}

/* NULL when memory is exhausted. */
static inline char *take_room_for_copy(task_t *task)
{
    return task->copy =
               task->copied_bytes <= SHORT_INPUT ? task->short_copy : pool_take(task->copied_bytes);
}

static inline void start_run(task_t *task)
{
    const entry_t *entry = task->entry;
    run_t *run = &task->run;

    run->origins[SPACE_INPUT] = task->origins[SPACE_INPUT];
    run->origins[SPACE_OUTPUT] = task->origins[SPACE_OUTPUT];
    run_start(run, entry->lowered, task->lane, &task->arguments.reducer);
    if (!task->copied_bytes)
        return;
    if (!(run->origins[entry->early_space] = take_room_for_copy(task)))
        run_fail(run, MPI_ERR_NO_MEM);
    else if (entry->early_is_packed)
        copy_small(task->copy, task->origins[entry->early_space], task->copied_bytes);
    else
        input_pack_dense(&task->arguments, entry->early_space, task->copy);
}

/* A persistent request was checked when it was made, and surveys only at its first start. */
static __attribute__((noinline)) void start_execution(task_t *task)
{
    execution_t *execution = task->execution;
    bool checks = settings.check && task->form != FORM_PERSISTENT;

    if (metering.is_on)
        visit_notice_size(view_bytes(&execution->views[SPACE_INPUT]) +
                          view_bytes(&execution->views[SPACE_OUTPUT]));
    execution->copied_space = space_read(task);
    execution->copied_input = task->copied_bytes ? take_room_for_copy(task) : NULL;
    execution->lacks_input = task->copied_bytes && !task->copy;
    if (execution->copied_input)
        view_copy(
            &execution->views[execution->copied_space], 0,
            &(packing_t){.direction = PACK, .packed = task->copy, .bytes = task->copied_bytes});
    execution_start(execution, task->lane,
                    checks            ? STAGE_DESCRIPTIONS
                    : execution->plan ? STAGE_DATA
                                      : STAGE_SURVEY,
                    STAGE_END);
}

static inline bool enter(task_t *task, lane_t *lane)
{
    bool out_of_step = atomic_load_explicit(&task->team->out_of_step, memory_order_relaxed);

    task->lane = lane;
    task->copy = NULL;
    task->refusal = out_of_step ? MPI_ERR_NO_MEM : MPI_SUCCESS;
    return !out_of_step && !task_is_void(task);
}

void task_start(task_t *task, lane_t *lane)
{
    task->began = task->arguments.user->auxiliary ? 0 : count_begin();
    if (!enter(task, lane))
        return;
    if (stalls_are_watched())
        stall_enter(lane, task->arguments.operation);
    if (task->execution)
        start_execution(task);
    else
        start_run(task);
}

void task_start_check(task_t *task, lane_t *lane)
{
    task->began = 0;
    if (!enter(task, lane))
        return;
    if (stalls_are_watched())
        stall_enter(lane, task->arguments.operation);
    execution_start(task->execution, lane, STAGE_DESCRIPTIONS, STAGE_SURVEY);
}

progress_t task_advance(task_t *task)
{
    execution_t *execution = task->execution;

    if (task->refusal || task_is_void(task))
        return PROGRESS_DONE;

    progress_t progress = execution ? execution_advance(execution) : run_advance(&task->run);
    if (stalls_are_watched())
        stall_watch(task->lane, progress, execution ? NULL : &task->run,
                    execution ? &execution->executor : NULL);
    return progress;
}

bool task_waits_for_pml(const task_t *task)
{
    if (task->refusal)
        return false;
    return task->execution ? task->execution->executor.transports & TRANSPORT_PML
                           : run_waits_for_pml(&task->run);
}

static __attribute__((noinline)) void count(const task_t *task)
{
    const execution_t *execution = task->execution;
    served_t served = {.kind = kind_of(task->arguments.operation, task->team->remote_size > 0),
                       .form = task->form,
                       .began = task->began};

    if (execution) {
        served.algorithm = execution->algorithm;
        served.bytes = execution_bytes(execution);
        served.transports = execution->executor.transports;
    } else if (task->entry) {
        served.algorithm = task->entry->algorithm;
        served.bytes = task->entry->output_bytes;
        served.transports = (task->entry->lowered->uses_channel ? TRANSPORT_RING : 0U) |
                            (task->entry->lowered->uses_pml ? TRANSPORT_PML : 0U);
    }
    count_call(&served);
}

int task_finish(task_t *task)
{
    if (task->refusal)
        return task->refusal;
    if (task->copied_bytes > SHORT_INPUT)
        pool_give(task->copy, task->copied_bytes);
    if (task->began)
        count(task);
    return task->execution ? task->execution->error : task->entry ? task->run.error : MPI_SUCCESS;
}
