#include "ompi/mca/common/newcoll/team/override.h"

#include <errno.h>
#include <strings.h>

#include "core/base/memory.h"
#include "ompi/mca/common/newcoll/runtime/say.h"
#include "ompi/mca/common/newcoll/runtime/settings.h"

typedef struct override {
    struct override *next;
    char text[OPAL_MAX_INFO_VAL + 1];
    policy_t policy;
} override_t;

static override_t *overrides;
static opal_mutex_t lock = OPAL_MUTEX_STATIC_INIT;

static bool force(policy_t *policy, const char *text, rules_error_t *error)
{
    char file[OPAL_MAX_INFO_VAL + 32];
    rules_t rules = {0};

    snprintf(file, sizeof file, "newcoll-rules %d\n%s", RULES_VERSION, text);
    for (char *separator = file; (separator = strchr(separator, ';'));)
        *separator = '\n';

    bool valid = rules_parse(&rules, file, strlen(file), error);
    for (size_t i = rules.count; valid && i-- > 0;) {
        const rule_t *rule = &rules.items[i];

        valid = memcmp(rule->when, rule_for(rule->kind).when, sizeof rule->when) == 0;
        policy->forced[rule->kind] = rule->method;
        if (!valid)
            snprintf(error->cause, sizeof error->cause, "conditions belong in a rules file");
    }
    rules_free(&rules);
    return valid;
}

static const override_t *find_or_add(const char *text, size_t latency_ns, rules_error_t *error)
{
    for (const override_t *known = overrides; known; known = known->next)
        if (strcmp(known->text, text) == 0 && known->policy.tuning.latency_ns == latency_ns)
            return known;

    override_t *override = memory_malloc(sizeof *override);
    if (!override)
        return NULL;
    *override = (override_t){.next = overrides, .policy = settings.policy};
    snprintf(override->text, sizeof override->text, "%s", text);
    override->policy.tuning.latency_ns = latency_ns;
    if (strcmp(text, "auto") == 0 || force(&override->policy, text, error))
        return overrides = override;
    free(override);
    return NULL;
}

typedef enum { POLICY_SET, POLICY_BAD, POLICY_NO_MEMORY } policy_outcome_t;

static policy_outcome_t set_policy(team_t *team, const char *rules, size_t latency_ns,
                                   rules_error_t *error)
{
    rules = strcasecmp(rules, "auto") == 0 ? "auto" : rules;
    if (strcmp(rules, "auto") == 0 && latency_ns == settings.policy.tuning.latency_ns) {
        team->policy = &settings.policy;
        team->override = "auto";
        return POLICY_SET;
    }
    OPAL_THREAD_LOCK(&lock);
    errno = 0;
    const override_t *override = find_or_add(rules, latency_ns, error);
    bool exhausted = !override && errno == ENOMEM;
    OPAL_THREAD_UNLOCK(&lock);
    if (!override)
        return exhausted ? POLICY_NO_MEMORY : POLICY_BAD;
    team->policy = &override->policy;
    team->override = override->text;
    return POLICY_SET;
}

const char *newcoll_team_override(team_t *team, const char *rules)
{
    rules_error_t error;
    policy_outcome_t outcome = set_policy(team, rules, team->policy->tuning.latency_ns, &error);

    if (outcome == POLICY_BAD && team->rank == 0)
        newcoll_say("ignoring the info key coll_newcoll_algorithm, \"%s\": %s", rules, error.cause);
    return outcome == POLICY_NO_MEMORY ? NULL : team->override;
}

void newcoll_team_set_taker(team_t *team, newcoll_taker_t *taker)
{
    team->taker = taker;
}

bool team_set_latency(team_t *team, size_t nanoseconds)
{
    rules_error_t error;

    return set_policy(team, team->override, nanoseconds, &error) == POLICY_SET;
}

void overrides_free(void)
{
    for (override_t *next; overrides; overrides = next) {
        next = overrides->next;
        free(overrides);
    }
}
