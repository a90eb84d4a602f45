#include "ompi/mca/common/newcoll/task/choice.h"

#include "ompi/mca/common/newcoll/runtime/say.h"
#include "ompi/mca/common/newcoll/task/handover.h"

static void note_refusal(const call_t *call, const choice_t *choice)
{
    static _Atomic bool said[KIND_COUNT];

    count_fallback(COUNTER_FALLBACK_ALGORITHM);
    if (call->rank == 0 && call->size + call->remote_size > 1 &&
        !atomic_exchange(&said[call_kind(call)], true))
        newcoll_say(
            "the %s algorithm %s cannot serve a call on %d ranks, since %s; %s runs instead",
            kind_name(call_kind(call)), choice->refused->name, call->size + call->remote_size,
            choice->refusal, choice->method.algorithm->name);
}

static void tell_choice(const execution_t *execution, const choice_t *choice)
{
    static const char *const sources[] = {[SOURCE_FORCED] = "a parameter or an info key",
                                          [SOURCE_USER] = "the rules file",
                                          [SOURCE_BUILTIN] = "the built-in rules"};
    const call_t *call = &execution->call;
    bool is_set = execution->team->blocking_form == FORM_SHMEM;

    newcoll_verbose(
        VERBOSE_CHOICES, "%s on %s, rank %d of %d, with %zu bytes of output: %s, chosen by %s",
        kind_name(call_kind(call)), is_set ? "a set of PEs" : team_comm_name(execution->team),
        call->rank, call->size, execution_bytes(execution), execution->algorithm->name,
        sources[choice->source]);
}

static bool build(execution_t *execution)
{
    count_add(COUNTER_PLANS_BUILT, 1);
    plan_reset(&execution->built);
    execution->algorithm->build(&execution->built, &execution->call);
    execution->plan = execution->built.failed ? NULL : &execution->built;
    return execution->plan;
}

bool choice_make(execution_t *execution)
{
    call_t *call = &execution->call;
    choice_t choice = policy_choose_or_hand_over(
        call, handover_of(execution->team, execution->arguments, (const policy_t *)call->tuning,
                          execution->executor.sending.form));

    if (choice.refusal)
        note_refusal(call, &choice);
    method_apply(&choice.method, call);
    execution->algorithm = choice.method.algorithm;
    if (newcoll_is_verbose(VERBOSE_CHOICES))
        tell_choice(execution, &choice);
    return algorithm_surveys(execution->algorithm, call) || build(execution);
}

static bool begin_survey(execution_t *execution)
{
    if (execution->plan)
        return false;
    execution->algorithm->survey(&execution->prelude, &execution->call);
    return true;
}

static bool begin_second_survey(execution_t *execution)
{
    if (execution->plan)
        return false;
    execution->algorithm->second_survey(&execution->prelude, &execution->call);
    return true;
}

/* The plan is built here, while the notes last. */
static int end_last_survey(execution_t *execution)
{
    execution->call.survey = execution->prelude.notes.data;
    return build(execution) ? MPI_SUCCESS : MPI_ERR_NO_MEM;
}

static int end_survey(execution_t *execution)
{
    execution->call.survey = execution->prelude.notes.data;
    return execution->algorithm->second_survey ? MPI_SUCCESS : end_last_survey(execution);
}

const stage_t stage_survey = {begin_survey, end_survey};
const stage_t stage_second_survey = {begin_second_survey, end_last_survey};
