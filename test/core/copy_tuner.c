/* The copy_tuner, which chooses between one copy and two. */
#include "core/shm/copy_tuner.h"
#include "test/core/harness.h"

typedef struct {
    copy_tuner_t copy_tuners[2];
    paces_t published[2][PACE_COUNT];
} pair_t;

/* Nanoseconds for one copy of a message. */
typedef struct {
    uint64_t ring, direct;
} costs_t;

enum { MESSAGES = 1000, MOST = MESSAGES * 8 / 10, FEW = MESSAGES - MOST };

static advice_t advise(pair_t *pair, int writer, size_t bytes, bool one_way)
{
    return copy_tuner_advise(&pair->copy_tuners[writer], pair->published[writer],
                             pair->published[!writer], bytes, one_way);
}

static void note(pair_t *pair, int end, pace_t pace, size_t bytes, uint64_t nanoseconds)
{
    copy_tuner_note(&pair->copy_tuners[end], pair->published[end], pace, bytes, nanoseconds);
}

/* How many of the messages go by single copy. */
static int send_all(pair_t *pair, int writer, size_t bytes, bool one_way, costs_t costs)
{
    int direct = 0;

    for (int i = 0; i < MESSAGES; i++) {
        advice_t advice = advise(pair, writer, bytes, one_way);

        direct += advice.direct;
        if (advice.timed && advice.direct) {
            note(pair, !writer, PACE_DIRECT, bytes, costs.direct);
        } else if (advice.timed) {
            note(pair, writer, PACE_INTO_RING, bytes, costs.ring);
            note(pair, !writer, PACE_OUT_OF_RING, bytes, costs.ring);
        }
    }
    return direct;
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

    send_all(&pair, 0, MIB, false, (costs_t){.ring = 10000, .direct = 28000});
    send_all(&pair, 1, MIB, false, dear_direct);
    assert_false(advise(&pair, 0, MIB, false).direct);
    assert_false(advise(&pair, 1, MIB, false).direct);
    assert_true(advise(&pair, 0, MIB, true).direct);
}

TEST(a_tie_goes_to_the_ring_only_for_a_short_message)
{
    const costs_t tie = {.ring = 10000, .direct = 20000};
    pair_t pair = {0};

    assert_in_range(send_all(&pair, 0, 64 * KIB, false, tie), 0, FEW);
    assert_in_range(send_all(&pair, 0, 4 * MIB, false, tie), MOST, MESSAGES);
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
    assert_false(advise(&pair, 0, 32 * KIB, false).direct);
    assert_true(advise(&pair, 0, GIB, false).direct);
}

TEST(one_slow_copy_does_not_sway_it)
{
    pair_t pair = {0};

    send_all(&pair, 0, MIB, false, cheap_direct);
    note(&pair, 1, PACE_DIRECT, MIB, 1000 * cheap_direct.direct);
    assert_true(advise(&pair, 0, MIB, false).direct);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_follows_the_faster_way_as_that_changes),
        cmocka_unit_test(both_ends_of_an_exchange_choose_alike),
        cmocka_unit_test(a_tie_goes_to_the_ring_only_for_a_short_message),
        cmocka_unit_test(the_two_copies_of_one_chunk_do_not_overlap),
        cmocka_unit_test(it_keeps_sizes_apart),
        cmocka_unit_test(one_slow_copy_does_not_sway_it),
        cmocka_unit_test(writers_copy_between_heaps_only_while_that_is_clearly_faster),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
