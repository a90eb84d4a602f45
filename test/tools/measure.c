/* The arithmetic behind `newcoll bench` and `newcoll tune`, against values worked out by hand. */
#include "tools/commands/tune/eligibility.h"
#include "tools/commands/tune/targets.h"
#include "tools/measure/link_load.h"
#include "tools/measure/rounds.h"

#include <setjmp.h>
#include <stdarg.h>

/* cmocka 2 deprecates assertions whose successors cmocka 1 lacks. */
#define CMOCKA_DISABLE_DEPRECATION_WARNINGS
#include <cmocka.h>

static traffic_t traffic_of(const char *name, int ranks, size_t bytes)
{
    size_t i = 0;

    while (strcmp(workload_at(i)->name, name) != 0)
        i++;
    return (traffic_t){workload_at(i), ranks, workload_block(workload_at(i), bytes)};
}

/* In blocks, for 8 ranks on the given hosts. */
static double busiest_link(const char *name, const uint64_t hosts[8])
{
    traffic_t traffic = traffic_of(name, 8, KIB);
    layout_t layout;
    size_t most = 0;

    assert_true(layout_from_keys(&layout, hosts, 8));
    for (int host = 0; host < layout.nodes; host++)
        most = max_size(most, link_load(&traffic, &layout, host));
    layout_free(&layout);
    return (double)most / KIB;
}

static void link_limits_follow_the_placement(void **state)
{
    static const uint64_t placements[][8] = {{0, 1, 2, 3, 4, 5, 6, 7},
                                             {0, 0, 1, 1, 2, 2, 3, 3},
                                             {0, 1, 2, 3, 0, 1, 2, 3},
                                             {0, 0, 0, 0, 0, 0, 0, 1}};
    static const struct {
        const char *name;
        double blocks[COUNT_OF(placements)];
    } cases[] = {{"bcast", {1, 1, 1, 1}},
                 {"allgather", {7, 6, 6, 7}},
                 {"allgatherv_skewed", {1, 1, 1, 1}},
                 {"alltoall", {7, 12, 12, 7}},
                 {"alltoallv_neighbours", {2, 2, 4, 2}},
                 {"inter_bcast", {1, 1, 1, 1}},
                 {"inter_allgather", {4, 4, 6, 4}},
                 {"barrier", {0, 0, 0, 0}},
                 {"gather", {7, 6, 6, 1}},
                 {"scatterv", {7, 6, 6, 1}},
                 {"neighbor_allgather", {2, 2, 4, 2}},
                 {"neighbor_alltoall", {2, 2, 4, 2}},
                 {"reduce", {1, 1, 1, 1}},
                 {"allreduce", {1.75, 1.5, 1.5, 1}},
                 {"reduce_scatter_block", {7, 6, 6, 7}},
                 {"scan", {1, 1, 2, 1}},
                 {"inter_allreduce", {1, 1, 2, 1}}};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        for (size_t j = 0; j < COUNT_OF(placements); j++)
            assert_float_equal(busiest_link(cases[i].name, placements[j]), cases[i].blocks[j], 0);
}

static void varied_blocks_span_the_last_quarter(void **state)
{
    traffic_t traffic = traffic_of("alltoallv_varied", 8, 256 * KIB);
    size_t least = SIZE_MAX, most = 0;

    (void)state;
    for (int pair = 0; pair < 64; pair++) {
        least = min_size(least, traffic_block(&traffic, 0, pair / 8, pair % 8));
        most = max_size(most, traffic_block(&traffic, 0, pair / 8, pair % 8));
    }
    assert_in_range(least, 192 * KIB, 200 * KIB);
    assert_in_range(most, 248 * KIB, 256 * KIB);
}

/* Rounds whose speed-ups are 1, 2 and so on. */
static comparison_t compare_rising(size_t count)
{
    times_t rounds[100];

    for (size_t i = 0; i < count; i++)
        rounds[i] = (times_t){{[SUBJECT] = 2, [PEER] = 2 * (double)(count - i)}};
    return compare_rounds(rounds, count);
}

/* The intervals are those of the sign test's table. */
static void medians_and_their_intervals(void **state)
{
    static const size_t counts[] = {6, 10, 20, 100}, lowest[] = {1, 2, 6, 40};

    (void)state;
    assert_true(median((double[]){9, 1, 4}, 3) == 4);
    assert_true(median((double[]){9, 1, 4, 2}, 4) == 3);
    assert_true(standard_error(1 + 3, 1 + 9, 2) == 1);
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        comparison_t comparison = compare_rising(counts[i]);

        assert_true(comparison.medians[SUBJECT] == 2);
        assert_true(comparison.speedup == (double)(counts[i] + 1) / 2);
        assert_int_equal(comparison.low, lowest[i]);
        assert_int_equal(comparison.high, counts[i] + 1 - lowest[i]);
    }
}

/* The logarithms of 1, 2 and 3 have the mean 0.5973 and the standard error 0.3207. */
static void few_rounds_get_students_interval(void **state)
{
    comparison_t comparison = compare_rising(3);

    (void)state;
    assert_float_equal(comparison.low, 0.457, 0.001);
    assert_float_equal(comparison.high, 7.224, 0.005);
}

static double note_turn(void *context, int side)
{
    char *order = context;

    order[strlen(order)] = side == SUBJECT ? 's' : 'p';
    return side == SUBJECT ? 1 : 3;
}

static bool until_the_third(void *context, size_t rounds_done, times_t latest)
{
    (void)context;
    assert_true(latest.of[SUBJECT] == 1 && latest.of[PEER] == 3);
    return rounds_done < 3;
}

static void sides_take_turns_to_go_first(void **state)
{
    char all[16] = "", three[16] = "";

    (void)state;
    assert_true(rounds_run(&(rounds_t){MOST_SIDES, 4, note_turn, NULL, all}).speedup == 3);
    assert_string_equal(all, "sppsspps");
    rounds_run(&(rounds_t){MOST_SIDES, 4, note_turn, until_the_third, three});
    assert_string_equal(three, "sppssp");
}

static void a_gain_must_be_clear_and_lose_nowhere(void **state)
{
    (void)state;
    assert_true(score_is_gain(&(score_t){.mean = 1.3, .mean_low = 1.2, .worst = 1.0}));
    assert_false(score_is_gain(&(score_t){.mean = 1.3, .mean_low = 1.01, .worst = 1.2}));
    assert_false(score_is_gain(&(score_t){.mean = 2.0, .mean_low = 1.9, .worst = 0.9}));
}

static bool canonical_by_twos_to_the_first(const call_t *call)
{
    return call->radix <= 2 && call->root == 0;
}

static void on_one_node_a_reduction_must_keep_its_bits(void **state)
{
    const algorithm_t reorders = {0}, folds = {.canonical = canonical_by_twos_to_the_first};
    const layout_t node = layout_in_runs(6, 6), cluster = layout_in_runs(6, 2);
    const kind_t allreduce = kind_of(OP_ALLREDUCE, false);

    (void)state;
    assert_true(is_eligible(&node, allreduce, 64, &(method_t){&folds, 0, 2}));
    assert_false(is_eligible(&node, allreduce, 64, &(method_t){&folds, 0, 4}));
    assert_false(is_eligible(&node, kind_of(OP_REDUCE, false), 64, &(method_t){&folds, 0, 2}));
    assert_false(is_eligible(&node, allreduce, 64, &(method_t){&reorders, 0, 0}));
    assert_true(is_eligible(&cluster, allreduce, 64, &(method_t){&reorders, 0, 0}));
    assert_false(is_eligible(&node, allreduce, 64, &(method_t){&algorithm_stock, 0, 0}));
    assert_true(is_eligible(&cluster, allreduce, 64, &(method_t){&algorithm_stock, 0, 0}));
    assert_true(
        is_eligible(&node, kind_of(OP_BCAST, false), 64, &(method_t){&algorithm_stock, 0, 0}));
    assert_true(
        is_eligible(&node, kind_of(OP_NEIGHBOR_ALLTOALL, false), 64, &(method_t){&reorders, 0, 0}));
}

static void only_gains_become_rules_and_they_read_back(void **state)
{
    const algorithm_t *chain = algorithm_find(kind_of(OP_BCAST, false), "chain");
    layout_t layout = layout_in_runs(8, 2);
    finding_t items[FOUND_NO_TIME + 1];
    findings_t findings = {&layout, items, COUNT_OF(items)};
    rules_t rules = {0};
    rules_error_t error;
    char text[2000];

    (void)state;
    for (outcome_t outcome = 0; outcome <= FOUND_NO_TIME; outcome++) {
        items[outcome] = (finding_t){rule_for(kind_of(OP_BCAST, false)),
                                     {4 * KIB, 64 * KIB},
                                     {chain, chain},
                                     outcome,
                                     {1.5, 1.4, 1.25, 4 * KIB}};
        items[outcome].rule.method = (method_t){chain, (outcome + 1) * KIB, 0};
    }

    FILE *file = fmemopen(text, sizeof text, "w");
    assert_null(findings_write(file, &findings));
    fclose(file);
    assert_non_null(strstr(text, "# bcast, 4K to 64K bytes: chain is 1.50 times as fast"));
    assert_true(rules_parse(&rules, text, strlen(text), &error));
    assert_int_equal(rules.count, 1);
    assert_ptr_equal(rules.items[0].method.algorithm, chain);
    assert_int_equal(rules.items[0].method.segment, items[FOUND_GAIN].rule.method.segment);
    rules_free(&rules);
}

static void expect_doubt(score_t score, const char *words)
{
    finding_t finding = {rule_for(kind_of(OP_ALLREDUCE, false)),
                         {4 * KIB, 64 * KIB},
                         {&allreduce_shared, &allreduce_partitioned},
                         FOUND_NOISE,
                         score};
    char text[400], expected[400];
    FILE *file = fmemopen(text, sizeof text, "w");

    finding.rule.method.algorithm = &allreduce_ring;
    finding_print(file, &finding);
    fclose(file);
    snprintf(expected, sizeof expected,
             "allreduce, 4K to 64K bytes: the default (shared at 4K, partitioned at 64K) stays; "
             "ring %s\n",
             words);
    assert_string_equal(text, expected);
}

static void a_finding_names_the_default_at_both_ends_and_why_it_stays(void **state)
{
    (void)state;
    expect_doubt((score_t){1.37, 1.3, 0.8, 4 * KIB},
                 "is 1.37 times as fast on average, but slower at 4K bytes (0.80)");
    expect_doubt((score_t){1.37, 1.01, 1.2, 4 * KIB},
                 "is 1.37 times as fast, but the timings vary so much that it may be only 1.01; a "
                 "longer --time may settle that");
    expect_doubt((score_t){1.02, 1.01, 1.0, 4 * KIB},
                 "was 1.02 times as fast when measured again, and a rule needs 1.05");
}

static cost_t cost_of(operation_t operation, unsigned ranks, size_t bytes, double seconds)
{
    kind_t kind = kind_of(operation, false);

    return (cost_t){
        .subject = {.kind = kind,
                    .size_class = kind_is_sized(kind) ? (unsigned)ceil_log2(bytes) + 1 : 0,
                    .ranks = ranks,
                    .nodes = 1,
                    .most_on_a_node = ranks},
        .bytes = (double)bytes,
        .seconds = seconds};
}

static void a_record_is_tuned_where_transfer_took_the_time(void **state)
{
    cost_t costs[] = {cost_of(OP_BARRIER, 4, 0, 50),    cost_of(OP_ALLTOALLV, 4, 100, 4),
                      cost_of(OP_BCAST, 4, 3000, 3),    cost_of(OP_BCAST, 4, 4000, 3),
                      cost_of(OP_BCAST, 2, 4000, 2),    cost_of(OP_BCAST, 1, 4000, 9),
                      cost_of(OP_BCAST, 4, 5000, 0.05), cost_of(OP_GATHER, 4, 8, 9)};
    const record_t record = {.run_seconds = 100, .costs = costs, .cost_count = COUNT_OF(costs)};
    bool wanted[KIND_COUNT] = {[OP_BARRIER] = true, [OP_ALLTOALLV] = true, [OP_BCAST] = true};

    (void)state;
    costs[0].wait_seconds = 49;
    costs[3].subject.form = RECORDED_NONBLOCKING;

    targets_t targets = targets_of(&record, wanted);
    const target_t *bcast = &targets.items[0];
    assert_int_equal(targets.count, 4);
    assert_int_equal(bcast->bytes, 3500);
    assert_true(bcast->covered.least == 2 * KIB + 1 && bcast->covered.most == 4 * KIB);
    assert_true(targets.items[1].covered.most == SIZE_MAX);
    assert_int_equal(targets.items[2].shape.ranks, 2);
    assert_true(targets.items[3].kind == kind_of(OP_BARRIER, false) &&
                targets.items[3].transfer == 1);

    finding_t finding = {.outcome = FOUND_NOISE, .score.mean = 4};
    assert_true(target_saving(bcast, &finding) == 0);
    finding.outcome = FOUND_GAIN;
    assert_true(target_saving(bcast, &finding) == 4.5);
    finding.rule.method.algorithm = &algorithm_stock;
    assert_true(target_saving(bcast, &finding) == 2.25);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(link_limits_follow_the_placement),
        cmocka_unit_test(varied_blocks_span_the_last_quarter),
        cmocka_unit_test(medians_and_their_intervals),
        cmocka_unit_test(few_rounds_get_students_interval),
        cmocka_unit_test(sides_take_turns_to_go_first),
        cmocka_unit_test(a_gain_must_be_clear_and_lose_nowhere),
        cmocka_unit_test(on_one_node_a_reduction_must_keep_its_bits),
        cmocka_unit_test(only_gains_become_rules_and_they_read_back),
        cmocka_unit_test(a_record_is_tuned_where_transfer_took_the_time),
        cmocka_unit_test(a_finding_names_the_default_at_both_ends_and_why_it_stays),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
