/* The levels of a large node, and what the built-in rules' plans carry across them. */
#include "test/core/sample.h"

/* With this stride, neighbouring ranks are on different sockets. */
enum { CORES = 384, ALTERNATING = CORES / 2 + 1 };

/* In these, the sockets and NUMA domains are no subtrees of the canonical term. */
static const char uneven_sockets[] = "package:2 numa:4 l3:6 core:8";
static const size_t domains[] = {48, 8, 2}; /* at each of its levels */

static sample_t on_a_node(const char *shape, int cores, operation_t operation, size_t bytes)
{
    return (sample_t){.operation = operation,
                      .ranks = {cores},
                      .placement = PLACED_TOGETHER,
                      .node_shape = shape,
                      .bytes = bytes,
                      .root = random_int(cores),
                      .element = 8,
                      .commutes = true};
}

static sample_t on_384_cores(operation_t operation, size_t bytes, int stride)
{
    sample_t sample = on_a_node(uneven_sockets, CORES, operation, bytes);

    sample.core_stride = stride;
    return sample;
}

static void has_levels(const char *shape, int cores, int stride, const char *expected)
{
    sample_t sample = on_a_node(shape, cores, OP_BCAST, 8);
    name_list_t names = {""};
    setting_t setting;

    sample.core_stride = stride;
    setting_init(&setting, sample);
    for (int level = 0; level <= job_level(setting.layouts); level++)
        name_list_add(&names, level_name(setting.layouts, level));
    setting_free(&setting);
    assert_string_equal(names.text, expected);
}

TEST(a_level_that_divides_nothing_is_dropped)
{
    has_levels(uneven_sockets, CORES, 1, "cache, NUMA domain, socket, node, job");
    has_levels("package:2 l3:4 numa:6 core:8", CORES, 5, "NUMA domain, cache, socket, node, job");
    has_levels("package:2 numa:8 l3:1 core:24", CORES, 1, "NUMA domain, socket, node, job");
    has_levels("package:2 numa:1 l3:192 core:1", CORES, 1, "cohort, socket, node, job");
    has_levels(NULL, CORES, 1, "cohort, node, job");
    has_levels(NULL, WIDEST_DOMAIN, 1, "node, job");
}

static void has_few_peers(sample_t sample, int most_polled)
{
    verdict_t verdict = sample_prove(sample);

    if (verdict.readers > WIDEST_DOMAIN || verdict.polled > most_polled)
        fail_msg("%s of %zu bytes has %d readers, and polls %d", operation_name(sample.operation),
                 sample.bytes, verdict.readers, verdict.polled);
}

TEST(a_small_call_has_few_peers_a_rank)
{
    static const operation_t tried[] = {OP_BCAST,    OP_ALLGATHER, OP_BARRIER,
                                        OP_GATHER,   OP_GATHERV,   OP_SCATTER,
                                        OP_SCATTERV, OP_REDUCE,    OP_ALLREDUCE};

    for (size_t i = 0; i < COUNT_OF(tried); i++) {
        has_few_peers(on_384_cores(tried[i], 8, random_int(2) ? 1 : 49), 2 * WIDEST_DOMAIN);
        has_few_peers(on_a_node(NULL, CORES, tried[i], 8), 2 * WIDEST_DOMAIN);
    }
}

TEST(no_rank_of_a_barrier_awaits_a_whole_cohort)
{
    sample_t sample = on_a_node(NULL, 256, OP_BARRIER, 0);

    sample.placement = PLACED_IN_RUNS;
    sample.per_node = 128;
    has_few_peers(sample, 16);
}

TEST(spreading_or_combining_has_few_peers_a_rank_at_any_size)
{
    static const operation_t tried[] = {
        OP_BCAST, OP_ALLGATHER, OP_REDUCE, OP_ALLREDUCE, OP_REDUCE_SCATTER_BLOCK, OP_EXSCAN};

    for (size_t i = 0; i < 2 * COUNT_OF(tried); i++) {
        operation_t operation = tried[i / 2];
        bool each = operation == OP_ALLGATHER || operation == OP_REDUCE_SCATTER_BLOCK;
        size_t bytes = i % 2 ? (each ? 256 : 64 * KIB) : 8;

        has_few_peers(on_384_cores(operation, bytes, 1), 48);
        has_few_peers(on_a_node(NULL, 129, operation, bytes), 48);
    }
}

TEST(moved_data_crosses_into_each_domain_once)
{
    int stride = random_int(2) ? 1 : 49;
    verdict_t bcast = sample_prove(on_384_cores(OP_BCAST, 4 * MIB, stride));
    verdict_t gather = sample_prove(on_384_cores(OP_GATHER, 64 * KIB, stride));

    for (size_t level = 0; level < COUNT_OF(domains); level++) {
        assert_int_equal(bcast.crossing_bytes[level], (domains[level] - 1) * 4 * MIB);
        assert_int_equal(gather.crossing_bytes[level], (CORES - CORES / domains[level]) * 64 * KIB);
    }
}

/* The most bytes that enter any run of `width` cores. Readers in one run share what they fetch. */
static size_t most_entering(sample_t sample, int width)
{
    size_t entering[CORES] = {0}, most = 0;
    verdict_t verdict = {0};
    setting_t setting;

    setting_init(&setting, sample);

    plan_set_t plans = plan_set_build(&setting.scenario, &verdict);
    for (int rank = 0; rank < plans.count; rank++) {
        const plan_t *plan = &plans.participants[rank].plan;

        for (const step_t *step = plan->steps; step < plan->steps + plan->count; step++) {
            bool reached[CORES] = {false};

            reached[rank * sample.core_stride % CORES / width] = true;
            for (int i = 0; step_is_outgoing(step) && i < step_peer_count(step); i++) {
                int run = step_peers(plan, step)[i] * sample.core_stride % CORES / width;

                entering[run] += reached[run] ? 0 : step->range.bytes;
                most = max_size(most, entering[run]);
                reached[run] = true;
            }
        }
    }
    plan_set_free(&plans);
    setting_free(&setting);
    return most;
}

TEST(spread_data_enters_no_domain_twice)
{
    for (size_t i = 0; i < 2 * COUNT_OF(domains); i++) {
        int stride = i % 2 ? ALTERNATING : 1, width = CORES / (int)domains[i / 2];

        assert_int_equal(most_entering(on_384_cores(OP_BCAST, MIB, stride), width), MIB);
        assert_int_equal(most_entering(on_384_cores(OP_ALLGATHER, KIB, stride), width),
                         (size_t)(CORES - width) * KIB);
    }
}

/* Divisible among 384 ranks, and among 256. */
static const size_t vector = 768 * KIB;

static verdict_t reduce_on(const char *shape, int stride, operation_t operation)
{
    sample_t sample =
        on_a_node(shape, CORES, operation,
                  side_is_each(operations[operation].gives) ? vector / CORES : vector);

    sample.core_stride = stride;
    sample.root = 0;
    return sample_prove(sample);
}

/* Combining the vectors of d domains takes d - 1 crossings, and so does spreading the result. */
TEST(a_long_reduction_crosses_between_subtrees_once_each_way)
{
    static const char shape[] = "package:3 numa:4 l3:4 core:8";
    static const size_t subtrees[] = {48, 12, 3};
    verdict_t reduce = reduce_on(shape, 1, OP_REDUCE);
    verdict_t allreduce = reduce_on(shape, 1, OP_ALLREDUCE);
    verdict_t scatter = reduce_on(shape, 1, OP_REDUCE_SCATTER_BLOCK);

    for (size_t level = 0; level < COUNT_OF(subtrees); level++) {
        size_t once = (subtrees[level] - 1) * vector;

        assert_in_range(reduce.crossing_bytes[level], once, once * 5 / 4);
        assert_int_equal(allreduce.crossing_bytes[level], 2 * once);
        assert_in_range(scatter.crossing_bytes[level], once, once + vector / 3);
    }
}

/* The table in docs/algorithms.md, in sixths of the vector. */
TEST(sockets_that_are_no_subtrees_cost_what_the_manual_says)
{
    static const struct {
        operation_t operation;
        size_t in_order, alternating;
    } rows[] = {
        {OP_REDUCE, 15, 1170}, {OP_ALLREDUCE, 27, 2331}, {OP_REDUCE_SCATTER_BLOCK, 16, 1168}};
    const size_t sockets = COUNT_OF(domains) - 1;

    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        verdict_t in_order = reduce_on(uneven_sockets, 1, rows[i].operation);
        verdict_t alternating = reduce_on(uneven_sockets, ALTERNATING, rows[i].operation);

        assert_int_equal(in_order.crossing_bytes[sockets], rows[i].in_order * vector / 6);
        assert_int_equal(alternating.crossing_bytes[sockets], rows[i].alternating * vector / 6);
    }
}

/* The last node may be short. Neither a socket nor a cache is a subtree of the canonical term. */
static sample_t on_three_nodes(const algorithm_t *algorithm, int ranks, int stride, size_t bytes)
{
    sample_t sample = on_a_node("package:2 l3:3 core:6", ranks, algorithm->family, bytes);

    sample.placement = PLACED_IN_RUNS;
    sample.method.algorithm = algorithm;
    sample.core_stride = stride;
    sample.root = 0;
    return sample;
}

/* The bytes between the sockets of one node; those between nodes cross their level too. */
static size_t between_sockets(sample_t sample)
{
    enum { SOCKETS = 1, NODES };
    verdict_t verdict = sample_prove(sample);

    return verdict.crossing_bytes[SOCKETS] - verdict.crossing_bytes[NODES];
}

TEST(a_reduction_on_several_nodes_crosses_between_sockets_once_each_way)
{
    static const size_t lengths[] = {96, 96 * KIB, 6 * MIB};

    for (size_t i = 0; i < 2 * COUNT_OF(lengths); i++) {
        size_t bytes = lengths[i / 2];
        int stride = i % 2 ? 19 : 1, ranks = i % 2 ? 108 : 97;

        assert_int_equal(
            between_sockets(on_three_nodes(&reduce_hierarchical, ranks, stride, bytes)), 3 * bytes);
        assert_int_equal(
            between_sockets(on_three_nodes(&allreduce_hierarchical, ranks, stride, bytes)),
            6 * bytes);
        assert_int_equal(
            between_sockets(on_three_nodes(&allreduce_multileader, ranks, stride, bytes)),
            6 * bytes);
        /* The leaders on the root's other socket bring it half of the result. */
        assert_in_range(between_sockets(on_three_nodes(&reduce_multileader, ranks, stride, bytes)),
                        3 * bytes, 3 * bytes + bytes / 2);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_level_that_divides_nothing_is_dropped),
        cmocka_unit_test(a_small_call_has_few_peers_a_rank),
        cmocka_unit_test(no_rank_of_a_barrier_awaits_a_whole_cohort),
        cmocka_unit_test(spreading_or_combining_has_few_peers_a_rank_at_any_size),
        cmocka_unit_test(moved_data_crosses_into_each_domain_once),
        cmocka_unit_test(spread_data_enters_no_domain_twice),
        cmocka_unit_test(a_long_reduction_crosses_between_subtrees_once_each_way),
        cmocka_unit_test(sockets_that_are_no_subtrees_cost_what_the_manual_says),
        cmocka_unit_test(a_reduction_on_several_nodes_crosses_between_sockets_once_each_way),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
