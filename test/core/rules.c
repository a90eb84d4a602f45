/* The rule grammar, and choosing by it. */
#include "test/core/sample.h"

#define HEADER "newcoll-rules 1\n"

static rules_t parsed(const char *text)
{
    rules_t rules = {0};
    rules_error_t error;

    if (!rules_parse(&rules, text, strlen(text), &error))
        fail_msg("line %d: %s", error.line, error.cause);
    return rules;
}

static uint64_t digest_of(const char *text)
{
    rules_t rules = parsed(text);
    policy_t policy = policy_default(&rules, builtin_rules());
    uint64_t digest = policy_digest(&policy);

    rules_free(&rules);
    return digest;
}

static void expect_error(const rules_error_t *error, int line, const char *cause)
{
    if (error->line != line || !strstr(error->cause, cause))
        fail_msg("line %d: %s\nexpected line %d: %s", error->line, error->cause, line, cause);
}

static void refuses(const char *text, size_t length, int line, const char *cause)
{
    rules_t rules = {0};
    rules_error_t error;

    assert_false(rules_parse(&rules, text, length, &error));
    expect_error(&error, line, cause);
    rules_free(&rules);
}

TEST(a_rule_is_read_word_by_word)
{
    rules_t rules = parsed("# site rules\n" HEADER "\n"
                           "bcast bytes 4K..1MiB ranks 8 nodes 2.. per-node ..64 use knomial "
                           "radix 3 segment 64kb # why\n");
    const interval_t when[FACT_COUNT] = {
        [FACT_RANKS] = {8, 8},          [FACT_NODES] = {2, SIZE_MAX},
        [FACT_PER_NODE] = {0, 64},      [FACT_BYTES] = {4096, 1048576},
        [FACT_LARGEST] = {0, SIZE_MAX}, [FACT_TOTAL] = {0, SIZE_MAX}};

    assert_int_equal(rules.count, 1);
    assert_int_equal(rules.items->line, 4);
    assert_int_equal(rules.items->kind, OP_BCAST);
    assert_memory_equal(rules.items->when, when, sizeof when);
    assert_ptr_equal(rules.items->method.algorithm, &bcast_knomial);
    assert_int_equal(rules.items->method.segment, 65536);
    assert_int_equal(rules.items->method.radix, 3);
    rules_free(&rules);
}

TEST(a_bad_rule_is_named_by_line_and_cause)
{
    static const char *const cases[][2] = {
        {"shuffle use ring", "unknown operation \"shuffle\"; the valid ones are bcast, allgather,"},
        {"bcast use stock segment 1K", "stock has no segment"},
        {"gatherv bytes ..1K use stock", "gatherv cannot depend on bytes"},
        {"bcast use ring", "unknown bcast algorithm \"ring\"; the valid ones are linear, binomial"},
        {"bcast use", "unknown bcast algorithm \"\""},
        {"bcast ranks 8", "ends before \"use ALGORITHM\""},
        {"bcast size 8 use chain", "unknown word \"size\""},
        {"bcast ranks use chain", "\"use\" after \"ranks\" is not a whole number"},
        {"bcast bytes 1.5M use chain", "\"1.5M\" after \"bytes\""},
        {"bcast bytes 1,024 use chain", "\"1,024\" after \"bytes\""},
        {"bcast bytes -1 use chain", "\"-1\" after \"bytes\""},
        {"bcast bytes .. use chain", "\"..\" after \"bytes\""},
        {"bcast bytes 1..2..3 use chain", "\"1..2..3\" after \"bytes\""},
        {"bcast bytes 99999999999999999999 use chain", "is not a whole number"},
        {"bcast bytes 16777216T use chain", "is not a whole number"},
        {"bcast bytes 1M..4K use chain", "the range 1M..4K is empty"},
        {"bcast ranks 2 ranks 4 use chain", "\"ranks\" is given twice"},
        {"alltoallv bytes 8 use linear", "alltoallv cannot depend on bytes"},
        {"inter_bcast nodes 2 use linear", "inter_bcast cannot depend on nodes"},
        {"bcast use chain radix 2", "chain has no radix"},
        {"bcast use knomial radix 1", "radix \"1\" is not a whole number from 2 to 1K"},
        {"bcast use chain segment 0", "segment \"0\" is not a whole number from 1 to 1G"},
        {"bcast use chain segment 1 segment 2", "\"segment\" is given twice"},
        {"bcast\xC2\xA0use chain", "byte 6 of the line is 0xC2"},
        {"\x1B[32mbcast use chain", "byte 1 of the line is 0x1B"},
        {"bcast use chain ranks 2", "unknown word \"ranks\"; expected segment or radix"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[200];

        snprintf(text, sizeof text, HEADER "\r\nbcast use chain\r%s\n", cases[i][0]);
        refuses(text, strlen(text), 4, cases[i][1]);
    }
}

TEST(a_file_starts_with_its_version)
{
    static const char utf16[] = "\xFF\xFEn\0e\0w\0";

    refuses("", 0, 0, "the file is empty");
    refuses("# none\n\n", 8, 0, "the file is empty");
    refuses("\nbcast use chain", 16, 2, "must be \"newcoll-rules 1\"");
    refuses("newcoll-rules 2", 15, 1, "the format version is 2");
    refuses(utf16, sizeof utf16 - 1, 1, "save it as UTF-8");
}

static char *repeated(const char *start, const char *part, size_t times)
{
    char *text = test_malloc(strlen(start) + strlen(part) * times + 1), *end = stpcpy(text, start);

    while (times--)
        end = stpcpy(end, part);
    return text;
}

static void limit_is(size_t most, const char *start, const char *part, int line, const char *cause)
{
    char *text = repeated(start, part, most + 1);

    refuses(text, strlen(text), line, cause);
    text[strlen(text) - strlen(part)] = '\0';
    digest_of(text);
    test_free(text);
}

TEST(the_limits_are_the_stated_ones)
{
    limit_is(10000, HEADER, "bcast use chain\n", 10002, "more than 10000 rules");
    limit_is(1000 - 15, HEADER "bcast use chain", " ", 2, "longer than 1000 bytes");
    limit_is(4 * MIB - strlen(HEADER), HEADER, "#", 0, "larger than 4 MiB");
}

TEST(spelling_changes_nothing)
{
    static const char *const spellings[] = {
        HEADER "bcast bytes ..4K use chain segment 1K\nallgather use ring",
        "newcoll-rules 1\r\nbcast bytes ..4K use chain segment 1K\r\nallgather use ring\r\n",
        "newcoll-rules 1\rbcast bytes ..4K use chain segment 1K\rallgather use ring\r",
        "\xEF\xBB\xBF" HEADER "bcast bytes ..4K use chain segment 1K\nallgather use ring\n",
        "\n\n" HEADER "\tbcast\tbytes  ..4K use chain\t segment 1K \n \t\nallgather use ring\n\n",
        "NEWCOLL-Rules 1\nBCAST Bytes ..4k USE Chain SEGMENT 1KIB\nAllGather use RING\n",
        HEADER "bcast bytes 0..4096 use chain segment 1024B#é\n# more\nallgather use ring\n",
    };

    for (size_t i = 1; i < COUNT_OF(spellings); i++)
        assert_int_equal(digest_of(spellings[i]), digest_of(spellings[0]));
}

TEST(the_digest_tells_policies_apart)
{
    static const char *const texts[] = {
        HEADER,
        HEADER "bcast use knomial",
        HEADER "bcast use chain",
        HEADER "bcast use knomial radix 3",
        HEADER "bcast use knomial segment 3",
        HEADER "bcast ranks 3 use knomial",
        HEADER "bcast nodes 3 use knomial",
        HEADER "allgather use ring\nallgather use bruck",
        HEADER "allgather use bruck\nallgather use ring",
        HEADER "allgatherv use bruck\nallgather use ring",
    };
    uint64_t digests[COUNT_OF(texts) + 8];
    policy_t policies[8];

    for (size_t i = 0; i < COUNT_OF(policies); i++)
        policies[i] = policy_default(NULL, builtin_rules());
    policies[0].tuning.latency_ns++;
    policies[1].tuning.bandwidth_mbit++;
    policies[2].tuning.scratch_limit++;
    policies[3].tuning.bundle_limit++;
    policies[4].forced[OP_BCAST].algorithm = &bcast_linear;
    policies[5].forced[OP_ALLTOALL].algorithm = &alltoall_linear;
    policies[6].tuning.reproducible = 1;
    policies[7].forced[kind_of(OP_SCATTERV, true)].radix = 3;
    for (size_t i = 0; i < COUNT_OF(digests); i++) {
        digests[i] = i < COUNT_OF(texts) ? digest_of(texts[i])
                                         : policy_digest(&policies[i - COUNT_OF(texts)]);
        for (size_t j = 0; j < i; j++)
            assert_int_not_equal(digests[i], digests[j]);
    }
}

static rule_t random_rule(void)
{
    static const size_t ends[] = {0, 1, 1023, KIB, 3 * MIB + 1, 5 * GIB, SIZE_MAX - 1, SIZE_MAX};
    rule_t rule = rule_for(kind_next((kind_t)random_int(KIND_COUNT)) % KIND_COUNT);

    for (fact_t fact = 0; fact < FACT_COUNT; fact++) {
        size_t a = RANDOM_ITEM(ends), b = RANDOM_ITEM(ends);

        if (fact_is_known(fact, rule.kind))
            rule.when[fact] = (interval_t){min_size(a, b), max_size(a, b)};
    }
    while (!rule.method.algorithm)
        rule.method.algorithm = choosable_for(rule.kind, random_below(32));
    if (rule.method.algorithm->parameters & USES_SEGMENT)
        rule.method.segment = ends[random_below(5)];
    if (rule.method.algorithm->parameters & USES_RADIX)
        rule.method.radix = 2 + random_int(RADIX_MOST - 1);
    return rule;
}

TEST(a_formatted_rule_reads_back)
{
    for (int draw = 0; draw < 2000; draw++) {
        rule_t rule = random_rule();
        char text[sizeof HEADER + sizeof(rule_text_t)];

        snprintf(text, sizeof text, HEADER "%s", rule_format(&rule).text);

        rules_t rules = parsed(text);
        assert_int_equal(rules.items->kind, rule.kind);
        assert_memory_equal(rules.items->when, rule.when, sizeof rule.when);
        assert_ptr_equal(rules.items->method.algorithm, rule.method.algorithm);
        assert_int_equal(rules.items->method.segment, rule.method.segment);
        assert_int_equal(rules.items->method.radix, rule.method.radix);
        rules_free(&rules);
    }
}

TEST(a_file_that_cannot_be_read_gives_the_cause)
{
    static const char *const cases[][2] = {{"no-such.rules", "No such file"},
                                           {".", "Is a directory"}};

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rules_t rules = {0};
        rules_error_t error;

        assert_false(rules_load(&rules, cases[i][0], &error));
        expect_error(&error, 0, cases[i][1]);
    }
}

static choice_t choice_for(const policy_t *policy, operation_t operation, int ranks, size_t bytes)
{
    layout_t layout = layout_in_runs(ranks, 1);

    return policy_choose(&(call_t){.operation = operation,
                                   .size = ranks,
                                   .input.each = bytes,
                                   .output.each = bytes,
                                   .commutes = true,
                                   .layout = &layout,
                                   .tuning = &policy->tuning});
}

static choice_t sum_choice(const policy_t *policy, int per_node, handover_t handover)
{
    layout_t layout = layout_in_runs(8, per_node);

    return policy_choose_or_hand_over(&(call_t){.operation = OP_ALLREDUCE,
                                                .size = 8,
                                                .input.each = 64,
                                                .output.each = 64,
                                                .element = 8,
                                                .commutes = true,
                                                .layout = &layout,
                                                .tuning = &policy->tuning},
                                      handover);
}

static void expect_stock_refused(choice_t choice, const char *reason)
{
    assert_ptr_equal(choice.method.algorithm, &allreduce_tree);
    assert_ptr_equal(choice.refused, &algorithm_stock);
    assert_non_null(strstr(choice.refusal, reason));
}

TEST(stock_takes_only_whole_blocking_calls_whose_bits_it_keeps)
{
    rules_t rules = parsed(HEADER "allreduce bytes ..1K use Stock\nallreduce use tree radix 2\n");
    policy_t policy = policy_default(&rules, builtin_rules());

    assert_true(policy_names_stock(&policy, kind_of(OP_ALLREDUCE, false)));
    assert_false(policy_names_stock(&policy, kind_of(OP_ALLREDUCE, true)));
    assert_ptr_equal(sum_choice(&policy, 8, HANDOVER_EXACT).method.algorithm, &algorithm_stock);
    assert_ptr_equal(sum_choice(&policy, 2, HANDOVER_ROUNDED).method.algorithm, &algorithm_stock);
    expect_stock_refused(sum_choice(&policy, 8, HANDOVER_ROUNDED), "on one node");
    expect_stock_refused(sum_choice(&policy, 2, HANDOVER_OTHER_ARITHMETIC), "arithmetic");
    expect_stock_refused(sum_choice(&policy, 2, HANDOVER_NO_TAKER), "no other component");
    assert_null(sum_choice(&policy, 2, HANDOVER_NEVER).refusal);
    assert_int_equal(choice_for(&policy, OP_ALLREDUCE, 8, 64).rule->line, 3);

    policy.tuning.reproducible = 1;
    policy.forced[OP_ALLREDUCE].algorithm = &algorithm_stock;
    expect_stock_refused(sum_choice(&policy, 2, HANDOVER_ROUNDED), "reproducible");
    assert_int_equal(sum_choice(&policy, 2, HANDOVER_EXACT).source, SOURCE_FORCED);
    rules_free(&rules);
}

TEST(no_builtin_rule_names_an_algorithm_that_is_only_for_those_who_ask)
{
    const rules_t *rules = builtin_rules();

    assert_true(rules->count > 0);
    for (size_t i = 0; i < rules->count; i++)
        assert_false(rules->items[i].method.algorithm->only_on_request);
}

TEST(the_first_rule_that_matches_and_can_serve_wins)
{
    rules_t rules = parsed(HEADER "allgather bytes 16..32 use recursive_doubling\n"
                                  "allgather total ..1K use circulant segment 9\n");
    policy_t policy = policy_default(&rules, builtin_rules());

    assert_int_equal(choice_for(&policy, OP_ALLGATHER, 8, 15).rule->line, 3);
    assert_int_equal(choice_for(&policy, OP_ALLGATHER, 8, 16).rule->line, 2);
    assert_int_equal(choice_for(&policy, OP_ALLGATHER, 8, 32).rule->line, 2);
    assert_int_equal(choice_for(&policy, OP_ALLGATHER, 7, 32).rule->line, 3);
    assert_int_equal(choice_for(&policy, OP_ALLGATHER, 8, 128).method.segment, 9);
    assert_int_equal(choice_for(&policy, OP_ALLGATHER, 8, 129).source, SOURCE_BUILTIN);
    assert_int_equal(choice_for(&policy, OP_ALLGATHERV, 8, 16).source, SOURCE_BUILTIN);

    policy.forced[OP_ALLGATHER] = (method_t){&allgather_recursive_doubling, 5, 0};
    assert_int_equal(choice_for(&policy, OP_ALLGATHER, 8, 128).source, SOURCE_FORCED);

    choice_t refused = choice_for(&policy, OP_ALLGATHER, 7, 128);
    assert_string_equal(refused.refusal, "the number of ranks is not a power of two");
    assert_ptr_equal(refused.method.algorithm, &allgather_circulant);
    assert_int_equal(refused.method.segment, 5);
    rules_free(&rules);
}

TEST(no_radix_breaks_a_reproducible_reduction)
{
    rules_t rules =
        parsed(HEADER "allreduce bytes 1 use tree radix 3\nallreduce use tree radix 2\n");
    policy_t policy = policy_default(&rules, builtin_rules());

    assert_int_equal(choice_for(&policy, OP_ALLREDUCE, 8, 1).rule->line, 2);
    policy.tuning.reproducible = 1;
    assert_int_equal(choice_for(&policy, OP_ALLREDUCE, 8, 1).rule->line, 3);
    policy.forced[OP_ALLREDUCE].radix = 3;
    assert_int_equal(choice_for(&policy, OP_ALLREDUCE, 8, 1).source, SOURCE_BUILTIN);
    policy.forced[OP_ALLREDUCE].algorithm = &allreduce_tree;
    assert_non_null(choice_for(&policy, OP_ALLREDUCE, 8, 1).refusal);
    rules_free(&rules);
}

TEST(a_rule_can_tell_a_skewed_call_by_its_largest_block)
{
    static const size_t starts[] = {0, 1, 1, 3, 100};
    layout_t layout = layout_in_runs(4, 1);
    call_t call = {
        .operation = OP_ALLGATHERV, .size = 4, .output.start = starts, .layout = &layout};

    assert_int_equal(call_facts(&call).values[FACT_BYTES], 25);
    assert_int_equal(call_facts(&call).values[FACT_LARGEST], 97);

    call.operation = OP_ALLGATHER;
    call.remote_size = 2;
    for (size_t own = 3; own <= 7; own += 4) {
        call.input = (blocks_t){.each = own};
        call.output = (blocks_t){.each = 10 - own};
        assert_int_equal(call_facts(&call).values[FACT_LARGEST], 7);
    }
}

static sample_t sample_of(kind_t kind, int ranks, int remote_ranks, size_t bytes)
{
    return (sample_t){.operation = kind_operation(kind),
                      .ranks = {ranks, remote_ranks},
                      .placement = PLACED_IN_RUNS,
                      .per_node = 4,
                      .bytes = bytes};
}

/* For 6 ranks, 3 in a second group, and blocks of 10 bytes. Files in use depend on these. */
TEST(each_fact_means_what_the_manual_says)
{
    static const struct {
        const char *kind;
        size_t ranks, bytes, largest, total;
    } cases[] = {{"bcast", 6, 10, 10, 10},
                 {"allgather", 6, 10, 10, 60},
                 {"allgatherv", 6, 10, 10, 60},
                 {"alltoall", 6, 10, 10, 60},
                 {"alltoallv", 6, 0, 0, 0},
                 {"alltoallw", 6, 0, 0, 0},
                 {"inter_bcast", 3, 10, 10, 10},
                 {"inter_allgather", 9, 10, 10, 90},
                 {"inter_allgatherv", 9, 0, 0, 0},
                 {"inter_alltoall", 9, 0, 0, 0},
                 {"barrier", 6, 0, 0, 0},
                 {"gather", 6, 10, 10, 60},
                 {"scatterv", 6, 0, 0, 0},
                 {"inter_scatter", 3, 10, 10, 30},
                 {"allreduce", 6, 10, 10, 10},
                 {"reduce_scatter", 6, 10, 10, 60},
                 {"inter_reduce_scatter_block", 9, 0, 0, 0}};

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        kind_t kind = kind_find(cases[i].kind);
        sample_t sample = sample_of(kind, 6, kind_is_inter(kind) ? 3 : 0, 10);
        const facts_t expected = {
            {cases[i].ranks, 2, 4, cases[i].bytes, cases[i].largest, cases[i].total}};
        setting_t setting;
        participant_t participant;

        setting_init(&setting, sample);
        assert_true(participant_init(&participant, &setting.scenario, 0));

        facts_t facts = call_facts(&participant.call);
        assert_memory_equal(&facts, &expected, sizeof facts);
        assert_int_equal(fact_is_known(FACT_BYTES, kind), cases[i].bytes > 0);
        participant_free(&participant);
        setting_free(&setting);
    }
}

/* Every operation and algorithm that the first release named. */
TEST(a_file_of_the_first_release_keeps_its_meaning)
{
    static const struct {
        operation_t operation;
        bool inter;
        const char *start, *algorithms[8];
    } released[] = {
        {OP_BCAST,
         false,
         "bcast nodes 1 per-node 4 total 16",
         {"linear", "binomial", "knomial radix 3", "chain segment 4", "scatter_allgather",
          "circulant", "shared"}},
        {OP_ALLGATHER,
         false,
         "allgather total 64",
         {"ring", "recursive_doubling", "bruck", "circulant", "shared"}},
        {OP_ALLGATHERV, false, "allgatherv largest 16", {"ring", "shared segment 4M"}},
        {OP_ALLTOALL, false, "alltoall bytes 16", {"linear", "pairwise", "bruck radix 4"}},
        {OP_ALLTOALLV, false, "alltoallv ranks 4", {"pairwise"}},
        {OP_ALLTOALLW, false, "alltoallw ranks 4", {"bruck"}},
        {OP_BCAST, true, "inter_bcast ranks 2 bytes 16", {"linear", "pipelined segment 8K"}},
        {OP_ALLGATHER, true, "inter_allgather ranks 6 total 96", {"linear", "segmented"}},
        {OP_ALLGATHERV, true, "inter_allgatherv ranks 6", {"linear", "segmented"}},
        {OP_ALLTOALL, true, "inter_alltoall ranks 6", {"linear"}},
        {OP_ALLTOALLV, true, "inter_alltoall ranks 6", {"linear"}},
        {OP_ALLTOALLW, true, "inter_alltoall ranks 6", {"linear segment 1K"}}};
    const layout_t layout = layout_in_runs(4, 4);

    for (size_t i = 0; i < COUNT_OF(released); i++) {
        for (const char *const *method = released[i].algorithms; *method; method++) {
            char text[200];

            snprintf(text, sizeof text, HEADER "%s use %s", released[i].start, *method);

            rules_t rules = parsed(text);
            policy_t policy = policy_default(&rules, builtin_rules());
            choice_t choice = policy_choose(&(call_t){
                .operation = released[i].operation,
                .size = 4,
                .remote_size = released[i].inter ? 2 : 0,
                .root = released[i].inter && released[i].operation == OP_BCAST ? ROOT_HERE : 0,
                .input.each = 16,
                .output.each = 16,
                .layout = &layout,
                .tuning = &policy.tuning});
            assert_int_equal(choice.source, SOURCE_USER);
            assert_string_equal(rule_format(choice.rule).text, text + strlen(HEADER));
            rules_free(&rules);
        }
    }
    digest_of(HEADER
              "bcast use hierarchical segment 1K radix 2\nallgather use hierarchical segment 1K\n"
              "alltoall use hierarchical segment 1K");
}

TEST(the_list_of_operations_is_whole)
{
    assert_true(strlen(kind_names().text) + 1 < sizeof(name_list_t));
}

TEST(the_builtin_rules_cover_every_call)
{
    const rules_t *rules = builtin_rules();
    bool covered[KIND_COUNT] = {false};

    for (const rule_t *rule = rules->items; rule < rules->items + rules->count; rule++) {
        assert_false(rules->names_stock[rule->kind]);
        if (covered[rule->kind])
            fail_msg("line %d can never be reached", rule->line);
        covered[rule->kind] = !rule->method.algorithm->refuses &&
                              memcmp(rule->when, rule_for(rule->kind).when, sizeof rule->when) == 0;
    }
    for (kind_t kind = 0; kind < KIND_COUNT; kind = kind_next(kind))
        if (!covered[kind])
            fail_msg("no rule serves every %s", kind_name(kind));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rule_is_read_word_by_word),
        cmocka_unit_test(a_bad_rule_is_named_by_line_and_cause),
        cmocka_unit_test(a_file_starts_with_its_version),
        cmocka_unit_test(the_limits_are_the_stated_ones),
        cmocka_unit_test(spelling_changes_nothing),
        cmocka_unit_test(the_digest_tells_policies_apart),
        cmocka_unit_test(a_formatted_rule_reads_back),
        cmocka_unit_test(a_file_that_cannot_be_read_gives_the_cause),
        cmocka_unit_test(no_builtin_rule_names_an_algorithm_that_is_only_for_those_who_ask),
        cmocka_unit_test(the_first_rule_that_matches_and_can_serve_wins),
        cmocka_unit_test(stock_takes_only_whole_blocking_calls_whose_bits_it_keeps),
        cmocka_unit_test(no_radix_breaks_a_reproducible_reduction),
        cmocka_unit_test(a_rule_can_tell_a_skewed_call_by_its_largest_block),
        cmocka_unit_test(each_fact_means_what_the_manual_says),
        cmocka_unit_test(a_file_of_the_first_release_keeps_its_meaning),
        cmocka_unit_test(the_list_of_operations_is_whole),
        cmocka_unit_test(the_builtin_rules_cover_every_call),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
