/* What lowering promises, and that the checker rejects moves which are made in a wrong order.
 * test/core/algorithms proves the lowered plans of the whole catalogue.
 */
#include "test/core/sample.h"

#include <string.h>

enum { RANKS = 4, BYTES = 1000 };

static const mix_t roomy = {
    .cells = 64, .most_readers = 32, .cell_room = 624, .chunk = 32 * KIB, .ring_bytes = 512 * KIB};

/* Every rank's moves, for a test to spoil. It points into itself, so it stays where it is. */
typedef struct {
    setting_t setting;
    plan_set_t plan_set;
    lowered_set_t lowered_set;
} trial_t;

static sample_t sample_of(const algorithm_t *algorithm, int ranks)
{
    return (sample_t){.operation = algorithm->family,
                      .method.algorithm = algorithm,
                      .ranks = {ranks},
                      .placement = PLACED_TOGETHER,
                      .bytes = BYTES,
                      .element = 4,
                      .commutes = true};
}

/* As they are, the moves must be right. */
static void trial_open(trial_t *trial, sample_t sample, mix_t mix)
{
    verdict_t verdict = {0};

    setting_init(&trial->setting, sample);
    trial->plan_set = plan_set_build(&trial->setting.scenario, &verdict);
    trial->lowered_set = lowered_set_build(&trial->plan_set, mix, &verdict);
    assert_int_equal(verdict.fault, FAULT_NONE);
    assert_int_equal(trial->lowered_set.lowered,
                     sample.ranks[0] - __builtin_popcountll(mix.unlowered));
    assert_string_equal(check_plans(&trial->plan_set, &trial->lowered_set).text, "");
}

static void trial_ends_in(trial_t *trial, fault_t fault, const char *words)
{
    verdict_t verdict = check_plans(&trial->plan_set, &trial->lowered_set);

    lowered_set_free(&trial->lowered_set);
    plan_set_free(&trial->plan_set);
    setting_free(&trial->setting);
    if (verdict.fault != fault || !strstr(verdict.text, words))
        fail_msg("fault %d, \"%s\"; expected %d, \"%s\"", verdict.fault, verdict.text, fault,
                 words);
}

/* The first move of the rank that is of one kind and is followed by one of another. */
static move_t *find_pair(const trial_t *trial, int rank, move_kind_t first, move_kind_t second)
{
    move_t *move = trial->lowered_set.ranks[rank]->moves;

    for (; move[0].kind != first || move[1].kind != second; move++)
        assert_int_not_equal(move[1].kind, MOVE_END);
    return move;
}

static void swap_pair(const trial_t *trial, int rank, move_kind_t first, move_kind_t second)
{
    move_t *pair = find_pair(trial, rank, first, second), earlier = pair[0];

    pair[0] = pair[1];
    pair[1] = earlier;
}

TEST(a_put_before_the_get_of_its_data_is_rejected)
{
    trial_t trial;

    trial_open(&trial, sample_of(&bcast_chain, RANKS), roomy);
    swap_pair(&trial, 1, MOVE_GET, MOVE_PUT);
    trial_ends_in(&trial, FAULT_RACE, "rank 1 reads bytes before they arrive");
}

TEST(a_put_of_a_stale_partial_result_is_rejected)
{
    trial_t trial;

    trial_open(&trial, sample_of(&allreduce_recursive_doubling, 2 * RANKS), roomy);

    /* The first such put would be of bytes that are not there at all. */
    move_t *second = find_pair(&trial, 0, MOVE_REDUCE, MOVE_PUT) + 3, reduce = second[0];
    assert_true(second[0].kind == MOVE_REDUCE && second[1].kind == MOVE_PUT);
    second[0] = second[1];
    second[1] = reduce;
    trial_ends_in(&trial, FAULT_TERM, "lacks the input of rank 2");
}

TEST(a_get_that_both_ends_make_first_is_rejected)
{
    trial_t trial;

    trial_open(&trial, sample_of(&allreduce_recursive_doubling, 2), roomy);
    swap_pair(&trial, 0, MOVE_PUT, MOVE_GET);
    assert_int_equal(check_plans(&trial.plan_set, &trial.lowered_set).fault, FAULT_NONE);
    swap_pair(&trial, 1, MOVE_PUT, MOVE_GET);
    trial_ends_in(&trial, FAULT_DEADLOCK, "move 0 of rank 0 is never matched");
}

TEST(a_signal_before_an_await_is_rejected)
{
    trial_t trial;

    trial_open(&trial, sample_of(&barrier_dissemination, RANKS), roomy);
    swap_pair(&trial, 0, MOVE_GET, MOVE_PUT);
    trial_ends_in(&trial, FAULT_EARLY, "rank 2 may leave before rank 3");
}

TEST(segments_out_of_order_are_rejected_by_a_rank_that_is_not_lowered)
{
    sample_t sample = sample_of(&bcast_chain, 2);
    mix_t mix = roomy;
    trial_t trial;

    sample.method.segment = BYTES / 2;
    mix.unlowered = 1 << 1;
    trial_open(&trial, sample, mix);
    swap_pair(&trial, 0, MOVE_PUT, MOVE_PUT);
    trial_ends_in(&trial, FAULT_ORIGIN, "of rank 1 is from the wrong place");
}

static void open_on_pml(trial_t *trial)
{
    sample_t sample = sample_of(&allreduce_recursive_doubling, 2);
    mix_t mix = roomy;

    sample.in_place = true;
    mix.off_channel = 1;
    trial_open(trial, sample, mix);
}

TEST(a_send_on_the_pml_of_bytes_that_will_change_is_rejected)
{
    trial_t trial;

    open_on_pml(&trial);

    move_t *pair = find_pair(&trial, 0, MOVE_COPY, MOVE_SEND);
    pair[1].spaces[PLACE_LEFT] = pair[0].spaces[PLACE_LEFT];
    pair[1].offsets[PLACE_LEFT] = pair[0].offsets[PLACE_LEFT];
    trial_ends_in(&trial, FAULT_RACE, "rank 0 writes to bytes that the PML may still be sending");
}

TEST(waiting_for_a_send_on_the_pml_before_receiving_is_rejected)
{
    trial_t trial;

    open_on_pml(&trial);
    for (int rank = 0; rank < 2; rank++) {
        swap_pair(&trial, rank, MOVE_REDUCE, MOVE_FINISH_SEND);
        swap_pair(&trial, rank, MOVE_RECEIVE, MOVE_FINISH_SEND);
    }
    trial_ends_in(&trial, FAULT_DEADLOCK, "is never matched");
}

TEST(too_little_scratch_is_rejected)
{
    trial_t trial;

    open_on_pml(&trial);
    trial.lowered_set.ranks[1]->scratch_bytes--;
    trial_ends_in(&trial, FAULT_SIZE, "a move of rank 1 leaves its scratch");
}

/* Every rank makes all its puts before its first get. */
TEST(puts_that_find_no_room_are_rejected)
{
    trial_t trial;

    trial_open(&trial, sample_of(&alltoall_linear, 5), roomy);
    trial.lowered_set.mix.chunk = KIB;
    trial.lowered_set.mix.ring_bytes = 4 * KIB;
    trial_ends_in(&trial, FAULT_DEADLOCK, "never finds room");
}

TEST(more_puts_than_cells_before_a_get_are_rejected)
{
    sample_t sample = sample_of(&alltoall_linear, 2);
    mix_t mix = roomy;
    trial_t trial;

    sample.method.segment = BYTES / 3 + 1;
    mix.cells = 2;
    trial_open(&trial, sample, mix);
    for (int rank = 0; rank < 2; rank++)
        for (int i = 0; i < 3; i++) {
            move_t *moves = trial.lowered_set.ranks[rank]->moves;

            if (moves[1].kind != MOVE_PUT || moves[2].kind != MOVE_PUT)
                swap_pair(&trial, rank, MOVE_GET, MOVE_PUT);
        }
    trial_ends_in(&trial, FAULT_DEADLOCK, "move 2 of rank 0 never finds room");
}

static const int members[] = {7, 6, 5, 4, 3, 2};

static const transport_facts_t links = {.members = members,
                                        .count = COUNT_OF(members),
                                        .most_readers = 3,
                                        .cell_room = 100,
                                        .chunk = KIB,
                                        .ring_bytes = 8 * KIB};

TEST(a_lowered_plan_fills_its_memory_and_may_be_copied)
{
    plan_t plan = {0};

    plan_share(&plan, (const int[]){1, 2, 3, 4, 5}, 5, (range_t){SPACE_INPUT, 8, 200});

    /* The allocator of the tests guards both ends. */
    size_t bytes = lowered_bytes(&plan, &links);
    lowered_t *first = test_malloc(bytes), *copy = test_malloc(bytes);
    assert_int_equal(bytes, sizeof(lowered_t) + 3 * sizeof(move_t) + 5 * sizeof(int));
    lower(first, bytes, &plan, &links);
    memcpy(copy, first, bytes);
    test_free(first);
    plan_free(&plan);
    assert_true(copy->uses_channel && !copy->uses_pml);
    assert_true(copy->moves[0].readers == 3 && copy->moves[1].readers == 2);
    assert_memory_equal(move_readers(copy, &copy->moves[0]), members + 1, 3 * sizeof(int));
    assert_memory_equal(move_readers(copy, &copy->moves[1]), members + 4, 2 * sizeof(int));
    assert_int_equal(copy->moves[2].kind, MOVE_END);
    test_free(copy);
}

static bool lowers(int sends, int peer, size_t bytes)
{
    plan_t plan = {0};

    for (int i = 0; i < sends; i++)
        plan_send(&plan, peer, (range_t){SPACE_INPUT, 0, bytes});

    bool small = lowered_bytes(&plan, &links) > 0;
    plan_free(&plan);
    return small;
}

TEST(only_what_the_links_take_at_once_is_lowered)
{
    const int on_pml = COUNT_OF(members);

    assert_true(lowers(1, 1, KIB) && !lowers(1, 1, KIB + 1));
    assert_true(lowers(3, 1, KIB) && !lowers(4, 1, KIB));
    assert_true(lowers(100, 1, links.cell_room) && !lowers(100, 1, links.cell_room + 1));
    assert_true(lowers(WINDOW, on_pml, 8) && !lowers(WINDOW + 1, on_pml, 8));
}

/* The puts could fill their mailbox while its reader waits for the rank whose message is not got.
 */
TEST(a_get_is_not_put_off_for_more_puts_than_a_mailbox_holds)
{
    for (int puts = FEWEST_CELLS - 1; puts <= FEWEST_CELLS; puts++) {
        plan_t plan = {0};

        plan_receive(&plan, 2, plan_scratch(&plan, 8));
        for (int i = 0; i < puts; i++)
            plan_send(&plan, 1, plan_scratch(&plan, 8));
        assert_int_equal(lowered_bytes(&plan, &links) > 0, puts < FEWEST_CELLS);
        plan_free(&plan);
    }
}

/* Blocks of 10 bytes lie 100 apart, downwards. */
static bool locate(void *context, range_t range, ptrdiff_t *offset)
{
    (void)context;
    *offset = (ptrdiff_t)(range.offset % 10) - 100 * (ptrdiff_t)(range.offset / 10);
    return range.offset % 10 + range.bytes <= 10;
}

TEST(rebinding_moves_the_places_in_buffers_with_gaps)
{
    for (size_t bytes = 8; bytes <= 9; bytes++) {
        plan_t plan = {0};

        plan_scratch(&plan, 30);
        plan_reduce(&plan, (range_t){SPACE_INPUT, 11, bytes}, plan_scratch(&plan, bytes),
                    (range_t){SPACE_OUTPUT, 22, bytes});

        size_t size = lowered_bytes(&plan, &links);
        lowered_t *lowered = test_malloc(size);
        lower(lowered, size, &plan, &links);
        assert_int_equal(lowered_rebind(lowered, locate, NULL), bytes == 8);
        if (bytes == 8)
            assert_memory_equal(lowered->moves->offsets, ((ptrdiff_t[]){-198, -99, 30}),
                                sizeof lowered->moves->offsets);
        test_free(lowered);
        plan_free(&plan);
    }
}

TEST(a_share_fills_the_window_while_later_receives_go_on)
{
    plan_t plan = {.window = 2};
    stepper_t stepper;

    plan_share(&plan, (const int[]){1, 2, 3}, 3, (range_t){SPACE_INPUT, 0, 8});
    plan_receive(&plan, 1, (range_t){SPACE_OUTPUT, 0, 8});
    plan_send(&plan, 1, (range_t){SPACE_INPUT, 0, 8});
    stepper_open(&stepper, &plan);

    /* The steps in the order in which they come; at -1, the oldest message must end first. */
    const int order[] = {0, 0, 1, -1, 0, -1, 2, -1};
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        const step_t *step = stepper_take(&stepper);

        assert_ptr_equal(step, order[i] < 0 ? NULL : &plan.steps[order[i]]);
        if (!step)
            window_remove(&stepper.window, 0);
        else
            window_add(&stepper.window, step);
        if (order[i] == 0 && stepper.sharing)
            stepper_serve(&stepper, 1);
    }
    plan_free(&plan);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_put_before_the_get_of_its_data_is_rejected),
        cmocka_unit_test(a_put_of_a_stale_partial_result_is_rejected),
        cmocka_unit_test(a_get_that_both_ends_make_first_is_rejected),
        cmocka_unit_test(a_signal_before_an_await_is_rejected),
        cmocka_unit_test(segments_out_of_order_are_rejected_by_a_rank_that_is_not_lowered),
        cmocka_unit_test(a_send_on_the_pml_of_bytes_that_will_change_is_rejected),
        cmocka_unit_test(waiting_for_a_send_on_the_pml_before_receiving_is_rejected),
        cmocka_unit_test(too_little_scratch_is_rejected),
        cmocka_unit_test(puts_that_find_no_room_are_rejected),
        cmocka_unit_test(more_puts_than_cells_before_a_get_are_rejected),
        cmocka_unit_test(a_lowered_plan_fills_its_memory_and_may_be_copied),
        cmocka_unit_test(only_what_the_links_take_at_once_is_lowered),
        cmocka_unit_test(a_get_is_not_put_off_for_more_puts_than_a_mailbox_holds),
        cmocka_unit_test(rebinding_moves_the_places_in_buffers_with_gaps),
        cmocka_unit_test(a_share_fills_the_window_while_later_receives_go_on),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
