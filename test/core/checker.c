/* The checker must reject plans that are broken on purpose, each for the right reason. */
#include "core/patterns/ring.h"
#include "core/verify/contents.h"
#include "test/core/sample.h"

#include <string.h>

enum { RANKS = 4, BYTES = 16 };

typedef void (*builder_t)(plan_t *plan, const call_t *call);

static verdict_t judge_sample(sample_t sample)
{
    setting_t setting;

    setting_init(&setting, sample);

    verdict_t verdict = check_scenario(&setting.scenario);
    setting_free(&setting);
    return verdict;
}

static sample_t sample_of(const algorithm_t *algorithm, operation_t operation)
{
    return (sample_t){.operation = operation,
                      .method.algorithm = algorithm,
                      .ranks = {RANKS},
                      .placement = PLACED_TOGETHER,
                      .per_node = 2,
                      .bytes = BYTES,
                      .element = 4};
}

static verdict_t judge(const algorithm_t *algorithm, operation_t operation, placement_t placement)
{
    sample_t sample = sample_of(algorithm, operation);

    sample.placement = placement;
    return judge_sample(sample);
}

static void has_fault(verdict_t verdict, fault_t fault, const char *words)
{
    if (verdict.fault != fault || !strstr(verdict.text, words))
        fail_msg("fault %d, \"%s\"; expected %d, \"%s\"", verdict.fault, verdict.text, fault,
                 words);
}

static void rejects(builder_t build, operation_t operation, fault_t fault, const char *words)
{
    has_fault(judge(&(algorithm_t){.build = build}, operation, PLACED_TOGETHER), fault, words);
}

static int ahead(const call_t *call, int distance)
{
    return ring_ahead(call->rank, distance, call->size);
}

static void send_all_then_receive(plan_t *plan, const call_t *call)
{
    for (int distance = 1; distance < call->size; distance++)
        plan_send(plan, ahead(call, distance), own_input(call));
    for (int distance = call->size - 1; distance > 0; distance--)
        plan_receive(plan, ahead(call, distance), output_block(call, ahead(call, distance)));
    plan_copy(plan, own_input(call), output_block(call, call->rank));
}

static void one_send_too_many(plan_t *plan, const call_t *call)
{
    bcast_binomial.build(plan, call);
    if (call->rank == 2)
        plan_send(plan, 1, message(call));
}

static void one_reader_missing(plan_t *plan, const call_t *call)
{
    if (call->rank != 3)
        bcast_shared.build(plan, call);
}

static void peer_out_of_range(plan_t *plan, const call_t *call)
{
    plan_send(plan, call->size, message(call));
}

TEST(a_deadlock_is_rejected)
{
    rejects(send_all_then_receive, OP_ALLGATHER, FAULT_DEADLOCK, "never matched");
    rejects(one_send_too_many, OP_BCAST, FAULT_DEADLOCK, "of rank 2 is never matched");
    rejects(one_reader_missing, OP_BCAST, FAULT_DEADLOCK, "never matched");
    rejects(peer_out_of_range, OP_BCAST, FAULT_DEADLOCK, "names 4 as a peer");
}

static void share_with_all(plan_t *plan, const call_t *call)
{
    if (call->rank == 0)
        plan_share(plan, (const int[]){1, 2, 3}, 3, message(call));
    else
        plan_receive(plan, 0, message(call));
}

TEST(a_share_does_not_reach_another_node)
{
    const algorithm_t sharer = {.build = share_with_all};
    verdict_t verdict = judge(&sharer, OP_BCAST, PLACED_TOGETHER);

    has_fault(verdict, FAULT_NONE, "");
    assert_int_equal(verdict.readers, 3);
    has_fault(judge(&sharer, OP_BCAST, PLACED_IN_RUNS), FAULT_DEADLOCK, "not of its node");
}

static void block_in_two_places(plan_t *plan, const call_t *call)
{
    allgather_ring.build(plan, call);
    if (call->rank == 1)
        plan_copy(plan, output_block(call, 2), output_block(call, 3));
}

static void own_block_forgotten(plan_t *plan, const call_t *call)
{
    allgather_ring.build(plan, call);
    plan->count--;
}

static void same_block_for_all(plan_t *plan, const call_t *call)
{
    alltoall_linear.build(plan, call);
    for (size_t i = 0; i < plan->count; i++)
        if (plan->steps[i].kind == STEP_SEND)
            plan->steps[i].range.offset = 0;
}

TEST(a_byte_from_the_wrong_origin_is_rejected)
{
    rejects(block_in_two_places, OP_ALLGATHER, FAULT_ORIGIN, "of rank 1 is from the wrong place");
    rejects(own_block_forgotten, OP_ALLGATHER, FAULT_ORIGIN, "never written");
    rejects(same_block_for_all, OP_ALLTOALL, FAULT_ORIGIN, "wrong place");
}

static void receive_too_short(plan_t *plan, const call_t *call)
{
    bcast_binomial.build(plan, call);
    plan->steps[0].range.bytes -= call->rank == 3;
}

static void receive_past_the_end(plan_t *plan, const call_t *call)
{
    bcast_binomial.build(plan, call);
    plan->steps[0].range.offset += call->rank == 3;
}

static void copy_too_long(plan_t *plan, const call_t *call)
{
    allgather_ring.build(plan, call);
    plan_copy(plan, own_input(call), plan_scratch(plan, BYTES - 1));
}

static void survey_past_its_notes(plan_t *plan, const call_t *call)
{
    call_t part = *call;

    plan_notes(plan, RANKS - 1);
    part.in_place = true;
    part.output = (blocks_t){.each = 1};
    allgather_ring.build(plan, &part);
}

TEST(a_wrong_size_is_rejected)
{
    const algorithm_t surveyor = {.survey = survey_past_its_notes, .build = alltoall_linear.build};

    rejects(receive_too_short, OP_BCAST, FAULT_SIZE, "sends 16 bytes where rank 3 expects 15");
    rejects(receive_past_the_end, OP_BCAST, FAULT_SIZE, "leaves its buffer");
    rejects(copy_too_long, OP_ALLGATHER, FAULT_SIZE, "loses bytes");
    assert_int_equal(judge(&surveyor, OP_ALLTOALLV, PLACED_APART).fault, FAULT_SIZE);
}

static void forward_before_receiving(plan_t *plan, const call_t *call)
{
    if (call->rank + 1 < call->size)
        plan_send(plan, call->rank + 1, message(call));
    if (call->rank > 0)
        plan_receive(plan, call->rank - 1, message(call));
}

static void pass_back_to_the_root(plan_t *plan, const call_t *call)
{
    bcast_chain.build(plan, call);
    if (call->rank == 0)
        plan_receive(plan, 1, message(call));
    if (call->rank == 1)
        plan_send(plan, 0, message(call));
}

static void copy_onto_itself(plan_t *plan, const call_t *call)
{
    allgather_ring.build(plan, call);
    plan_copy(plan, output_blocks(call, 0, 2), output_blocks(call, 1, 3));
}

TEST(a_race_is_rejected)
{
    rejects(forward_before_receiving, OP_BCAST, FAULT_RACE, "before they arrive");
    rejects(pass_back_to_the_root, OP_BCAST, FAULT_RACE,
            "rank 0 writes to a buffer that it may only");
    rejects(copy_onto_itself, OP_ALLGATHER, FAULT_RACE, "overlaps itself");
}

/* What each rank makes of everybody's input, in postfix: "01+2+" is (0 op 1) op 2. */
static const char *formulas[RANKS];

static void evaluate(plan_t *plan, const call_t *call)
{
    range_t inputs[RANKS], stack[2 * RANKS];
    size_t depth = 0;

    inputs[call->rank] = own_input(call);
    for (int distance = 1; distance < RANKS; distance++) {
        int from = ahead(call, RANKS - distance);

        inputs[from] = plan_scratch(plan, BYTES);
        plan_send(plan, ahead(call, distance), own_input(call));
        plan_receive(plan, from, inputs[from]);
    }
    for (const char *next = formulas[call->rank]; *next; next++) {
        range_t value = *next == '+' ? plan_scratch(plan, BYTES) : inputs[*next - '0'];

        if (*next == '+') {
            depth -= 2;
            plan_reduce(plan, stack[depth], stack[depth + 1], value);
        }
        stack[depth++] = value;
    }
    if (depth)
        plan_copy(plan, stack[0], own_output(call));
}

static verdict_t judge_formulas(operation_t operation, bool commutes, const char *const *each)
{
    const algorithm_t evaluator = {.build = evaluate};
    sample_t sample = sample_of(&evaluator, operation);

    memcpy(formulas, each, sizeof formulas);
    sample.commutes = commutes;
    return judge_sample(sample);
}

static verdict_t judge_formula(const char *formula, bool commutes)
{
    return judge_formulas(OP_ALLREDUCE, commutes,
                          (const char *[]){formula, formula, formula, formula});
}

TEST(each_input_counts_once)
{
    has_fault(judge_formula("01+23++2+", true), FAULT_TERM, "input of rank 2 once too often");
    has_fault(judge_formula("01+13++", true), FAULT_TERM, "input of rank 1 once too often");
    has_fault(judge_formula("01+3+", true), FAULT_TERM, "lacks the input of rank 2");
    has_fault(judge_formula("01+2+", false), FAULT_TERM, "lacks the input of rank 3");
}

TEST(only_an_operation_that_commutes_may_be_reordered)
{
    has_fault(judge_formula("10+23++", false), FAULT_TERM, "reorders");
    has_fault(judge_formula("02+13++", false), FAULT_TERM, "reorders");
    has_fault(judge_formula("02+13++", true), FAULT_NONE, "");
    has_fault(judge_formula("012+3++", false), FAULT_NONE, "");
}

TEST(one_term_is_canonical)
{
    assert_true(judge_formula("01+23++", false).canonical);
    assert_false(judge_formula("01+2+3+", false).canonical);
    assert_false(judge_formula("0123+++", false).canonical);
    assert_false(judge_formula("23+01++", true).canonical);
    assert_true(
        judge_formulas(OP_SCAN, false, (const char *[]){"0", "01+", "01+2+", "01+2+3+"}).canonical);
    assert_false(
        judge_formulas(OP_SCAN, false, (const char *[]){"0", "01+", "01+2+", "01+23++"}).canonical);
}

TEST(all_ranks_of_an_allreduce_get_one_term)
{
    const char *const each[] = {"01+23++", "01+23++", "01+2+3+", "01+23++"};

    has_fault(judge_formulas(OP_ALLREDUCE, true, each), FAULT_TERM, "ranks 0 and 2 combine");
}

TEST(a_scan_takes_the_ranks_that_its_row_says)
{
    const char *const inclusive[] = {"0", "01+", "01+2+", "01+2+3+"};
    const char *const exclusive[] = {"", "0", "01+", "01+2+"};

    has_fault(judge_formulas(OP_EXSCAN, false, exclusive), FAULT_NONE, "");
    has_fault(judge_formulas(OP_EXSCAN, false, inclusive), FAULT_RACE, "may only read");
    has_fault(judge_formulas(OP_EXSCAN, false, (const char *[]){"", "0", "01+2+", "01+2+"}),
              FAULT_TERM, "rank 2 once too often");
    has_fault(judge_formulas(OP_SCAN, false, exclusive), FAULT_ORIGIN, "never written");
}

/* The partial result travels up the ranks, and is the operand `side` at each. */
static void scan_along_a_chain(plan_t *plan, const call_t *call, operand_t side, size_t segment)
{
    for (size_t skip = 0; skip < BYTES; skip += segment) {
        range_t input = range_part(own_input(call), skip, segment);
        range_t output = range_part(own_output(call), skip, segment);

        if (call->rank == 0)
            plan_copy(plan, input, output);
        else
            plan_receive_reduce(plan, call->rank - 1, side, input, output);
        if (call->rank + 1 < call->size)
            plan_send(plan, call->rank + 1, output);
    }
}

static void scan_from_the_left(plan_t *plan, const call_t *call)
{
    scan_along_a_chain(plan, call, OPERAND_LEFT, BYTES);
}

static void scan_from_the_right(plan_t *plan, const call_t *call)
{
    scan_along_a_chain(plan, call, OPERAND_RIGHT, BYTES);
}

static void scan_in_halves(plan_t *plan, const call_t *call)
{
    scan_along_a_chain(plan, call, OPERAND_LEFT, BYTES / 2);
}

static void scan_through_elements(plan_t *plan, const call_t *call)
{
    scan_along_a_chain(plan, call, OPERAND_LEFT, 6);
}

static void scan_out_of_step(plan_t *plan, const call_t *call)
{
    scan_in_halves(plan, call);
    if (call->rank == 3)
        plan->steps[0].source.offset += 8;
}

static verdict_t judge_commuting_scan(builder_t build)
{
    const algorithm_t algorithm = {.build = build};
    sample_t sample = sample_of(&algorithm, OP_SCAN);

    sample.commutes = true;
    return judge_sample(sample);
}

TEST(only_an_operation_that_commutes_may_have_its_vector_cut)
{
    has_fault(judge_commuting_scan(scan_in_halves), FAULT_NONE, "");
    rejects(scan_in_halves, OP_SCAN, FAULT_TERM, "combines 8 of 16 bytes");
}

TEST(a_message_is_the_operand_that_its_receive_says)
{
    rejects(scan_from_the_left, OP_SCAN, FAULT_NONE, "");
    rejects(scan_from_the_right, OP_SCAN, FAULT_TERM, "reorders");
    has_fault(judge_commuting_scan(scan_through_elements), FAULT_SIZE, "splits an element of 4");
    has_fault(judge_commuting_scan(scan_out_of_step), FAULT_TERM,
              "combines byte 0 of the vector with byte 8");
}

static void two_rounds_of_signals(plan_t *plan, const call_t *call)
{
    for (int distance = 1; distance < RANKS; distance *= 2) {
        plan_signal(plan, ahead(call, distance));
        plan_await(plan, ahead(call, RANKS - distance));
    }
}

static void one_round_of_signals(plan_t *plan, const call_t *call)
{
    two_rounds_of_signals(plan, call);
    plan->count = 2;
}

/* Under sends that block, nobody would leave early; but a send need not block. */
static void signals_that_nobody_answers(plan_t *plan, const call_t *call)
{
    for (int rank = 1; rank < RANKS; rank++)
        if (call->rank == 0)
            plan_await(plan, rank);
    if (call->rank > 0)
        plan_signal(plan, 0);
}

static void release_before_the_last_await(plan_t *plan, const call_t *call)
{
    if (call->rank > 0) {
        plan_signal(plan, 0);
        plan_await(plan, 0);
        return;
    }
    plan_await(plan, 1);
    plan_await(plan, 2);
    plan_signal(plan, 1);
    plan_await(plan, 3);
    plan_signal(plan, 2);
    plan_signal(plan, 3);
}

TEST(nobody_leaves_a_barrier_early)
{
    rejects(two_rounds_of_signals, OP_BARRIER, FAULT_NONE, "");
    rejects(one_round_of_signals, OP_BARRIER, FAULT_EARLY, "rank 0 may leave before rank 1");
    rejects(signals_that_nobody_answers, OP_BARRIER, FAULT_EARLY, "rank 1 may leave before rank 0");
    rejects(release_before_the_last_await, OP_BARRIER, FAULT_EARLY,
            "rank 1 may leave before rank 3");
}

static void exchange_in_list_order(plan_t *plan, const call_t *call)
{
    for (int edge = 0; edge < 2; edge++) {
        plan_send(plan, call->neighbours->destinations[edge], input_block(call, edge));
        plan_receive(plan, call->neighbours->sources[edge], output_block(call, edge));
    }
}

static void exchange_by_direction(plan_t *plan, const call_t *call)
{
    for (int edge = 0; edge < 2; edge++) {
        plan_send(plan, call->neighbours->destinations[edge], input_block(call, edge));
        plan_receive(plan, call->neighbours->sources[edge ^ 1], output_block(call, edge ^ 1));
    }
}

static void fill_every_block(plan_t *plan, const call_t *call)
{
    neighbor_alltoall_direct.build(plan, call);
    for (int edge = 0; edge < call->neighbours->in_count; edge++)
        if (call->neighbours->sources[edge] == NO_NEIGHBOUR)
            plan_copy(plan, input_block(call, edge), output_block(call, edge));
}

TEST(the_block_of_a_missing_neighbour_stays_untouched)
{
    const algorithm_t algorithm = {.build = fill_every_block};
    setting_t setting;

    setting_init(&setting, sample_of(&algorithm, OP_NEIGHBOR_ALLTOALL));
    has_fault(check_scenario(&setting.scenario), FAULT_NONE, "");
    graph_free(&setting.graph);
    assert_true(graph_of_grid(&setting.graph, &(dimension_t){RANKS, false}, 1));
    setting.scenario.neighbours = setting.graph.ranks;
    has_fault(check_scenario(&setting.scenario), FAULT_ORIGIN, "block 0, which nobody gives");
    setting_free(&setting);
}

TEST(a_neighbour_met_twice_on_a_grid_is_told_apart_by_direction)
{
    algorithm_t algorithm = {.build = exchange_by_direction};
    sample_t sample = sample_of(&algorithm, OP_NEIGHBOR_ALLTOALL);

    sample.ranks[0] = 2;
    has_fault(judge_sample(sample), FAULT_NONE, "");
    algorithm.build = exchange_in_list_order;
    has_fault(judge_sample(sample), FAULT_ORIGIN, "wrong place");
}

/* The sweep over the catalogue is worth only as much as the checker notices. */
static struct {
    const algorithm_t *algorithm;
    int rank;
    size_t step;
    bool done;
} sabotage;

static void drop_a_step(plan_t *plan, const call_t *call)
{
    sabotage.algorithm->build(plan, call);
    if (call->rank == sabotage.rank && sabotage.step < plan->count) {
        memmove(&plan->steps[sabotage.step], &plan->steps[sabotage.step + 1],
                (--plan->count - sabotage.step) * sizeof(step_t));
        sabotage.done = true;
    }
}

TEST(no_step_of_a_sound_plan_can_be_dropped)
{
    const algorithm_t *const victims[] = {&alltoall_bruck, &alltoall_hierarchical};
    const algorithm_t broken = {.build = drop_a_step};

    for (size_t i = 0; i < COUNT_OF(victims) * RANKS; i++) {
        sabotage.algorithm = victims[i / RANKS];
        sabotage.rank = (int)(i % RANKS);
        sabotage.done = true;
        for (sabotage.step = 0; sabotage.done; sabotage.step++) {
            sabotage.done = false;

            verdict_t verdict = judge(&broken, OP_ALLTOALL, PLACED_IN_RUNS);
            assert_int_equal(verdict.fault != FAULT_NONE, sabotage.done);
        }
        assert_true(sabotage.step > 2);
    }
}

TEST(a_sound_plan_is_counted)
{
    verdict_t verdict = judge(&allgather_ring, OP_ALLGATHER, PLACED_IN_RUNS);

    assert_int_equal(verdict.fault, FAULT_NONE);
    assert_int_equal(verdict.rounds, 3);
    assert_int_equal(verdict.messages, 12);
    assert_int_equal(verdict.bytes, 12 * BYTES);
    assert_int_equal(verdict.link_bytes, 3 * BYTES);
    assert_int_equal(verdict.scratch_bytes, 0);
}

static bool same_range(range_t a, range_t b)
{
    return a.space == b.space && a.offset == b.offset && a.bytes == b.bytes;
}

static size_t any_size(void)
{
    return random_int(4) ? (SIZE_MAX - random_below(SIZE_MAX)) >> random_int(64) : 0;
}

static range_t any_range(void)
{
    return (range_t){(space_t)random_int(SPACE_BY_NODE + 1), any_size(), any_size()};
}

TEST(a_script_gives_back_any_step)
{
    plan_t plan = {0};
    script_t script = {0};
    step_t read;

    for (int i = 0; i < 10000; i++)
        plan_append(&plan, (step_t){(step_kind_t)random_int(STEP_REDUCE + 1),
                                    (operand_t)random_int(OPERAND_RIGHT + 1), (int)any_size(),
                                    (int)any_size(), any_range(), any_range(), any_range()});
    assert_true(script_pack(&script, &plan));

    script_reader_t reader = script_open(&script);
    for (const step_t *step = plan.steps; step < plan.steps + plan.count; step++) {
        assert_true(script_read(&reader, &read));
        assert_true(read.kind == step->kind && read.operand == step->operand);
        assert_true(read.peer == step->peer && read.readers == step->readers);
        assert_true(same_range(read.range, step->range) && same_range(read.source, step->source) &&
                    same_range(read.right, step->right));
    }
    assert_false(script_read(&reader, &read));
    script_free(&script);
    plan_free(&plan);
}

TEST(contents_hold_the_last_write_to_each_byte)
{
    enum { LENGTH = 500 };
    uint64_t origins[LENGTH] = {0};
    contents_t contents = {0};

    for (int i = 0; i < 2000; i++) {
        run_t run = {.offset = random_below(LENGTH)};

        run.bytes = 1 + random_below(min_size(i % 50 ? 3 : LENGTH, LENGTH - run.offset));
        run.origin = run.offset + 1 + random_below(3);
        assert_true(contents_write(&contents, run));
        for (size_t j = 0; j < run.bytes; j++)
            origins[run.offset + j] = run.origin + j;
        for (int j = 0; j < 20; j++) {
            size_t offset = j % 2 ? random_below(LENGTH) : (run.offset + (size_t)j / 2) % LENGTH;

            assert_int_equal(contents_read(&contents, offset, 1).origin, origins[offset]);
        }
    }
    region_free(&contents.memory);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_deadlock_is_rejected),
        cmocka_unit_test(a_share_does_not_reach_another_node),
        cmocka_unit_test(a_byte_from_the_wrong_origin_is_rejected),
        cmocka_unit_test(a_wrong_size_is_rejected),
        cmocka_unit_test(a_race_is_rejected),
        cmocka_unit_test(each_input_counts_once),
        cmocka_unit_test(only_an_operation_that_commutes_may_be_reordered),
        cmocka_unit_test(one_term_is_canonical),
        cmocka_unit_test(all_ranks_of_an_allreduce_get_one_term),
        cmocka_unit_test(a_scan_takes_the_ranks_that_its_row_says),
        cmocka_unit_test(only_an_operation_that_commutes_may_have_its_vector_cut),
        cmocka_unit_test(a_message_is_the_operand_that_its_receive_says),
        cmocka_unit_test(nobody_leaves_a_barrier_early),
        cmocka_unit_test(the_block_of_a_missing_neighbour_stays_untouched),
        cmocka_unit_test(a_neighbour_met_twice_on_a_grid_is_told_apart_by_direction),
        cmocka_unit_test(no_step_of_a_sound_plan_can_be_dropped),
        cmocka_unit_test(a_sound_plan_is_counted),
        cmocka_unit_test(a_script_gives_back_any_step),
        cmocka_unit_test(contents_hold_the_last_write_to_each_byte),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
