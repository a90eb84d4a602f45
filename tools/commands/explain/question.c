/* newcoll explain: a question as the checker and the rules take it. */
#include "tools/commands/explain/explain.h"
#include "tools/util/errors.h"

enum { MOST_PLAYED_RANKS = 4096 };

bool question_is_playable(const question_t *question)
{
    const scenario_t *scenario = &question->scenario;
    const operation_row_t *row = &operations[scenario->operation];
    size_t ranks = (size_t)scenario_ranks(scenario);
    bool blocks = side_is_each(row->gives) || side_is_each(row->gets);

    return ranks <= MOST_PLAYED_RANKS && (!blocks || ranks * scenario->bytes <= 64 * GIB);
}

scenario_t question_scenario(const question_t *question, method_t method)
{
    scenario_t scenario = question->scenario;

    scenario.algorithm = method.algorithm;
    scenario.segment = method.segment;
    scenario.radix = method.radix;
    scenario.memory_limit = 128 * MIB;
    return scenario;
}

void question_participant(participant_t *participant, const scenario_t *scenario, int rank)
{
    if (!participant_init(participant, scenario, rank))
        fail("out of memory");
}

handover_t question_handover(const question_t *question)
{
    const scenario_t *scenario = &question->scenario;

    return scenario_ranks(scenario) > 1 ? usual_handover(scenario->operation) : HANDOVER_NEVER;
}

choice_t question_choice(const question_t *question)
{
    participant_t participant;

    question_participant(&participant, &question->scenario, question->scenario.root);

    choice_t choice = policy_choose_or_hand_over(&participant.call, question_handover(question));
    participant_free(&participant);
    return choice;
}

void question_print_place(const question_t *question, source_t source, const rule_t *rule)
{
    if (source == SOURCE_USER)
        printf("%s:%d", question->rules_path, rule->line);
    else
        printf("built-in line %d", rule->line);
}
