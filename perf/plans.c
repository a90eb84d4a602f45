/* How long choosing and building a plan takes on a huge team, and how much memory it holds.
 * Every plan starts empty, so the times include its allocations.
 */
#include <stdlib.h>

#include "core/base/clock.h"
#include "core/base/quantity.h"
#include "core/rules/policy.h"
#include "core/verify/scenario.h"
#include "tools/measure/statistics.h"

enum { RANKS = 100000, STRIDE = 97, REPEATS = 5 };

typedef struct {
    double microseconds;
    size_t bytes;
    const char *algorithm;
} cost_t;

static cost_t build_once(const scenario_t *scenario, int rank)
{
    participant_t participant;
    bool ready = participant_init(&participant, scenario, rank);
    uint64_t start = clock_nanoseconds();
    method_t method = policy_choose(&participant.call).method;

    method_apply(&method, &participant.call);
    method.algorithm->build(&participant.plan, &participant.call);

    cost_t cost = {(double)(clock_nanoseconds() - start) / 1e3,
                   plan_footprint(&participant.plan) + participant.plan.scratch_bytes,
                   method.algorithm->name};
    if (!ready || participant.plan.failed) {
        fputs("plans: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    participant_free(&participant);
    return cost;
}

/* The worst of a sample of ranks, each by its median. */
static cost_t worst_cost(const scenario_t *scenario)
{
    cost_t worst = {0};

    for (int rank = 0; rank < RANKS; rank += STRIDE) {
        double times[REPEATS];
        cost_t cost;

        for (int i = 0; i < REPEATS; i++) {
            cost = build_once(scenario, rank);
            times[i] = cost.microseconds;
        }
        cost.microseconds = median(times, REPEATS);
        cost.bytes = worst.bytes = max_size(worst.bytes, cost.bytes);
        if (cost.microseconds >= worst.microseconds)
            worst = cost;
    }
    return worst;
}

int main(void)
{
    static const scenario_t calls[] = {
        {.operation = OP_BCAST, .bytes = 8},
        {.operation = OP_BCAST, .bytes = MIB},
        {.operation = OP_BCAST, .bytes = GIB},
        {.operation = OP_ALLGATHER, .bytes = 8},
        {.operation = OP_ALLGATHER, .bytes = 64},
        {.operation = OP_ALLGATHER, .bytes = KIB},
        {.operation = OP_BARRIER},
        {.operation = OP_GATHER, .bytes = 8},
        {.operation = OP_ALLREDUCE, .bytes = 8, .element = 8, .commutes = true},
        {.operation = OP_ALLREDUCE, .bytes = MIB, .element = 8, .commutes = true}};
    /* 128 leaves the last node short, which needs a table of the nodes. */
    static const int widths[] = {1, 32, 128};
    rules_t builtin = {0};
    rules_error_t error;

    if (!rules_load_builtin(&builtin, &error)) {
        fprintf(stderr, "plans: line %d of the built-in rules: %s\n", error.line, error.cause);
        return EXIT_FAILURE;
    }

    const policy_t policy = policy_default(NULL, &builtin);
    puts("| operation | bytes | ranks a node | algorithm | microseconds | KiB |\n"
         "| --- | ---: | ---: | --- | ---: | ---: |");
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        for (size_t j = 0; j < COUNT_OF(widths); j++) {
            const layout_t layout = layout_in_runs(RANKS, widths[j]);
            scenario_t scenario = calls[i];

            scenario.groups[0] = &layout;
            scenario.tuning = &policy.tuning;

            cost_t cost = worst_cost(&scenario);
            printf("| %s | %s | %d | %s | %.1f | %zu |\n", operation_name(scenario.operation),
                   quantity_format(scenario.bytes).text, widths[j], cost.algorithm,
                   cost.microseconds, divide_up(cost.bytes, KIB));
        }
    }
    rules_free(&builtin);
    return EXIT_SUCCESS;
}
