/* From a call to its plan: a cached one, or else the choice, the algorithm's survey, and a build.
 */
#include "ompi/mca/common/newcoll/runtime/say.h"
#include "ompi/mca/common/newcoll/task/execution.h"

static void note_refusal(const call_t *call, const choice_t *choice)
{
    static _Atomic bool said[KIND_COUNT];
    const policy_t *policy = (const policy_t *)call->tuning;

    count_fallback(COUNTER_FALLBACK_ALGORITHM);
    if (call->rank == 0 && call->size > 1 && !atomic_exchange(&said[call_kind(call)], true))
        newcoll_say(
            "the %s algorithm %s cannot serve a call on %d ranks, since %s; %s runs instead",
            kind_name(call_kind(call)), policy->forced[call_kind(call)].algorithm->name, call->size,
            choice->refusal, choice->method.algorithm->name);
}

/* Returns whether a survey is due. */
static bool choose(task_t *task)
{
    uint64_t team = task->home->team->serial;
    entry_t *entry = task->entry = cache_place(&task->cache, team, &task->call);

    if (entry_matches(entry, team, &task->call)) {
        task->algorithm = entry->algorithm;
        task->plan = &entry->plan;
        return false;
    }
    if (!entry_assign(entry, &task->call)) {
        task->error = MPI_ERR_NO_MEM;
        return false;
    }

    choice_t choice = policy_choose(&entry->call);
    if (choice.refusal)
        note_refusal(&entry->call, &choice);
    method_apply(&choice.method, &entry->call);
    task->algorithm = entry->algorithm = choice.method.algorithm;
    return algorithm_surveys(task->algorithm, &entry->call);
}

static bool begin_survey(task_t *task)
{
    if (!choose(task))
        return false;
    task->algorithm->survey(&task->prelude, &task->entry->call);
    return true;
}

static bool begin_second_survey(task_t *task)
{
    if (task->plan || !task->entry->call.survey)
        return false;
    task->algorithm->second_survey(&task->prelude, &task->entry->call);
    return true;
}

/* The plan is built here, while the notes last. */
static int end_last_survey(task_t *task)
{
    task->entry->call.survey = task->prelude.notes.data;
    return task_plan(task) ? MPI_SUCCESS : MPI_ERR_NO_MEM;
}

static int end_survey(task_t *task)
{
    task->entry->call.survey = task->prelude.notes.data;
    return task->algorithm->second_survey ? MPI_SUCCESS : end_last_survey(task);
}

const stage_t stage_survey = {begin_survey, end_survey};
const stage_t stage_second_survey = {begin_second_survey, end_last_survey};

bool task_plan_alone(task_t *task)
{
    return task_is_void(task) || choose(task) || (!task->error && task_plan(task));
}

bool task_plan(task_t *task)
{
    entry_t *entry = task->entry;

    if (task->plan)
        return true;
    count_add(COUNTER_PLANS_BUILT, 1);
    task->algorithm->build(&entry->plan, &entry->call);
    if (entry->plan.failed)
        return false;
    task->plan = &entry->plan;
    /* After a survey, the plan depends on other ranks' sizes too. */
    entry->team = entry->call.survey ? 0 : task->home->team->serial;
    return true;
}
