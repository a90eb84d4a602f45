/* newcoll explain: the chosen algorithm's plans, as one rank's steps or as a picture. */
#include "core/base/quantity.h"
#include "core/verify/listing.h"
#include "tools/commands/explain/explain.h"
#include "tools/util/errors.h"

#include <stdlib.h>

static plan_set_t build_plans(const question_t *question, method_t method)
{
    scenario_t scenario = question_scenario(question, method);
    verdict_t verdict = {0};

    if (method.algorithm == &algorithm_stock)
        fail("this call goes to stock, and so has no plans; name another --algorithm");
    if (question_is_playable(question)) {
        plan_set_t plan_set = plan_set_build(&scenario, &verdict);

        if (!verdict.fault)
            return plan_set;
        plan_set_free(&plan_set);
        if (verdict.fault != FAULT_MEMORY)
            fail("the plans of %s are faulty: %s", method.algorithm->name, verdict.text);
    }
    fail("the plans are too large to play in one process; try fewer ranks or bytes");
}

void explain_steps(const question_t *question, int rank)
{
    method_t method = question_choice(question).method;
    plan_set_t plan_set = build_plans(question, method);
    const participant_t *participant = &plan_set.participants[rank];

    printf("%s by %s on rank %d\n", kind_name(question->kind), method.algorithm->name, rank);
    if (participant->survey.count) {
        puts("First the block sizes, with a table of them as the output:");
        list_plan(stdout, participant, &participant->survey);
        puts("Then the data:");
    }
    list_plan(stdout, participant, &participant->plan);
    if (!participant->plan.count)
        puts("This rank has nothing to do.");
    plan_set_free(&plan_set);
}

static void draw_nodes(const layout_t *layout, int first)
{
    for (int node = 0; node < layout->nodes; node++) {
        printf("    subgraph cluster_%d {", first + layout_member(layout, node, 0));
        for (int i = 0; i < layout_width(layout, node); i++)
            printf(" %d;", first + layout_member(layout, node, i));
        puts(" }");
    }
}

typedef struct {
    size_t messages, bytes;
} arrow_t;

/* One arrow for all that a rank sends to another, and a dashed one for all that it shares. */
static void draw_arrows_from(const plan_set_t *plan_set, int rank, step_kind_t kind)
{
    const participant_t *participant = &plan_set->participants[rank];
    const plan_t *plan = &participant->plan;
    arrow_t *arrows = allocated(calloc((size_t)plan_set->count, sizeof *arrows));

    for (size_t i = 0; i < plan->count; i++) {
        const step_t *step = &plan->steps[i];

        for (int j = 0; step->kind == kind && j < step_peer_count(step); j++) {
            arrow_t *arrow = &arrows[participant_peer(participant, step_peers(plan, step)[j])];

            arrow->messages++;
            arrow->bytes += step->range.bytes;
        }
    }
    for (int to = 0; to < plan_set->count; to++)
        if (arrows[to].messages)
            printf("    %d -> %d [label=\"%s in %zu\"%s];\n", rank, to,
                   quantity_format(arrows[to].bytes).text, arrows[to].messages,
                   kind == STEP_SHARE ? ", style=dashed" : "");
    free(arrows);
}

void explain_graph(const question_t *question)
{
    const scenario_t *scenario = &question->scenario;
    method_t method = question_choice(question).method;
    plan_set_t plan_set = build_plans(question, method);

    printf("digraph plans {\n"
           "    node [shape=circle];\n");
    draw_nodes(scenario->groups[0], 0);
    if (scenario->groups[1])
        draw_nodes(scenario->groups[1], scenario->groups[0]->size);
    for (int rank = 0; rank < plan_set.count; rank++) {
        draw_arrows_from(&plan_set, rank, STEP_SEND);
        draw_arrows_from(&plan_set, rank, STEP_SHARE);
    }
    printf("    label=\"%s by %s: bytes in messages; dashed ones are shared\";\n}\n",
           kind_name(question->kind), method.algorithm->name);
    plan_set_free(&plan_set);
}
