/* newcoll explain: what each algorithm would cost, and why it lost. */
#include "tools/commands/explain/explain.h"
#include "tools/util/errors.h"

/* The rule that came closest to choosing `algorithm`: the first that matches, or else the first
 * that names it. */
static choice_t best_rule(const question_t *question, const algorithm_t *algorithm,
                          const facts_t *facts)
{
    choice_t best = {.method.algorithm = algorithm};

    for (source_t source = SOURCE_USER; source <= SOURCE_BUILTIN; source++) {
        const rules_t *rules =
            source == SOURCE_USER ? question->policy.user : question->policy.builtin;

        for (size_t i = 0; i < rules->count; i++) {
            const rule_t *rule = &rules->items[i];
            choice_t choice = {.method = rule->method, .source = source, .rule = rule};

            if (rule->kind != question->kind || rule->method.algorithm != algorithm)
                continue;
            if (rule_mismatch(rule, facts) == FACT_COUNT)
                return choice;
            best = best.rule ? best : choice;
        }
    }
    return best;
}

static void print_loss(const question_t *question, const call_t *call, const algorithm_t *algorithm)
{
    facts_t facts = call_facts(call);
    choice_t best = best_rule(question, algorithm, &facts);

    if (!best.rule) {
        puts("no rule names it");
        return;
    }
    fact_t fact = rule_mismatch(best.rule, &facts);
    question_print_place(question, best.source, best.rule);
    if (fact == FACT_COUNT)
        puts(" matches, but comes later");
    else
        printf(" needs %s\n", condition_format(best.rule, fact).text);
}

static void print_outcome(const question_t *question, const call_t *call, choice_t choice,
                          const algorithm_t *algorithm, const char *refusal)
{
    fputs("  ", stdout);
    if (refusal)
        printf("cannot run: %s\n", refusal);
    else if (algorithm == choice.method.algorithm)
        puts("chosen");
    else if (!choice.rule)
        puts("another is forced");
    else
        print_loss(question, call, algorithm);
}

static void print_size(size_t bytes)
{
    const char *prefix = " KMGTPE";
    size_t unit = 1;

    for (; bytes / unit >= KIB; unit *= KIB)
        prefix++;
    printf(" %8.4g%c", (double)bytes / (double)unit, *prefix);
}

static verdict_t print_figures(const question_t *question, method_t method, bool can_run)
{
    scenario_t scenario = question_scenario(question, method);
    verdict_t verdict = {.fault = FAULT_MEMORY};

    if (can_run && question_is_playable(question))
        verdict = check_scenario(&scenario);
    if (verdict.fault != FAULT_NONE && verdict.fault != FAULT_MEMORY)
        fail("the plans of %s are faulty: %s", method.algorithm->name, verdict.text);
    printf("%-19s", method.algorithm->name);
    if (verdict.fault) {
        printf(" %6s %9s %8s  %8s  %8s ", "-", "-", "-", "-", "-");
    } else {
        printf(" %6d %9zu", verdict.rounds, verdict.messages);
        print_size(verdict.bytes);
        print_size(verdict.link_bytes);
        print_size(verdict.scratch_bytes);
    }
    if (operation_reduces(scenario.operation))
        printf(" %9s", verdict.fault ? "-" : verdict.canonical ? "yes" : "no");
    return verdict;
}

static int count_domains(const layout_t *layout, int level)
{
    int count = 0;

    for (int position = 0; position < layout->size; count++)
        position = domain_at(layout, level, position).end;
    return count;
}

static void print_levels(const layout_t *layout, const verdict_t *verdict)
{
    printf("\n%-19s %7s %9s\n", "level", "domains", "crossing");
    for (int level = 0; level <= node_level(layout); level++) {
        printf("%-19s %7d", level_name(layout, level), count_domains(layout, level));
        if (verdict->fault)
            printf(" %8s", "-");
        else
            print_size(verdict->crossing_bytes[level]);
        putchar('\n');
    }
    puts("\n\"crossing\" is the bytes that the chosen algorithm takes from one domain to another.");
    if (!verdict->fault)
        printf("A rank hears from at most %d of its node, and a message has at most %d reader%s.\n",
               verdict->polled, max_int(verdict->readers, 1), plural(max_int(verdict->readers, 1)));
}

/* Its plans are Open MPI's, so it has no figures. */
static void print_stock(const question_t *question, const call_t *call, choice_t choice)
{
    handover_t handover = question_handover(question);
    const char *refusal =
        handover == HANDOVER_NEVER ? "there is only one rank" : stock_refusal(call, handover);

    print_figures(question, (method_t){.algorithm = &algorithm_stock}, false);
    print_outcome(question, call, choice, &algorithm_stock, refusal);
}

void explain_table(const question_t *question, const call_t *call, choice_t choice)
{
    method_t other = question->policy.forced[call_kind(call)];
    bool complete = true, reduces = operation_reduces(call->operation);
    verdict_t of_choice = {0};

    printf("\n%-19s %6s %9s %9s %9s %9s%s\n", "algorithm", "rounds", "messages", "bytes", "link",
           "scratch", reduces ? " canonical" : "");
    for (size_t i = 0; (other.algorithm = algorithm_for(question->kind, i)); i++) {
        bool chosen = other.algorithm == choice.method.algorithm;
        const char *refusal = chosen ? NULL : method_refusal(&other, call);
        verdict_t verdict = print_figures(question, chosen ? choice.method : other, !refusal);

        complete &= !verdict.fault || refusal;
        of_choice = chosen ? verdict : of_choice;
        print_outcome(question, call, choice, other.algorithm, refusal);
    }
    print_stock(question, call, choice);
    puts(
        "\nIn a round, each rank sends one message and receives one. \"link\" is the bytes through "
        "the\nbusiest node's link, one way; \"scratch\" is the most extra memory on a rank.");
    if (reduces)
        puts("\"canonical\": the order of combining depends on the number of ranks alone.");
    if (!complete)
        puts("Plans too large to play in one process have no figures.");
    if (node_level(call->layout) > 0 && choice.method.algorithm != &algorithm_stock)
        print_levels(call->layout, &of_choice);
}
