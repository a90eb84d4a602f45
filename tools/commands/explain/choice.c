/* newcoll explain: the choice and the rule behind it, for a call and for each of its parts. */
#include "core/base/quantity.h"
#include "core/verify/expected.h"
#include "tools/commands/explain/explain.h"

static void print_group(const layout_t *layout)
{
    printf("%d rank%s on %d node%s", layout->size, plural(layout->size), layout->nodes,
           plural(layout->nodes));
}

static void print_choice(const question_t *question, choice_t choice)
{
    printf("  algorithm: %s\n             %s\n  chosen by: ", choice.method.algorithm->name,
           choice.method.algorithm->summary);
    if (choice.rule) {
        question_print_place(question, choice.source, choice.rule);
        printf(": %s\n", rule_format(choice.rule).text);
    } else {
        puts("--algorithm");
    }
    if (choice.refused == &algorithm_stock)
        printf("             (stock is refused for a floating-point sum, since %s)\n",
               choice.refusal);
    else if (choice.refused)
        printf("             (%s was forced, but %s)\n", choice.refused->name, choice.refusal);
}

static void print_call(const call_t *call, size_t bytes)
{
    fputs(kind_name(call_kind(call)), stdout);
    if (call_row(call)->gives != SIDE_NONE)
        printf(" of %s bytes a block", quantity_format(bytes).text);
    fputs(", ", stdout);
}

/* A policy that prints what a composed algorithm asks of it. */
typedef struct {
    policy_t policy;
    const question_t *question;
    bool (*printed)[3]; /* for each operation: inside a node, across nodes, and both */
} probe_t;

static void print_part(plan_t *plan, const call_t *part)
{
    const probe_t *probe = (const probe_t *)part->tuning;
    const layout_t *layout = part->layout;
    bool *printed =
        &probe->printed[part->operation][layout->nodes > 1 ? 1 + (layout->widest > 1) : 0];
    choice_t choice = policy_choose(part);

    if (part->size > 1 && !*printed) {
        fputs("Inside it, ", stdout);
        print_call(part, call_facts(part).values[FACT_BYTES]);
        print_group(layout);
        putchar('\n');
        print_choice(probe->question, choice);
        *printed = true;
    }
    if (layout->nodes > 1 && layout->widest > 1 &&
        !algorithm_surveys(choice.method.algorithm, part))
        choice.method.algorithm->build(plan, part);
}

/* Asks a rank that leads its node, and so has a share in every part. */
static void print_parts(const question_t *question, method_t method)
{
    bool printed[OP_COUNT][3] = {{false}};
    probe_t probe = {question->policy, question, printed};
    scenario_t scenario = question_scenario(question, method);
    participant_t participant;

    probe.policy.tuning.delegate = print_part;
    scenario.tuning = &probe.policy.tuning;
    if (!question_is_playable(question))
        scenario.segment = GIB * MIB; /* to keep the one plan small */
    question_participant(&participant, &scenario,
                         scenario.groups[1] ? scenario.groups[0]->size : scenario.root);

    /* A reduction's plan grows with its vector, whatever the segment. */
    bool endless =
        operation_reduces(scenario.operation) && given_range(&participant.call).bytes > 4 * GIB;
    if (!endless && !algorithm_surveys(method.algorithm, &participant.call))
        method.algorithm->build(&participant.plan, &participant.call);
    participant_free(&participant);
}

void explain_choice(const question_t *question)
{
    const scenario_t *scenario = &question->scenario;
    choice_t choice = question_choice(question);
    participant_t participant;

    question_participant(&participant, scenario, scenario->root);
    print_call(&participant.call, scenario->bytes);
    print_group(scenario->groups[0]);
    if (scenario->groups[1]) {
        fputs(" and ", stdout);
        print_group(scenario->groups[1]);
    }
    putchar('\n');
    print_choice(question, choice);

    choice_t own = policy_choose(&participant.call);
    if (choice.method.algorithm == &algorithm_stock) {
        puts("Its nonblocking and persistent forms");
        print_choice(question, own);
    }
    print_parts(question, own.method);
    explain_table(question, &participant.call, choice);
    participant_free(&participant);
}
