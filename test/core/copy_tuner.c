/* The copy_tuner, which chooses between one copy and two. */
#include "core/shm/copy_tuner.h"
#include "test/core/harness.h"

typedef struct {
    copy_tuner_t copy_tuners[2];
    paces_t published[2][PACE_COUNT];
} pair_t;

/* Nanoseconds for one copy of a message. */
typedef struct {
    uint64_t ring, direct, detour;
} costs_t;

enum { MESSAGES = 1000, MOST = MESSAGES * 8 / 10, FEW = MESSAGES - MOST };

static advice_t advise(pair_t *pair, int writer, departure_t departure)
{
    return copy_tuner_advise(&pair->copy_tuners[writer], pair->published[writer],
                             pair->published[!writer], departure);
}

static bool goes_direct(pair_t *pair, int writer, size_t bytes, bool one_way)
{
    return advise(pair, writer, (departure_t){bytes, one_way, .may_go_direct = true}).path ==
           PATH_DIRECT;
}

static void note(pair_t *pair, int end, pace_t pace, size_t bytes, uint64_t nanoseconds)
{
    copy_tuner_note(&pair->copy_tuners[end], pair->published[end], pace, bytes, nanoseconds);
}

/* How many of the messages take the path. */
static int count_on(path_t path, pair_t *pair, int writer, departure_t departure, costs_t costs)
{
    size_t bytes = departure.bytes;
    int count = 0;

    for (int i = 0; i < MESSAGES; i++) {
        advice_t advice = advise(pair, writer, departure);

        count += advice.path == path;
        if (!advice.timed)
            continue;
        if (advice.path == PATH_DETOUR) {
            note(pair, !writer, PACE_DETOUR, bytes, costs.detour);
        } else if (advice.path == PATH_DIRECT) {
            note(pair, !writer, PACE_DIRECT, bytes, costs.direct);
        } else {
            note(pair, writer, PACE_INTO_RING, bytes, costs.ring);
            note(pair, !writer, PACE_OUT_OF_RING, bytes, costs.ring);
        }
    }
    return count;
}

/* How many go by single copy, where there is no detour. */
static int send_all(pair_t *pair, int writer, size_t bytes, bool one_way, costs_t costs)
{
    return count_on(PATH_DIRECT, pair, writer, (departure_t){bytes, one_way, .may_go_direct = true},
                    costs);
}

static const costs_t cheap_direct = {.ring = 10000, .direct = 12000};
static const costs_t dear_direct = {.ring = 10000, .direct = 30000};

/* How many exchanges the writers copy. Both ends must always choose alike. */
static int exchange_all(pair_t *pair, uint64_t by_writer, uint64_t by_reader)
{
    const size_t bytes = 100000;
    int written = 0;

    for (int i = 0; i < MESSAGES; i++) {
        bool writes[2];

        for (int end = 0; end < 2; end++)
            writes[end] = copy_tuner_favours_writer(&pair->copy_tuners[end], pair->published[end],
                                                    pair->published[!end], bytes);
        assert_int_equal(writes[0], writes[1]);
        for (int end = 0; end < 2; end++)
            note(pair, end, writes[0] ? PACE_BY_WRITER : PACE_DIRECT, bytes,
                 writes[0] ? by_writer : by_reader);
        written += writes[0];
    }
    return written;
}

TEST(writers_copy_between_heaps_only_while_that_is_clearly_faster)
{
    pair_t pair = {0};

    assert_true(exchange_all(&pair, 2000, 6000) > MOST);
    assert_true(exchange_all(&pair, 11000, 6000) < FEW);
    assert_true(exchange_all(&pair, 5800, 6000) < FEW);
    assert_true(exchange_all(&pair, 2000, 6000) > MOST);
}

TEST(it_follows_the_faster_way_as_that_changes)
{
    for (int one_way = 0; one_way < 2; one_way++) {
        pair_t pair = {0};

        assert_in_range(send_all(&pair, 0, MIB, one_way, cheap_direct), MOST, MESSAGES);
        assert_in_range(send_all(&pair, 0, MIB, one_way, dear_direct), 0, FEW);
        assert_in_range(send_all(&pair, 0, MIB, one_way, cheap_direct), MOST, MESSAGES);
    }
}

TEST(both_ends_of_an_exchange_choose_alike)
{
    pair_t pair = {0};

    send_all(&pair, 0, MIB, false, (costs_t){.ring = 10000, .direct = 20000});
    send_all(&pair, 1, MIB, false, (costs_t){.ring = 10000, .direct = 40000});
    assert_false(goes_direct(&pair, 0, MIB, false));
    assert_false(goes_direct(&pair, 1, MIB, false));
    assert_true(goes_direct(&pair, 0, MIB, true));
}

TEST(a_tie_goes_to_the_ring_only_for_a_short_message)
{
    const costs_t tie = {.ring = 10000, .direct = 20000};
    pair_t pair = {0};

    assert_in_range(send_all(&pair, 0, 64 * KIB, false, tie), 0, FEW);
    assert_in_range(send_all(&pair, 0, 4 * MIB, false, tie), MOST, MESSAGES);
}

TEST(single_copy_is_judged_once_its_caches_are_warm)
{
    pair_t pair = {0};
    int direct = 0, in_a_row = 0;

    for (int i = 0; i < MESSAGES; i++) {
        advice_t advice = advise(&pair, 0, (departure_t){MIB, false, .may_go_direct = true});

        in_a_row = advice.path == PATH_DIRECT ? in_a_row + 1 : 0;
        direct += advice.path == PATH_DIRECT;
        if (advice.timed && advice.path == PATH_DIRECT)
            note(&pair, 1, PACE_DIRECT, MIB, in_a_row <= 5 ? 20000 : 9000);
        else if (advice.timed)
            note(&pair, 0, PACE_INTO_RING, MIB, 10000);
    }
    assert_in_range(direct, MOST, MESSAGES);
}

TEST(the_slower_half_of_a_single_copy_counts)
{
    pair_t pair = {0};

    note(&pair, 0, PACE_BY_WRITER, MIB, 4 * cheap_direct.direct);
    assert_in_range(send_all(&pair, 0, MIB, true, cheap_direct), 0, FEW);
}

TEST(the_two_copies_of_one_chunk_do_not_overlap)
{
    pair_t pair = {0};

    assert_in_range(send_all(&pair, 0, 32 * KIB, true, dear_direct), MOST, MESSAGES);
    assert_in_range(send_all(&pair, 0, 64 * KIB, true, dear_direct), 0, FEW);
}

TEST(it_keeps_sizes_apart)
{
    pair_t pair = {0};

    send_all(&pair, 0, 32 * KIB, false, dear_direct);
    send_all(&pair, 0, GIB, false, (costs_t){.ring = 100000000, .direct = 120000000});
    assert_false(goes_direct(&pair, 0, 32 * KIB, false));
    assert_true(goes_direct(&pair, 0, GIB, false));
}

TEST(one_slow_copy_does_not_sway_it)
{
    pair_t pair = {0};

    send_all(&pair, 0, MIB, false, cheap_direct);
    note(&pair, 1, PACE_DIRECT, MIB, 1000 * cheap_direct.direct);
    assert_true(goes_direct(&pair, 0, MIB, false));
}

static int detours(pair_t *pair, bool may_go_direct, uint64_t detour)
{
    return count_on(PATH_DETOUR, pair, 0,
                    (departure_t){MIB, false, may_go_direct, .may_detour = true},
                    (costs_t){.ring = 10000, .direct = 12000, .detour = detour});
}

TEST(a_detour_is_taken_only_while_it_is_the_fastest)
{
    pair_t pair = {0};

    assert_in_range(detours(&pair, true, 6000), MOST, MESSAGES);
    assert_in_range(detours(&pair, true, 12000), 1, FEW);
    assert_in_range(detours(&pair, true, 6000), MOST - FEW, MESSAGES);
}

TEST(a_detour_does_not_win_because_the_caches_have_warmed_up)
{
    departure_t departure = {MIB, false, .may_go_direct = true, .may_detour = true};
    pair_t pair = {0};
    int count = 0;

    for (int i = 0; i < MESSAGES; i++) {
        advice_t advice = advise(&pair, 0, departure);
        uint64_t spent = i < 20 ? 20000 : 10000;

        count += advice.path == PATH_DETOUR;
        if (advice.timed && advice.path == PATH_RING)
            note(&pair, 0, PACE_INTO_RING, MIB, 3 * spent);
        else if (advice.timed)
            note(&pair, 1, advice.path == PATH_DIRECT ? PACE_DIRECT : PACE_DETOUR, MIB, spent);
    }
    assert_in_range(count, 1, FEW);
}

TEST(without_single_copy_a_detour_has_only_the_ring_to_beat)
{
    assert_in_range(detours(&(pair_t){0}, false, 15000), MOST, MESSAGES);
    assert_in_range(detours(&(pair_t){0}, false, 40000), 1, FEW);
}

TEST(a_poor_detour_is_seldom_tried_again)
{
    pair_t pair = {0};
    int first = detours(&pair, true, 100000);

    assert_in_range(first, 1, 3);
    assert_int_equal(detours(&pair, true, 100000), 0);
    for (int i = 0; i < 3; i++)
        detours(&pair, true, 6000);
    assert_in_range(detours(&pair, true, 6000), MOST, MESSAGES);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_follows_the_faster_way_as_that_changes),
        cmocka_unit_test(both_ends_of_an_exchange_choose_alike),
        cmocka_unit_test(a_tie_goes_to_the_ring_only_for_a_short_message),
        cmocka_unit_test(single_copy_is_judged_once_its_caches_are_warm),
        cmocka_unit_test(the_slower_half_of_a_single_copy_counts),
        cmocka_unit_test(the_two_copies_of_one_chunk_do_not_overlap),
        cmocka_unit_test(it_keeps_sizes_apart),
        cmocka_unit_test(a_detour_is_taken_only_while_it_is_the_fastest),
        cmocka_unit_test(a_detour_does_not_win_because_the_caches_have_warmed_up),
        cmocka_unit_test(without_single_copy_a_detour_has_only_the_ring_to_beat),
        cmocka_unit_test(a_poor_detour_is_seldom_tried_again),
        cmocka_unit_test(one_slow_copy_does_not_sway_it),
        cmocka_unit_test(writers_copy_between_heaps_only_while_that_is_clearly_faster),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
