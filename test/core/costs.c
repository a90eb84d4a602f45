/* What the algorithms claim about rounds, bytes and memory. */
#include "test/core/sample.h"

static sample_t on_nodes(operation_t operation, const algorithm_t *algorithm, int nodes,
                         int per_node, size_t bytes)
{
    return (sample_t){.operation = operation,
                      .method.algorithm = algorithm,
                      .ranks = {nodes * per_node},
                      .placement = PLACED_IN_RUNS,
                      .per_node = per_node,
                      .bytes = bytes};
}

/* The first operation of the algorithm's family, with a rank on each node. */
static sample_t apart(const algorithm_t *algorithm, int ranks, size_t bytes, int root)
{
    sample_t sample = on_nodes(algorithm->family, algorithm, ranks, 1, bytes);

    sample.root = root;
    sample.element = operation_reduces(algorithm->family) ? 4 : 0;
    sample.commutes = true;
    return sample;
}

TEST(a_circulant_bcast_takes_the_fewest_rounds_possible)
{
    for (int ranks = 2; ranks <= 1024; ranks++) {
        int depth = ceil_log2((size_t)ranks), most = depth + 3;
        int first = ranks <= 40 ? 1 : 1 + random_int(most), last = ranks <= 40 ? 3 * most : first;

        for (int segments = first; segments <= last; segments++) {
            sample_t sample = on_nodes(OP_BCAST, &bcast_circulant, ranks, 1, 8 * (size_t)segments);

            sample.method.segment = 8;
            sample.root = random_int(ranks);

            verdict_t verdict = sample_prove(sample);
            assert_int_equal(verdict.rounds, segments - 1 + depth);
            assert_int_equal(verdict.bytes, sample.bytes * (size_t)(ranks - 1));
        }
    }
}

TEST(trees_and_doubling_take_logarithmic_rounds)
{
    for (int ranks = 1; ranks <= 65; ranks++) {
        int depth = ceil_log2((size_t)ranks);

        assert_int_equal(sample_prove(on_nodes(OP_BCAST, &bcast_binomial, ranks, 1, 8)).rounds,
                         depth);
        assert_int_equal(sample_prove(on_nodes(OP_ALLTOALL, &alltoall_bruck, ranks, 1, 8)).rounds,
                         depth);
        /* A run of blocks that passes the last rank travels in two messages. */
        assert_in_range(sample_prove(on_nodes(OP_ALLGATHER, &allgather_bruck, ranks, 1, 8)).rounds,
                        depth, 2 * depth);
    }
}

/* With a rank on each node, and a root that is not rank 0. */
TEST(rounds_and_bytes_are_those_that_each_file_states)
{
    enum { N = 960 };

    for (int p = 2; p <= 16; p *= 2) {
        int log = ceil_log2((size_t)p), part = N / p;
        const struct {
            const algorithm_t *algorithm;
            int rounds, link_bytes;
        } claims[] = {
            {&bcast_linear, p - 1, (p - 1) * N},
            {&bcast_binomial, log, log * N},
            {&bcast_chain, p - 1, N},
            {&bcast_scatter_allgather, log + p - 1, 2 * (p - 1) * part},
            {&allgather_ring, p - 1, (p - 1) * N},
            {&allgather_recursive_doubling, log, (p - 1) * N},
            {&alltoall_pairwise, p - 1, (p - 1) * N},
            {&gather_direct, p - 1, (p - 1) * N},
            {&scatter_direct, p - 1, (p - 1) * N},
            {&reduce_chain, p - 1, N},
            {&reduce_halving, 2 * log, 2 * (p - 1) * part},
            {&reduce_partitioned, 2 * (p - 1), 2 * (p - 1) * part},
            {&allreduce_recursive_doubling, log, log * N},
            {&allreduce_halving, 2 * log, 2 * (p - 1) * part},
            {&allreduce_ring, 2 * (p - 1), 2 * (p - 1) * part},
            {&reduce_scatter_partitioned, p - 1, (p - 1) * N},
            {&reduce_scatter_halving, log, (p - 1) * N},
            {&reduce_scatter_ring, p - 1, (p - 1) * N},
            {&scan_chain, p - 1, N},
            {&scan_recursive_doubling, log, log * N},
        };

        for (size_t i = 0; i < COUNT_OF(claims); i++) {
            verdict_t verdict = sample_prove(apart(claims[i].algorithm, p, N, 1));

            assert_int_equal(verdict.rounds, claims[i].rounds);
            assert_int_equal(verdict.link_bytes, claims[i].link_bytes);
        }
    }
}

TEST(halving_and_doubling_cost_little_more_between_powers_of_two)
{
    enum { N = 512 };

    for (int p = 3; p <= 70; p++) {
        int root = random_int(p);

        assert_in_range(sample_prove(apart(&allreduce_recursive_doubling, p, N, 0)).rounds, 1,
                        ceil_log2((size_t)p) + 1);
        assert_in_range(sample_prove(apart(&allreduce_halving, p, N, 0)).link_bytes, N, 2 * N);
        assert_in_range(sample_prove(apart(&reduce_halving, p, N, root)).link_bytes, N, 2 * N);
        assert_in_range(sample_prove(apart(&reduce_scatter_halving, p, N, 0)).link_bytes, N,
                        2 * p * N - 1);
    }
}

TEST(circulant_reductions_move_what_a_ring_does_in_logarithmic_rounds)
{
    for (int p = 2; p <= 130; p++) {
        int depth = ceil_log2((size_t)p);
        verdict_t scattered = sample_prove(apart(&reduce_scatter_circulant, p, 8, 0));
        verdict_t all = sample_prove(apart(&allreduce_circulant, p, 8 * (size_t)p, 0));

        assert_int_equal(scattered.rounds, depth);
        assert_int_equal(scattered.link_bytes, 8 * (p - 1));
        /* A run of parts that passes the last rank travels in two messages. */
        assert_in_range(all.rounds, 2 * depth, 4 * depth);
        assert_int_equal(all.link_bytes, 2 * 8 * (p - 1));
        assert_int_equal(all.scratch_bytes, 0);
    }
}

TEST(doubling_allgathers_stay_logarithmic_on_4096_ranks)
{
    sample_t sample = on_nodes(OP_ALLGATHER, &allgather_recursive_doubling, 4096, 1, 8);

    assert_int_equal(sample_prove(sample).rounds, 12);
    assert_in_range(sample_prove(on_nodes(OP_ALLGATHER, &allgather_bruck, 4095, 1, 8)).rounds, 12,
                    2 * 12);
}

TEST(a_higher_radix_makes_bruck_move_fewer_bytes)
{
    sample_t sample = on_nodes(OP_ALLTOALL, &alltoall_bruck, 64, 1, 8);

    for (int radix = 2, digits = 6; radix <= 8; radix *= 2, digits = 6 / ceil_log2((size_t)radix)) {
        sample.method.radix = radix;

        verdict_t verdict = sample_prove(sample);
        assert_int_equal(verdict.rounds, digits * (radix - 1));
        assert_int_equal(verdict.link_bytes, 8 * digits * 64 * (radix - 1) / radix);
    }
}

TEST(a_skewed_allgatherv_costs_what_a_bcast_does)
{
    for (int ranks = 2; ranks <= 65; ranks++) {
        sample_t sample = on_nodes(OP_ALLGATHERV, &allgather_circulant, ranks, 1, 2 * MIB);

        sample.sizes = BLOCKS_SKEWED;
        sample.root = random_int(ranks);
        sample.method.segment = 64 * KIB;

        verdict_t verdict = sample_prove(sample);
        int rounds = 32 - 1 + ceil_log2((size_t)ranks);
        assert_int_equal(verdict.rounds, rounds);
        assert_in_range(verdict.link_bytes, 2 * MIB, (size_t)rounds * 64 * KIB);
    }
}

TEST(the_rules_see_skew_that_the_mean_hides)
{
    sample_t sample = on_nodes(OP_ALLGATHERV, NULL, 1024, 1, MIB);

    sample.sizes = BLOCKS_SKEWED;
    assert_in_range(sample_prove(sample).link_bytes, MIB, 3 * MIB / 2);
}

/* Whatever the placement, the busiest link carries little more than it must. */
static void loads_links_with(sample_t sample, size_t least, double excess)
{
    sample.root = random_int(sample.ranks[0]);
    for (sample.placement = PLACED_IN_RUNS; sample.placement <= PLACED_BY_NODE; sample.placement++)
        assert_in_range(sample_prove(sample).link_bytes, least, (size_t)((double)least * excess));
}

TEST(data_enters_a_node_once)
{
    for (int nodes = 2; nodes <= 9; nodes++) {
        for (int per_node = 1; per_node <= 4; per_node++) {
            size_t others = (size_t)(nodes - 1) * (size_t)per_node;

            loads_links_with(on_nodes(OP_BCAST, NULL, nodes, per_node, 2 * MIB), 2 * MIB, 1.15);
            loads_links_with(on_nodes(OP_ALLGATHER, NULL, nodes, per_node, 256 * KIB),
                             others * 256 * KIB, 1);
            loads_links_with(on_nodes(OP_ALLGATHERV, NULL, nodes, per_node, 256 * KIB),
                             others * 256 * KIB, 1);
            loads_links_with(on_nodes(OP_ALLTOALLV, NULL, nodes, per_node, 64),
                             others * (size_t)per_node * 64, 1);
        }
    }
}

TEST(uneven_nodes_receive_a_bcast_once)
{
    for (int draw = 0; draw < 100; draw++) {
        sample_t sample = sample_draw(OP_BCAST, false, NULL, 2 + random_int(40),
                                      draw % 2 ? PLACED_UNEVENLY : PLACED_AT_RANDOM);

        sample.bytes = 2 * MIB;
        sample.method.segment = 0;
        assert_in_range(sample_prove(sample).link_bytes, 0, 2 * MIB * 115 / 100);
    }
}

TEST(two_groups_use_all_their_links)
{
    for (int first = 1; first <= 8; first++) {
        for (int second = 1; second <= 8; second++) {
            sample_t bcast = on_nodes(OP_BCAST, NULL, first, 1, 2 * MIB);
            sample_t gather =
                on_nodes(OP_ALLGATHER, &inter_allgather_segmented, first, 1, 512 * KIB);
            size_t most = (size_t)max_int(first, second) * 512 * KIB;

            bcast.ranks[1] = gather.ranks[1] = second;
            loads_links_with(bcast, 2 * MIB, 1.15);
            /* The smaller group's ranks pass on shares, and send their own blocks as well. */
            loads_links_with(gather, most, first == second ? 1 : 1.5);
        }
    }
}

TEST(an_inter_bcast_takes_logarithmic_rounds)
{
    sample_t sample = on_nodes(OP_BCAST, &inter_bcast_pipelined, 3, 1, 8);

    sample.ranks[1] = 1000;
    sample.inner = &bcast_binomial;
    assert_int_equal(sample_prove(sample).rounds, 1 + 10);
}

TEST(small_blocks_between_two_nodes_travel_together)
{
    sample_t sample = on_nodes(OP_ALLTOALLV, &alltoall_hierarchical, 4, 4, 64);
    int own_node = 4 * 3, to_and_from_gateway = 2 * 3, other_nodes = 3;

    assert_int_equal(sample_prove(sample).messages,
                     4 * (own_node + to_and_from_gateway + other_nodes));
    sample.bytes = 4 * KIB;
    assert_int_equal(sample_prove(sample).messages, 16 * 15);
}

/* With ranks dealt to the nodes in turn, all edges of a ring lead to the next node or the last. */
TEST(small_blocks_for_neighbours_on_one_node_travel_together)
{
    sample_t sample = on_nodes(OP_NEIGHBOR_ALLTOALLV, &neighbor_alltoall_hierarchical, 4, 8, 64);
    int to_and_from_gateway = 2 * 7, other_nodes = 2;

    sample.placement = PLACED_BY_NODE;
    sample.spare = 100;
    assert_int_equal(sample_prove(sample).messages, 4 * (to_and_from_gateway + other_nodes));
    sample.bytes = 4 * KIB;
    assert_int_equal(sample_prove(sample).messages, 32 * 2);
}

/* As in Open MPI, on which a program may rely. No neighbour is on a rank's own node here. */
TEST(by_default_a_rank_waits_for_none_but_its_neighbours)
{
    for (operation_t operation = OP_NEIGHBOR_ALLGATHER; operation <= OP_NEIGHBOR_ALLTOALLW;
         operation++) {
        sample_t sample = on_nodes(operation, NULL, 8, 16, 8);

        sample.placement = PLACED_BY_NODE;
        assert_int_equal(sample_prove(sample).polled, 0);
    }
}

TEST(a_barrier_has_few_hops)
{
    for (int ranks = 2; ranks <= 65; ranks++)
        assert_int_equal(sample_prove(on_nodes(OP_BARRIER, NULL, ranks, 1, 0)).rounds,
                         ceil_log2((size_t)ranks));
    for (int ranks = 2; ranks <= 16; ranks++)
        assert_int_equal(sample_prove(on_nodes(OP_BARRIER, NULL, 1, ranks, 0)).messages, ranks);
}

TEST(a_large_block_crosses_only_the_link_of_the_root)
{
    static const operation_t rooted[] = {OP_GATHER, OP_GATHERV, OP_SCATTER, OP_SCATTERV};

    for (size_t i = 0; i < 2 * COUNT_OF(rooted); i++) {
        int nodes = i % 2 ? 8 : 50;
        sample_t sample = on_nodes(rooted[i / 2], NULL, nodes, 2, 256 * KIB);

        loads_links_with(sample, (size_t)(nodes - 1) * 2 * sample.bytes, 1);
        assert_int_equal(sample_prove(sample).messages, 2 * nodes - 1);
    }
}

TEST(small_irregular_blocks_take_logarithmic_rounds)
{
    for (int i = 0; i < 2; i++) {
        sample_t sample = on_nodes(i ? OP_GATHERV : OP_SCATTERV, NULL, 1024, 1, 100);

        sample.sizes = BLOCKS_VARIED;
        sample.method.radix = 2;
        assert_in_range(sample_prove(sample).rounds, 1, 10);
    }
}

static bool ever_receives(const plan_t *plan)
{
    for (size_t i = 0; i < plan->count; i++)
        if (plan->steps[i].kind == STEP_RECEIVE)
            return true;
    return false;
}

/* How many ranks of the call wait for a message, and whether its root does. */
static int count_receivers(sample_t sample, bool *root)
{
    setting_t setting;
    verdict_t verdict = {0};
    int count = 0;

    setting_init(&setting, sample);

    plan_set_t plan_set = plan_set_build(&setting.scenario, &verdict);
    for (int rank = 0; rank < plan_set.count; rank++) {
        bool receives = ever_receives(&plan_set.participants[rank].survey) ||
                        ever_receives(&plan_set.participants[rank].plan);

        count += receives;
        *root = rank == sample.root ? receives : *root;
    }
    plan_set_free(&plan_set);
    setting_free(&setting);
    return count;
}

TEST(those_who_give_small_blocks_wait_for_nobody)
{
    bool root = false;

    for (int nodes = 2; nodes <= 128; nodes *= 4) {
        for (operation_t operation = OP_SCATTER; operation <= OP_SCATTERV; operation++) {
            count_receivers(on_nodes(operation, NULL, nodes, 4, 8), &root);
            assert_false(root);
        }
    }
    assert_int_equal(count_receivers(on_nodes(OP_GATHER, NULL, 1, 32, 8), &root), 1);
    assert_int_equal(count_receivers(on_nodes(OP_GATHERV, NULL, 8, 8, 8), &root), 1);
    assert_true(root);
}

TEST(a_reduction_loads_the_busiest_link_with_what_it_must)
{
    static const int shapes[][2] = {{8, 1}, {6, 1}, {8, 2}, {9, 3}, {13, 3}};
    const size_t bytes = 2880 * KIB;

    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        size_t ranks = (size_t)shapes[i][0], per_node = (size_t)shapes[i][1];
        size_t nodes = divide_up(ranks, per_node);
        sample_t sample = {.operation = OP_ALLREDUCE,
                           .ranks = {shapes[i][0]},
                           .placement = PLACED_BY_NODE,
                           .per_node = shapes[i][1],
                           .bytes = bytes,
                           .root = shapes[i][0] / 3,
                           .element = 8,
                           .commutes = true};

        assert_in_range(sample_prove(sample).link_bytes, bytes,
                        2 * (nodes - 1) * bytes / nodes + KIB);
        sample.operation = OP_REDUCE;
        assert_int_equal(sample_prove(sample).link_bytes, bytes);
        sample.operation = OP_SCAN;
        assert_int_equal(sample_prove(sample).link_bytes, per_node * bytes);
        sample.operation = OP_REDUCE_SCATTER_BLOCK;
        sample.bytes = 256 * KIB;
        assert_in_range(sample_prove(sample).link_bytes, 1, (ranks - ranks / nodes) * sample.bytes);
    }
}

static bool leaves_node(const participant_t *participant, const step_t *step)
{
    const layout_t *layout = participant->call.layout;

    return step->kind == STEP_SEND &&
           layout_node(layout, step->peer) != layout_node(layout, participant->call.rank);
}

typedef struct {
    int senders;       /* the ranks that send to another node */
    size_t most_bytes; /* that one of them sends there */
    int turns; /* how often the last of them goes on from there to a message inside its node */
} leading_t;

static leading_t leading_of(sample_t sample)
{
    setting_t setting;
    verdict_t verdict = {0};
    leading_t leading = {0};

    sample.element = 8;
    sample.commutes = true;
    sample_prove(sample);
    setting_init(&setting, sample);

    plan_set_t plan_set = plan_set_build(&setting.scenario, &verdict);
    for (int rank = 0; rank < plan_set.count; rank++) {
        const participant_t *participant = &plan_set.participants[rank];
        const plan_t *plan = &participant->plan;
        size_t bytes = 0;
        int turns = 0;
        bool sent = false;

        for (const step_t *step = plan->steps; step < plan->steps + plan->count; step++) {
            bool inside = step->kind == STEP_RECEIVE && layout_node(setting.layouts, step->peer) ==
                                                            layout_node(setting.layouts, rank);

            bytes += leaves_node(participant, step) ? step->range.bytes : 0;
            turns += sent && inside;
            sent = (sent && !inside) || leaves_node(participant, step);
        }
        leading.senders += bytes > 0;
        leading.most_bytes = max_size(leading.most_bytes, bytes);
        leading.turns = bytes > 0 ? turns : leading.turns;
    }
    plan_set_free(&plan_set);
    setting_free(&setting);
    return leading;
}

TEST(unequal_and_large_nodes_have_several_leaders)
{
    static const struct {
        int ranks, per_node, leaders;
    } jobs[] = {{12, 4, 4}, {19, 8, 3}, {240, 80, 32}};
    const size_t bytes = 2304 * KIB;

    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        sample_t sample = on_nodes(OP_ALLREDUCE, NULL, 3, jobs[i].per_node, bytes);

        sample.ranks[0] = jobs[i].ranks;

        leading_t leading = leading_of(sample);
        assert_int_equal(leading.senders, 3 * jobs[i].leaders);
        assert_in_range(leading.most_bytes, 1, 2 * bytes / (size_t)jobs[i].leaders);
    }
}

/* Phases that follow one another would make a leader turn to its node once a slice. */
TEST(a_leader_works_for_its_node_between_its_messages_to_others)
{
    static const algorithm_t *const overlapping[] = {
        &reduce_hierarchical,   &reduce_multileader,          &allreduce_hierarchical,
        &allreduce_multileader, &reduce_scatter_hierarchical, &reduce_scatter_multileader};

    for (size_t i = 0; i < COUNT_OF(overlapping); i++) {
        const algorithm_t *algorithm = overlapping[i];
        size_t bytes = algorithm->family == OP_REDUCE_SCATTER ? 512 * KIB : 8 * MIB;
        int slices = algorithm->refuses == allreduce_multileader.refuses ? 4 : 8;

        assert_in_range(leading_of(on_nodes(algorithm->family, algorithm, 8, 2, bytes)).turns,
                        2 * slices, 1000);
    }
}

TEST(no_empty_block_is_sent)
{
    const algorithm_t *algorithm;
    verdict_t verdict;

    for (size_t i = 0; (algorithm = algorithm_for(kind_of(OP_ALLTOALLV, false), i)); i++) {
        sample_t sample = on_nodes(OP_ALLTOALLV, algorithm, 5, 3, 4 * KIB);

        sample.sizes = BLOCKS_SKEWED;
        if (sample_try(sample, &verdict))
            assert_int_equal(verdict.messages, 14);
        sample.sizes = BLOCKS_EMPTY;
        if (sample_try(sample, &verdict))
            assert_int_equal(verdict.messages, 0);
    }
}

static void stays_within(sample_t sample, size_t limit)
{
    verdict_t verdict;

    /* Scratch peaks at whatever size is the largest that travels through other ranks. */
    for (sample.bytes = 1; sample.bytes <= 64 * KIB;
         sample.bytes *= sample.bytes < 4 * KIB ? 2 : 16)
        if (sample_try(sample, &verdict))
            assert_in_range(verdict.scratch_bytes, 0, limit);
}

TEST(an_alltoall_stays_within_its_scratch)
{
    for (size_t i = 0; algorithm_for(kind_of(OP_ALLTOALL, false), i); i++) {
        for (placement_t placement = 0; placement < PLACEMENT_COUNT; placement++) {
            sample_t sample =
                sample_draw(OP_ALLTOALL + placement % 2, false,
                            algorithm_for(kind_of(OP_ALLTOALL, false), i), 24, placement);

            sample.sizes = BLOCKS_EQUAL;
            sample.method.segment = 0;
            sample.scratch_limit = 64 * KIB;
            sample.in_place = true;
            stays_within(sample, sample.scratch_limit);
            sample.in_place = false;
            stays_within(sample, 8 * sample.scratch_limit);
        }
    }
}

TEST(huge_blocks_in_place_need_under_8_mib)
{
    sample_t sample = on_nodes(OP_ALLTOALLV, NULL, 2, 2, GIB);

    sample.in_place = true;
    assert_in_range(sample_prove(sample).scratch_bytes, 1, 8 * MIB);
}

TEST(scratch_does_not_follow_the_vector)
{
    static const int widths[] = {6, 2, 1};
    const algorithm_t *algorithm;

    for (size_t i = 0; (algorithm = algorithm_at(i)); i++) {
        if (!operation_reduces(algorithm->family) || algorithm->inter)
            continue;
        for (size_t j = 0; j < COUNT_OF(widths); j++) {
            sample_t sample =
                on_nodes(algorithm->family, algorithm, 6 / widths[j], widths[j], 4 * GIB);

            sample.root = 2;
            sample.element = 8;
            sample.commutes = sample.in_place = true;
            assert_in_range(sample_needs(sample, 4).scratch_bytes, 0, 8 * MIB);
        }
    }
}

/* One copy; two on a node's leader, and in an exscan, whose result is not what it passes on. */
TEST(a_vector_that_is_not_cut_needs_scratch_for_few_copies)
{
    static const int shapes[][2] = {{1, 2}, {1, 7}, {1, 40}, {3, 1}, {40, 1}, {8, 4}};
    const size_t vector = 840 * MIB;

    for (operation_t operation = 0; operation < OP_COUNT; operation++)
        for (size_t i = 0; operation_reduces(operation) && i < 2 * COUNT_OF(shapes); i++) {
            sample_t sample = on_nodes(operation, NULL, shapes[i / 2][0], shapes[i / 2][1], vector);
            bool scatters = side_is_each(operations[operation].gives);
            bool composed = shapes[i / 2][0] > 1 && shapes[i / 2][1] > 1;

            sample.bytes /= scatters ? (size_t)sample.ranks[0] : 1;
            sample.in_place = i % 2;
            assert_in_range(sample_prove(sample).scratch_bytes, 0,
                            (composed || operation == OP_EXSCAN ? 2 : 1) * vector);
        }
}

TEST(plans_for_100000_ranks_are_small)
{
    const sample_t samples[] = {
        on_nodes(OP_BCAST, NULL, 100000, 1, 8),     on_nodes(OP_BCAST, NULL, 100000, 1, 64 * GIB),
        on_nodes(OP_BCAST, NULL, 1000, 100, GIB),   on_nodes(OP_ALLGATHER, NULL, 100000, 1, 8),
        on_nodes(OP_ALLGATHER, NULL, 1000, 100, 8), on_nodes(OP_ALLGATHER, NULL, 3125, 32, 8)};

    for (size_t i = 0; i < COUNT_OF(samples); i++)
        assert_in_range(sample_needs(samples[i], 800).plan_bytes, 1, MIB);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_circulant_bcast_takes_the_fewest_rounds_possible),
        cmocka_unit_test(trees_and_doubling_take_logarithmic_rounds),
        cmocka_unit_test(rounds_and_bytes_are_those_that_each_file_states),
        cmocka_unit_test(halving_and_doubling_cost_little_more_between_powers_of_two),
        cmocka_unit_test(circulant_reductions_move_what_a_ring_does_in_logarithmic_rounds),
        cmocka_unit_test(doubling_allgathers_stay_logarithmic_on_4096_ranks),
        cmocka_unit_test(a_higher_radix_makes_bruck_move_fewer_bytes),
        cmocka_unit_test(a_skewed_allgatherv_costs_what_a_bcast_does),
        cmocka_unit_test(the_rules_see_skew_that_the_mean_hides),
        cmocka_unit_test(data_enters_a_node_once),
        cmocka_unit_test(uneven_nodes_receive_a_bcast_once),
        cmocka_unit_test(two_groups_use_all_their_links),
        cmocka_unit_test(an_inter_bcast_takes_logarithmic_rounds),
        cmocka_unit_test(small_blocks_between_two_nodes_travel_together),
        cmocka_unit_test(small_blocks_for_neighbours_on_one_node_travel_together),
        cmocka_unit_test(by_default_a_rank_waits_for_none_but_its_neighbours),
        cmocka_unit_test(a_barrier_has_few_hops),
        cmocka_unit_test(a_large_block_crosses_only_the_link_of_the_root),
        cmocka_unit_test(small_irregular_blocks_take_logarithmic_rounds),
        cmocka_unit_test(those_who_give_small_blocks_wait_for_nobody),
        cmocka_unit_test(a_reduction_loads_the_busiest_link_with_what_it_must),
        cmocka_unit_test(unequal_and_large_nodes_have_several_leaders),
        cmocka_unit_test(a_leader_works_for_its_node_between_its_messages_to_others),
        cmocka_unit_test(no_empty_block_is_sent),
        cmocka_unit_test(an_alltoall_stays_within_its_scratch),
        cmocka_unit_test(huge_blocks_in_place_need_under_8_mib),
        cmocka_unit_test(scratch_does_not_follow_the_vector),
        cmocka_unit_test(a_vector_that_is_not_cut_needs_scratch_for_few_copies),
        cmocka_unit_test(plans_for_100000_ranks_are_small),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
