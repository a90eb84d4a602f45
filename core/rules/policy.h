/* Choosing an algorithm: a forced one, else the user's rules, else the built-in ones, in each case
 * the first that matches and can serve the call. The choice rests only on what all ranks know.
 * A policy borrows its rules, and never changes while calls use it.
 */
#ifndef NEWCOLL_RULES_POLICY_H
#define NEWCOLL_RULES_POLICY_H

#include "core/rules/rules.h"

enum {
    DEFAULT_LATENCY_NS = 2000,
    DEFAULT_BANDWIDTH_MBIT = 100000,
    DEFAULT_SCRATCH_LIMIT = 2 << 20,
    DEFAULT_BUNDLE_LIMIT = 2 << 10
};

typedef enum { SOURCE_FORCED, SOURCE_USER, SOURCE_BUILTIN } source_t;

typedef struct {
    tuning_t tuning; /* first, so that a call's tuning leads back to its policy */
    const rules_t *user, *builtin;
    method_t forced[KIND_COUNT]; /* each field that is set outranks the rules */
} policy_t;

typedef struct {
    method_t method;
    source_t source;
    const rule_t *rule; /* NULL if forced */
    /* A forced algorithm, or stock in a rule that matches, which is not the one; and why. */
    const algorithm_t *refused;
    const char *refusal;
} choice_t;

typedef struct {
    size_t values[FACT_COUNT];
} facts_t;

/* The default tuning, with nothing forced. `user` may be NULL. */
policy_t policy_default(const rules_t *user, const rules_t *builtin);

facts_t call_facts(const call_t *call);

/* The first of the rule's conditions that fails, or FACT_COUNT. */
fact_t rule_mismatch(const rule_t *rule, const facts_t *facts);

/* `call->tuning` must be a policy's. The built-in rules cover every call. It passes over stock. */
choice_t policy_choose(const call_t *call);

/* The same for a whole call, which may go to stock. */
choice_t policy_choose_or_hand_over(const call_t *call, handover_t handover);

static inline bool policy_names_stock(const policy_t *policy, kind_t kind)
{
    return policy->forced[kind].algorithm == &algorithm_stock ||
           (policy->user && policy->user->names_stock[kind]);
}

/* Gives the call the method's parameters, unless it has its own. */
void method_apply(const method_t *method, call_t *call);

/* Why the method cannot serve the call, or NULL. */
const char *method_refusal(const method_t *method, const call_t *call);

/* Equal for policies that always choose alike, however their rules were spelt. */
uint64_t policy_digest(const policy_t *policy);

#endif
