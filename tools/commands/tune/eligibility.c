#include "tools/commands/tune/eligibility.h"

#include "core/verify/graph.h"
#include "core/verify/scenario.h"
#include "tools/measure/workload.h"
#include "tools/util/errors.h"

/* A call as the job's last rank sees it, which is never a bystander. It points into itself. */
typedef struct {
    layout_t halves[2];
    graph_t ring;
    policy_t policy;
    scenario_t scenario;
    participant_t participant;
} sample_t;

static call_t *sample_init(sample_t *sample, const layout_t *job, kind_t kind, size_t bytes)
{
    int lower = lower_half(job->size);

    *sample = (sample_t){.halves = {layout_in_runs(lower, 1), layout_in_runs(job->size - lower, 1)},
                         .policy = policy_default(NULL, NULL),
                         .scenario = {.operation = kind_operation(kind),
                                      .groups = {job},
                                      .bytes = bytes,
                                      .element = sizeof(double),
                                      .commutes = true,
                                      .tuning = &sample->policy.tuning}};
    for (size_t i = 0; kind_is_inter(kind) && i < COUNT_OF(sample->halves); i++)
        sample->scenario.groups[i] = &sample->halves[i];
    if (!graph_of_grid(&sample->ring, &(dimension_t){job->size, true}, 1))
        fail("out of memory");
    sample->scenario.neighbours = sample->ring.ranks;
    if (!participant_init(&sample->participant, &sample->scenario, job->size - 1))
        fail("out of memory");
    return &sample->participant.call;
}

static void sample_free(sample_t *sample)
{
    participant_free(&sample->participant);
    graph_free(&sample->ring);
}

facts_t facts_of(const layout_t *job, kind_t kind, size_t bytes)
{
    sample_t sample;
    facts_t facts = call_facts(sample_init(&sample, job, kind, bytes));

    sample_free(&sample);
    return facts;
}

/* On one node an element's bits may not depend on the length, the root or the operation. A rule
 * covers only some of those, so it must combine as every other rule does. */
static bool keeps_bits(const algorithm_t *algorithm, call_t call)
{
    bool any_root = operation_has_root(call.operation) && !call.remote_size;

    for (call.root = 0; call.root < (any_root ? call.size : 1); call.root++)
        if (!algorithm_is_canonical(algorithm, &call))
            return false;
    return true;
}

bool is_eligible(const layout_t *job, kind_t kind, size_t bytes, const method_t *method)
{
    if (method->algorithm->only_on_request)
        return false;

    sample_t sample;
    call_t *call = sample_init(&sample, job, kind, bytes);
    bool promised = operation_reduces(call->operation) && job->nodes == 1;

    method_apply(method, call);

    bool eligible = method->algorithm == &algorithm_stock
                        ? !stock_refusal(call, usual_handover(call->operation))
                        : !algorithm_refusal(method->algorithm, call) &&
                              (!promised || keeps_bits(method->algorithm, *call));
    sample_free(&sample);
    return eligible;
}
