#include "core/verify/plan_set.h"

#include <stdlib.h>
#include <string.h>

#include "core/verify/simulation.h"

typedef struct {
    const plan_set_t *plan_set;
    region_t *scratch;
    verdict_t *verdict;
} surveys_t;

static char *survey_memory(const surveys_t *surveys, int rank, range_t range)
{
    const plan_t *plan = &surveys->plan_set->participants[rank].survey;
    bool scratch = range.space == SPACE_SCRATCH;
    char *base =
        scratch ? region_reserve(&surveys->scratch[rank], plan->scratch_bytes) : plan->notes.data;

    if (!base)
        verdict_out_of_memory(surveys->verdict);
    else if (range.space == SPACE_INPUT ||
             range_end(range) > (scratch ? plan->scratch_bytes : plan->notes_bytes))
        verdict_fail(surveys->verdict, FAULT_SIZE, rank, "the survey of rank %d leaves its notes",
                     rank);
    else
        return base + range.offset;
    return NULL;
}

static void move_notes(void *context, const passage_t *passage)
{
    if (!passage->source.bytes)
        return;

    const char *source = survey_memory(context, passage->from, passage->source);
    char *target = survey_memory(context, passage->to, passage->target);

    if (source && target)
        memmove(target, source, passage->source.bytes);
}

static void run_surveys(const plan_set_t *plan_set, verdict_t *verdict)
{
    surveys_t surveys = {plan_set, calloc((size_t)plan_set->count, sizeof(region_t)), verdict};

    if (!surveys.scratch) {
        verdict_out_of_memory(verdict);
        return;
    }
    simulate(&(simulation_t){plan_set, NULL, true, NULL, move_notes, &surveys, verdict});
    for (int rank = 0; rank < plan_set->count; rank++)
        region_free(&surveys.scratch[rank]);
    free(surveys.scratch);
}

typedef struct {
    const scenario_t *scenario;
    bool keeps_steps;
    size_t used;
    region_t steps; /* otherwise each plan is built in this */
} packer_t;

/* The order by node may point into the builder's tables, or into those of a part. */
static void drop_steps(plan_t *plan, bool keeps_tables)
{
    for (; plan; plan = plan->inner) {
        plan->steps = NULL;
        plan->count = 0;
        region_free(&plan->step_memory);
        if (!keeps_tables)
            region_free(&plan->workspace);
    }
}

static bool fits(packer_t *packer, size_t bytes)
{
    packer->used += bytes;
    return !packer->scenario->memory_limit || packer->used <= packer->scenario->memory_limit;
}

static bool build_script(packer_t *packer, script_t *script, plan_t *plan, const call_t *call,
                         void (*build)(plan_t *plan, const call_t *call))
{
    plan->step_memory = packer->steps;
    build(plan, call);

    size_t bytes = plan_footprint(plan) - plan->step_memory.bytes + plan->count * sizeof(step_t);
    bool packed = !plan->failed && fits(packer, bytes) && script_pack(script, plan);
    if (!packer->keeps_steps) {
        packer->steps = plan->step_memory;
        plan->step_memory = (region_t){0};
        drop_steps(plan, plan->by_node.layout != NULL);
    }
    return packed;
}

/* False when memory is exhausted. */
static bool run_second_surveys(packer_t *packer, const plan_set_t *plan_set, verdict_t *verdict)
{
    for (int rank = 0; rank < plan_set->count; rank++) {
        participant_t *participant = &plan_set->participants[rank];

        participant->call.survey = participant->survey.notes.data;
        plan_reset(&participant->survey);
        region_free(&participant->survey.step_memory);
        script_free(&plan_set->scripts[rank]);
        if (participant->call.survey &&
            !build_script(packer, &plan_set->scripts[rank], &participant->survey,
                          &participant->call, packer->scenario->algorithm->second_survey))
            return false;
    }
    run_surveys(plan_set, verdict);
    return true;
}

static plan_set_t build_all(packer_t packer, verdict_t *verdict)
{
    const algorithm_t *algorithm = packer.scenario->algorithm;
    int ranks = scenario_ranks(packer.scenario);
    plan_set_t plan_set = {calloc((size_t)ranks, sizeof(participant_t)),
                           calloc((size_t)ranks, sizeof(script_t)), 0};
    bool enough = plan_set.participants && plan_set.scripts, surveys = false;

    for (int rank = 0; enough && rank < ranks; rank++) {
        participant_t *participant = &plan_set.participants[rank];

        enough = participant_init(participant, packer.scenario, plan_set.count++) &&
                 fits(&packer, participant->tables.bytes);
        if (enough && !participant->idle && algorithm_surveys(algorithm, &participant->call)) {
            enough = build_script(&packer, &plan_set.scripts[rank], &participant->survey,
                                  &participant->call, algorithm->survey);
            surveys = true;
        }
    }
    if (enough && surveys)
        run_surveys(&plan_set, verdict);
    if (enough && surveys && !verdict->fault && algorithm->second_survey)
        enough = run_second_surveys(&packer, &plan_set, verdict);
    for (int rank = 0; enough && !verdict->fault && rank < ranks; rank++) {
        participant_t *participant = &plan_set.participants[rank];

        participant->call.survey = participant->survey.notes.data;
        enough =
            participant->idle || build_script(&packer, &plan_set.scripts[rank], &participant->plan,
                                              &participant->call, algorithm->build);
    }
    if (!enough)
        verdict_out_of_memory(verdict);
    region_free(&packer.steps);
    return plan_set;
}

plan_set_t plan_set_build(const scenario_t *scenario, verdict_t *verdict)
{
    return build_all((packer_t){.scenario = scenario, .keeps_steps = true}, verdict);
}

plan_set_t plan_set_build_packed(const scenario_t *scenario, verdict_t *verdict)
{
    return build_all((packer_t){.scenario = scenario}, verdict);
}

void plan_set_free(plan_set_t *plan_set)
{
    for (int rank = 0; rank < plan_set->count; rank++) {
        participant_free(&plan_set->participants[rank]);
        script_free(&plan_set->scripts[rank]);
    }
    free(plan_set->participants);
    free(plan_set->scripts);
    *plan_set = (plan_set_t){0};
}
