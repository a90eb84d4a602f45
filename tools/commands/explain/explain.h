/* The parts of `newcoll explain`, which plays all the ranks of one call in this process. */
#ifndef NEWCOLL_TOOLS_COMMANDS_EXPLAIN_EXPLAIN_H
#define NEWCOLL_TOOLS_COMMANDS_EXPLAIN_EXPLAIN_H

#include "core/rules/policy.h"
#include "core/verify/checker.h"

typedef struct {
    scenario_t scenario; /* with no method yet */
    kind_t kind;
    policy_t policy;
    const char *rules_path;
} question_t;

/* Whether it is worth starting to build every rank's plan. */
bool question_is_playable(const question_t *question);

/* The scenario with that method. */
scenario_t question_scenario(const question_t *question, method_t method);

/* The call on one rank; participant_free is due. */
void question_participant(participant_t *participant, const scenario_t *scenario, int rank);

/* A reduction is taken for a floating-point sum. */
handover_t question_handover(const question_t *question);
choice_t question_choice(const question_t *question);

/* Where the rule stands, as in "site.rules:4". */
void question_print_place(const question_t *question, source_t source, const rule_t *rule);

void explain_choice(const question_t *question);
void explain_table(const question_t *question, const call_t *call, choice_t choice);
void explain_steps(const question_t *question, int rank);
void explain_graph(const question_t *question);

static inline const char *plural(int count)
{
    return count == 1 ? "" : "s";
}

#endif
