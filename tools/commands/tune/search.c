/* A range runs from one size to the next, and a method is measured at both its ends, on every
 * workload of the kind. The search tries each algorithm, then the best one's parameters.
 * Stock is tried as one of them. The best of many is partly lucky, so it must then win twice more,
 * on fresh communicators.
 */
#include "tools/commands/tune/search.h"

#include "core/base/quantity.h"
#include "tools/commands/tune/eligibility.h"
#include "tools/measure/progress.h"
#include "tools/measure/statistics.h"

enum {
    CONFIRMATIONS = 2,
    CONFIRMATION_LENGTH = 3, /* in first tries */
    MOST_SHARES = 3,         /* of the time, that one size may take */
    ALWAYS_MEASURED = 64 << 10
};

static const size_t segments[] = {8 * KIB, 32 * KIB, 128 * KIB, 512 * KIB};
static const int radices[] = {2, 4, 8, 16};
static const double hopeless = 0.5, worth_a_change = 1.02;
static const method_t stock = {.algorithm = &algorithm_stock};

typedef struct {
    const search_t *search;
    size_list_t sizes; /* at which a method is measured */
    double seconds;    /* for one race */
    finding_t finding;
    double stock_at[2]; /* its least speed-up at each end; 0 if it did not run */
} range_search_t;

/* The `index`-th workload of the kind, or NULL. The first has equal blocks. */
static const workload_t *workload_of(kind_t kind, size_t index)
{
    for (size_t i = 0; workload_at(i); i++)
        if (workload_at(i)->kind == kind && index-- == 0)
            return workload_at(i);
    return NULL;
}

/* The races at one end of a range, in lengths of a first try. */
static double races_at_a_size(kind_t kind)
{
    size_t algorithms = 0, workloads = 0;
    unsigned parameters = 0;

    for (; choosable_for(kind, algorithms); algorithms++)
        parameters |= choosable_for(kind, algorithms)->parameters;
    while (workload_of(kind, workloads))
        workloads++;

    size_t tries = algorithms + (parameters ? COUNT_OF(segments) / 2 : 0) +
                   (size_t)CONFIRMATIONS * CONFIRMATION_LENGTH;
    return (double)(workloads * tries);
}

/* Where rules cannot test the size, one range covers all sizes. */
static size_t range_span(kind_t kind, size_t sizes)
{
    return kind_is_sized(kind) ? min_size(2, sizes) : sizes;
}

static double races_for(kind_t kind, size_t sizes)
{
    size_t span = range_span(kind, sizes);

    return races_at_a_size(kind) * (double)(span * (sizes - span + 1));
}

double search_weight(kind_t kind, const size_list_t *sizes)
{
    return races_for(kind, sizes_for(workload_of(kind, 0), sizes).count);
}

/* Rules test the mean block, so a lone block must be as large as all of them. */
static traffic_t traffic_at(const search_t *search, const workload_t *workload, size_t bytes)
{
    int ranks = search->job->size, blocks = workload->sizes == BLOCKS_SKEWED ? ranks : 1;

    return (traffic_t){workload, ranks, bytes * (size_t)blocks};
}

/* The method, or the default if there is none, against the default. */
static result_t duel(const search_t *search, const method_t *method, const traffic_t *traffic,
                     double seconds)
{
    rule_t rule = rule_for(search->kind);
    rule_text_t text = {"the default"};
    race_t race = {
        .job = search->job,
        .candidates = {{PROVIDER_NEWCOLL, method ? text.text : NULL}, {PROVIDER_NEWCOLL, NULL}},
        .sides = 2,
        .workload = traffic->workload,
        .form = BLOCKING,
        .pace = search->pace};

    if (method) {
        rule.method = *method;
        text = rule_format(&rule);
    }
    progress_show(job_elapsed(search->job) / search->budget, "%s, %s: %s", traffic->workload->name,
                  quantity_format(traffic->bytes).text, text.text);
    race_open(&race);
    result_t result = race_run(&race, traffic->bytes, seconds);
    race_close(&race);
    return result;
}

/* Notes the default algorithm at each size, and returns how many sizes there is time for. */
static size_t survey_sizes(const search_t *search, const algorithm_t *defaults[MOST_SIZES])
{
    const size_t *bytes = search->sizes.bytes;
    double share = (search->deadline - job_elapsed(search->job)) /
                   races_for(search->kind, search->sizes.count);
    double cost = 0;

    for (size_t size = 0; size < search->sizes.count; size++) {
        if (size > 0 && bytes[size] > ALWAYS_MEASURED &&
            cost * (double)bytes[size] / (double)bytes[size - 1] > MOST_SHARES * share)
            return size;
        cost = 0;
        for (size_t i = 0; workload_of(search->kind, i); i++) {
            traffic_t traffic = traffic_at(search, workload_of(search->kind, i), bytes[size]);

            if (!traffic_fits(&traffic))
                return size;

            result_t result = duel(search, NULL, &traffic, 0);
            cost = fmax(cost, result.least_cost);
            if (i == 0)
                defaults[size] = result.service.algorithm;
        }
    }
    return search->sizes.count;
}

/* A rule speaks only of what was measured: this layout, and these sizes. */
static finding_t blank_finding(const search_t *search, interval_t measured)
{
    finding_t finding = {
        .rule = rule_for(search->kind), .measured = measured, .outcome = FOUND_NO_TIME};
    facts_t facts = facts_of(&search->job->layout, search->kind, finding.measured.most);

    for (fact_t fact = 0; fact <= FACT_BYTES; fact++)
        if (fact_is_known(fact, search->kind))
            finding.rule.when[fact] = fact == FACT_BYTES
                                          ? finding.measured
                                          : (interval_t){facts.values[fact], facts.values[fact]};
    return finding;
}

typedef struct {
    mean_t mean, low;
    double worst;
    size_t worst_bytes;
} scoring_t;

/* Returns the least speed-up among the workloads, or 0 if the method cannot serve. */
static double score_size(const search_t *search, const method_t *method, size_t bytes,
                         double seconds, scoring_t *scoring)
{
    double least = INFINITY;

    if (!is_eligible(&search->job->layout, search->kind, bytes, method))
        return 0;
    for (size_t i = 0; workload_of(search->kind, i) && least >= hopeless; i++) {
        traffic_t traffic = traffic_at(search, workload_of(search->kind, i), bytes);
        result_t result = duel(search, method, &traffic, seconds);

        if (result.service.algorithm != method->algorithm)
            return 0;
        mean_add(&scoring->mean, result.speedup);
        mean_add(&scoring->low, result.low);
        least = fmin(least, result.speedup);
    }
    if (least < scoring->worst) {
        scoring->worst = least;
        scoring->worst_bytes = bytes;
    }
    return least;
}

/* All zero if the method cannot serve the range. A method that is far too slow at one size is not
 * measured further, except stock, which may yet get a part of the range. */
static score_t score_method(range_search_t *range, const method_t *method, double seconds)
{
    bool is_stock = method->algorithm == &algorithm_stock;
    scoring_t scoring = {.worst = INFINITY};

    for (size_t i = 0; i < range->sizes.count && (is_stock || scoring.worst >= hopeless); i++) {
        double least = score_size(range->search, method, range->sizes.bytes[i], seconds, &scoring);

        if (least == 0)
            return (score_t){0};
        if (is_stock)
            range->stock_at[i > 0] = least;
    }
    return (score_t){mean_value(&scoring.mean), mean_value(&scoring.low), scoring.worst,
                     scoring.worst_bytes};
}

static bool time_is_up(const search_t *search)
{
    return job_elapsed(search->job) > search->deadline;
}

static void try_method(range_search_t *range, method_t method)
{
    finding_t *best = &range->finding;

    if (best->outcome == FOUND_NO_TIME || time_is_up(range->search)) {
        best->outcome = FOUND_NO_TIME;
        return;
    }

    score_t score = score_method(range, &method, range->seconds);
    if (score.worst >= hopeless && score.mean > worth_a_change * best->score.mean) {
        best->rule.method = method;
        best->score = score;
        best->outcome = FOUND_NOISE;
    }
}

static void try_parameters(range_search_t *range)
{
    const method_t *best = &range->finding.rule.method;
    const algorithm_t *algorithm = best->algorithm;

    for (size_t i = 0; algorithm->parameters & USES_SEGMENT && i < COUNT_OF(segments); i++)
        if (segments[i] < range->finding.measured.most)
            try_method(range, (method_t){algorithm, segments[i], 0});
    for (size_t i = 0; algorithm->parameters & USES_RADIX && i < COUNT_OF(radices); i++)
        if (radices[i] <= range->search->job->size)
            try_method(range, (method_t){algorithm, best->segment, radices[i]});
}

static void confirm(range_search_t *range)
{
    finding_t *best = &range->finding;

    for (int i = 0; i < CONFIRMATIONS; i++) {
        best->score = score_method(range, &best->rule.method, CONFIRMATION_LENGTH * range->seconds);
        if (!score_is_gain(&best->score))
            return;
    }
    best->outcome = FOUND_GAIN;
}

static void search_range(range_search_t *range)
{
    finding_t *best = &range->finding;
    const algorithm_t *algorithm;

    best->rule.method.algorithm = best->defaults[1];
    best->score.mean = 1;
    best->outcome = FOUND_NOTHING;
    for (size_t i = 0; (algorithm = choosable_for(range->search->kind, i)); i++)
        if (algorithm != best->defaults[0] || algorithm != best->defaults[1])
            try_method(range, (method_t){.algorithm = algorithm});
    try_parameters(range);
    if (best->outcome == FOUND_NOISE)
        confirm(range);
}

/* From one end of the range, by factors of two towards the other: the last size at which stock is
 * still ahead. */
static size_t stock_reach(const range_search_t *range, bool from_above)
{
    const interval_t *ends = &range->finding.measured;
    size_t reached = from_above ? ends->most : ends->least;

    while (!time_is_up(range->search)) {
        size_t next = workload_block(workload_of(range->search->kind, 0),
                                     from_above ? reached / 2 : reached * 2);

        if (next <= ends->least || next >= ends->most || next == reached ||
            score_size(range->search, &stock, next, range->seconds, &(scoring_t){0}) < LEAST_GAIN)
            break;
        reached = next;
    }
    return reached;
}

static const algorithm_t *default_at(const search_t *search, size_t bytes)
{
    traffic_t traffic = traffic_at(search, workload_of(search->kind, 0), bytes);

    return duel(search, NULL, &traffic, 0).service.algorithm;
}

/* Where stock wins at one end of a range only, the default must not stay slower there. */
static void give_stock_a_part(const range_search_t *range, findings_t *findings)
{
    const search_t *search = range->search;
    const interval_t *ends = &range->finding.measured;
    bool from_above = range->stock_at[1] > range->stock_at[0];

    if (!kind_is_sized(search->kind) || range->sizes.count < 2 ||
        range->finding.outcome == FOUND_GAIN || range->stock_at[from_above] < LEAST_GAIN ||
        time_is_up(search))
        return;

    size_t reach = stock_reach(range, from_above);
    interval_t measured =
        from_above ? (interval_t){reach, ends->most} : (interval_t){ends->least, reach};
    range_search_t part = {
        .search = search,
        .sizes = {{measured.least, measured.most}, measured.least < measured.most ? 2 : 1},
        .seconds = range->seconds,
        .finding = blank_finding(search, measured)};

    part.finding.rule.method = stock;
    confirm(&part);
    if (part.finding.outcome != FOUND_GAIN)
        return;
    part.finding.defaults[from_above] = range->finding.defaults[from_above];
    part.finding.defaults[!from_above] = default_at(search, reach);
    findings->items[findings->count++] = part.finding;
}

static void search_sizes(const search_t *search, findings_t *findings)
{
    const algorithm_t *defaults[MOST_SIZES] = {NULL};
    const size_t *bytes = search->sizes.bytes;
    size_t sizes = time_is_up(search) ? 0 : survey_sizes(search, defaults);
    size_t span = range_span(search->kind, sizes), all = search->sizes.count;

    for (size_t first = 0; sizes > 0 && first + span <= sizes; first++) {
        size_t last = first + span - 1;
        range_search_t range = {.search = search,
                                .sizes.count = span,
                                .finding =
                                    blank_finding(search, (interval_t){bytes[first], bytes[last]})};

        /* Half of the time goes to what a race cannot shorten. */
        range.seconds = (search->deadline - job_elapsed(search->job)) /
                        races_for(search->kind, sizes - first) / 2;
        memcpy(range.sizes.bytes, &bytes[first], span * sizeof *bytes);
        range.finding.defaults[0] = defaults[first];
        range.finding.defaults[1] = defaults[last];
        search_range(&range);
        findings->items[findings->count++] = range.finding;
        give_stock_a_part(&range, findings);
    }
    if (sizes < all)
        findings->items[findings->count++] =
            blank_finding(search, (interval_t){bytes[sizes ? sizes - 1 : 0], bytes[all - 1]});
}

void search_run(const search_t *search, findings_t *findings)
{
    search_t rounded = *search;

    rounded.sizes = sizes_for(workload_of(search->kind, 0), &search->sizes);
    search_sizes(&rounded, findings);
}
