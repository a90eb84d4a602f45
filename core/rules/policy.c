#include "core/rules/policy.h"

static void delegate(plan_t *plan, const call_t *part)
{
    method_t method = policy_choose(part).method;
    call_t call = *part;

    call.survey = NULL;
    method_apply(&method, &call);
    method.algorithm->build(plan, &call);
}

policy_t policy_default(const rules_t *user, const rules_t *builtin)
{
    return (policy_t){.tuning = {.latency_ns = DEFAULT_LATENCY_NS,
                                 .bandwidth_mbit = DEFAULT_BANDWIDTH_MBIT,
                                 .scratch_limit = DEFAULT_SCRATCH_LIMIT,
                                 .bundle_limit = DEFAULT_BUNDLE_LIMIT,
                                 .delegate = delegate},
                      .user = user,
                      .builtin = builtin};
}

typedef struct {
    size_t mean, largest, total;
} volume_t;

static size_t largest_block(blocks_t blocks, int count)
{
    size_t largest = blocks.start ? 0 : blocks.each;

    for (int i = 0; blocks.start && i < count; i++)
        largest = max_size(largest, blocks.start[i + 1] - blocks.start[i]);
    return largest;
}

/* Every rank has a block of the same size, though on different sides. */
static volume_t uniform_volume(const call_t *call, size_t ranks)
{
    const operation_row_t *row = call_row(call);
    size_t bytes = 0;

    if (call_blocks(call, SPACE_INPUT) > 0)
        bytes = input_block(call, 0).bytes;
    else if (call_blocks(call, SPACE_OUTPUT) > 0)
        bytes = output_block(call, 0).bytes;

    bool each = side_is_each(row->gives) || side_is_each(row->gets);
    return (volume_t){bytes, bytes, each ? bytes * ranks : bytes};
}

/* Two groups may give different amounts, and each of them knows both. */
static volume_t gathered_volume(const call_t *call, size_t ranks)
{
    size_t own = call->remote_size ? own_input(call).bytes : 0;
    size_t total = blocks_start(call->output, call_partners(call)) + own * (size_t)call->size;

    return (volume_t){divide_up(total, ranks),
                      max_size(largest_block(call->output, call_partners(call)), own), total};
}

static volume_t scattered_volume(const call_t *call)
{
    size_t total = blocks_start(call->input, call->size);

    return (volume_t){divide_up(total, (size_t)call->size), largest_block(call->input, call->size),
                      total};
}

static volume_t call_volume(const call_t *call, size_t ranks)
{
    const operation_row_t *row = call_row(call);

    if (!kind_is_sized(call_kind(call)))
        return (volume_t){0};
    if (row->gets == SIDE_ALL_EACH)
        return gathered_volume(call, ranks);
    return row->gives == SIDE_ALL_EACH ? scattered_volume(call) : uniform_volume(call, ranks);
}

facts_t call_facts(const call_t *call)
{
    size_t ranks = (size_t)call->size + (size_t)call->remote_size;

    if (call->remote_size && operation_has_root(call->operation))
        ranks = (size_t)(call->root < 0 ? call->remote_size : call->size);

    volume_t volume = call_volume(call, ranks);
    return (facts_t){{[FACT_RANKS] = ranks,
                      [FACT_NODES] = (size_t)call->layout->nodes,
                      [FACT_PER_NODE] = (size_t)call->layout->widest,
                      [FACT_BYTES] = volume.mean,
                      [FACT_LARGEST] = volume.largest,
                      [FACT_TOTAL] = volume.total}};
}

fact_t rule_mismatch(const rule_t *rule, const facts_t *facts)
{
    fact_t fact = 0;

    while (fact < FACT_COUNT && facts->values[fact] >= rule->when[fact].least &&
           facts->values[fact] <= rule->when[fact].most)
        fact++;
    return fact;
}

/* Whether an algorithm can serve a call may depend on its parameters. */
const char *method_refusal(const method_t *method, const call_t *call)
{
    if (!method->segment && !method->radix)
        return algorithm_refusal(method->algorithm, call);

    call_t applied = *call;
    method_apply(method, &applied);
    return algorithm_refusal(method->algorithm, &applied);
}

static method_t method_of(const rule_t *rule, const method_t *forced)
{
    return (method_t){rule->method.algorithm,
                      forced->segment ? forced->segment : rule->method.segment,
                      forced->radix ? forced->radix : rule->method.radix};
}

typedef struct {
    const call_t *call;
    handover_t handover;
    const method_t *forced;
    choice_t choice;
} choosing_t;

/* Notes the first refusal that the user is to hear of. */
static bool can_serve(choosing_t *choosing, const method_t *method, bool is_forced)
{
    bool is_stock = method->algorithm == &algorithm_stock;

    if (is_stock && choosing->handover == HANDOVER_NEVER)
        return false;

    const char *refusal = is_stock ? stock_refusal(choosing->call, choosing->handover)
                                   : method_refusal(method, choosing->call);
    if (refusal && (is_forced || is_stock) && !choosing->choice.refusal) {
        choosing->choice.refused = method->algorithm;
        choosing->choice.refusal = refusal;
    }
    return !refusal;
}

/* Ranks whose sizes differ must still choose alike, and the rules of a v form ask for no size. */
static kind_t builtin_kind(const call_t *call)
{
    if (!call->has_loose_sizes)
        return call_kind(call);
    return kind_of(call->operation == OP_GATHER ? OP_GATHERV : OP_SCATTERV, call->remote_size > 0);
}

static const rule_t *first_match(choosing_t *choosing, const rules_t *rules, kind_t kind,
                                 const facts_t *facts)
{
    if (!rules)
        return NULL;
    for (size_t i = rules->spans[kind].first; i < rules->spans[kind].end; i++) {
        const rule_t *rule = &rules->items[i];

        if (rule->kind != kind || rule_mismatch(rule, facts) != FACT_COUNT)
            continue;

        method_t method = method_of(rule, choosing->forced);
        if (can_serve(choosing, &method, false))
            return rule;
    }
    return NULL;
}

choice_t policy_choose_or_hand_over(const call_t *call, handover_t handover)
{
    const policy_t *policy = (const policy_t *)call->tuning;
    const method_t *forced = &policy->forced[call_kind(call)];
    choosing_t choosing = {call, handover, forced, {.method = *forced, .source = SOURCE_FORCED}};
    choice_t *choice = &choosing.choice;

    if (forced->algorithm && can_serve(&choosing, forced, true))
        return *choice;

    facts_t facts = call_facts(call);
    choice->rule = first_match(&choosing, policy->user, call_kind(call), &facts);
    choice->source = choice->rule ? SOURCE_USER : SOURCE_BUILTIN;
    if (!choice->rule)
        choice->rule = first_match(&choosing, policy->builtin, builtin_kind(call), &facts);
    choice->method = method_of(choice->rule, forced);
    return *choice;
}

choice_t policy_choose(const call_t *call)
{
    return policy_choose_or_hand_over(call, HANDOVER_NEVER);
}

void method_apply(const method_t *method, call_t *call)
{
    call->segment = call->segment ? call->segment : method->segment;
    call->radix = call->radix ? call->radix : method->radix;
}

static uint64_t hash_method(uint64_t hash, const method_t *method)
{
    const char *name = method->algorithm ? method->algorithm->name : "";
    const size_t numbers[] = {method->segment, (size_t)method->radix};

    return hash_bytes(hash_bytes(hash, name, strlen(name)), numbers, sizeof numbers);
}

static uint64_t hash_rules(uint64_t hash, const rules_t *rules)
{
    for (size_t i = 0; rules && i < rules->count; i++) {
        const rule_t *rule = &rules->items[i];

        hash = hash_bytes(hash, &rule->kind, sizeof rule->kind);
        hash = hash_method(hash_bytes(hash, rule->when, sizeof rule->when), &rule->method);
    }
    return hash;
}

uint64_t policy_digest(const policy_t *policy)
{
    const tuning_t *tuning = &policy->tuning;
    const size_t numbers[] = {tuning->latency_ns, tuning->bandwidth_mbit, tuning->scratch_limit,
                              tuning->bundle_limit, tuning->reproducible};
    uint64_t hash = hash_bytes(HASH_SEED, numbers, sizeof numbers);

    for (kind_t kind = 0; kind < KIND_COUNT; kind = kind_next(kind))
        hash = hash_method(hash, &policy->forced[kind]);
    return hash_rules(hash_rules(hash, policy->user), policy->builtin);
}
