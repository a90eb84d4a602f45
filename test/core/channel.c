/* The on-node channel, with threads, or turns of one thread, standing for ranks. */
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "core/base/poller.h"
#include "core/base/throttle.h"
#include "core/shm/channel.h"
#include "core/shm/mapping.h"
#include "test/core/harness.h"
#include "test/core/one_address.h"

enum { MOST_MEMBERS = 256, RING = 16 << 10, CHUNK = 2 << 10, LARGE = 5 * RING + 1 };
enum { MOST_HELD = RING / 4 * 3 }; /* by one reader */
enum { READABLE = 2 * RING + 4096 };

/* Up to about this size, a message travels in the mailbox itself. */
enum { SMALL = 128 };

typedef struct {
    geometry_t geometry;
    channel_t *ends[MOST_MEMBERS];
} node_t;

/* For a transfer's `peers`. */
static int numbers[MOST_MEMBERS];

/* `abstainer` has single copy turned off. */
static node_t node_open(int members, int abstainer)
{
    node_t node = {.geometry = channel_geometry(members, RING, CHUNK)};

    for (int i = 0; i < members; i++) {
        numbers[i] = i;
        assert_non_null(node.ends[i] = channel_open(&node.geometry, i, i != abstainer));
    }
    for (int i = 0; i < members; i++) {
        ticket_t ticket = channel_ticket(node.ends[i]);

        for (int peer = 0; peer < members; peer++)
            assert_true(peer == i || channel_meet(node.ends[peer], i, &ticket));
    }
    return node;
}

static void node_close(node_t *node)
{
    for (int i = 0; i < node->geometry.members; i++)
        channel_close(node->ends[i]);
}

static transfer_t message_with(int peer, copy_mode_t mode, size_t bytes)
{
    return (transfer_t){.peers = &numbers[peer], .peer_count = 1, .mode = mode, .bytes = bytes};
}

/* One end of a message whose bytes follow from its `tag`, with a guard byte behind it. */
typedef struct {
    transfer_t transfer;
    transfer_state_t state;
    char *memory;
    size_t streamed;
    bool sends;
} end_t;

static char byte_of(uint64_t tag, size_t offset)
{
    return (char)(1 + (tag + offset) % 251);
}

static void stream(void *context, char *piece, size_t bytes)
{
    end_t *end = context;
    char *own = end->memory + end->streamed;

    memcpy(end->sends ? piece : own, end->sends ? own : piece, bytes);
    end->streamed += bytes;
}

static void end_open(end_t *end, bool sends, transfer_t transfer, bool streams, uint64_t tag)
{
    *end = (end_t){.transfer = transfer, .memory = calloc(transfer.bytes + 1, 1), .sends = sends};
    if (!end->memory)
        abort();
    for (size_t i = 0; sends && i < transfer.bytes; i++)
        end->memory[i] = byte_of(tag, i);
    end->transfer.data = streams ? NULL : end->memory;
    end->transfer.stream = stream;
    end->transfer.context = end;
}

/* Whether it held the first `bytes` of the message and nothing more. */
static bool end_close(end_t *end, uint64_t tag, size_t bytes)
{
    bool right = true;

    for (size_t i = 0; i <= end->transfer.bytes; i++)
        right &= end->memory[i] == (i < bytes ? byte_of(tag, i) : 0);
    free(end->memory);
    return right;
}

/* False if it stalls, or has ended already. */
static bool end_advance(end_t *end, channel_t *channel)
{
    if (end->state >= TRANSFER_DONE)
        return false;
    end->state = (end->sends ? channel_send : channel_receive)(channel, &end->transfer);
    return end->state != TRANSFER_STALLED;
}

static void take_turns(const node_t *node, end_t *out, end_t *in)
{
    for (bool moved = true; moved;) {
        moved = end_advance(out, node->ends[0]);
        moved |= end_advance(in, node->ends[1]);
    }
    assert_true(out->state >= TRANSFER_DONE);
    assert_int_equal(in->state, out->state);
}

/* Sends `bytes` from member 0 to member 1, which has `room`. Says whether that was an offer. */
static bool pass(const node_t *node, copy_mode_t mode, size_t bytes, size_t room)
{
    uint64_t tag = random_below(251);
    end_t out, in;

    end_open(&out, true, message_with(1, mode, bytes), false, tag);
    end_open(&in, false, message_with(0, mode, room), random_int(2), tag);
    take_turns(node, &out, &in);
    if (in.transfer.refused && (errno == EPERM || errno == ENOSYS))
        skip();
    assert_int_equal(in.state, TRANSFER_DONE);
    assert_int_equal(in.transfer.truncated, bytes > room);
    assert_true(end_close(&in, tag, min_size(bytes, room)));
    assert_true(end_close(&out, tag, bytes));
    return out.transfer.offered;
}

TEST(every_size_arrives)
{
    node_t node = node_open(2, -1);

    for (size_t bytes = 0; bytes <= 2 * CHUNK + SMALL; bytes++)
        assert_false(pass(&node, COPY_TWICE, bytes, bytes));
    assert_false(pass(&node, COPY_TWICE, LARGE, LARGE));
    node_close(&node);
}

TEST(a_large_message_is_offered_only_if_both_ends_allow_it)
{
    for (int abstainer = 0; abstainer < 3; abstainer++) {
        node_t node = node_open(3, abstainer);

        for (copy_mode_t mode = COPY_ONCE; mode <= COPY_HALVES; mode++) {
            assert_false(pass(&node, mode, CHUNK, CHUNK));
            assert_int_equal(pass(&node, mode, LARGE, LARGE), abstainer == 2);
        }
        node_close(&node);
    }
}

/* How many of a run of messages the two ends leave to their callers. The others must arrive. */
static int count_detours(int abstainer, detour_t ours, detour_t theirs, size_t room)
{
    node_t node = node_open(2, abstainer);
    int detours = 0;

    for (uint64_t tag = 0; tag < 50; tag++) {
        end_t out, in;

        end_open(&out, true, message_with(1, COPY_ONCE, LARGE), false, tag);
        end_open(&in, false, message_with(0, COPY_ONCE, room), false, tag);
        out.transfer.if_faster = true;
        out.transfer.detour = ours;
        in.transfer.detour = theirs;
        take_turns(&node, &out, &in);
        assert_int_equal(in.transfer.detoured, out.transfer.detoured);
        assert_false(out.transfer.refused);
        detours += in.transfer.detoured;
        assert_true(end_close(&in, tag, in.transfer.detoured ? 0 : min_size(LARGE, room)));
        assert_true(end_close(&out, tag, LARGE));
    }
    node_close(&node);
    return detours;
}

TEST(a_detour_needs_both_ends_and_equal_lengths)
{
    const detour_t usual = DETOUR_IF_SINGLE_COPY_WORKS;

    assert_true(count_detours(-1, usual, usual, LARGE) > 0);
    assert_true(count_detours(0, DETOUR_ANY_TIME, usual, LARGE) > 0);
    assert_int_equal(count_detours(0, usual, usual, LARGE), 0);
    assert_int_equal(count_detours(-1, DETOUR_NEVER, usual, LARGE), 0);
    assert_int_equal(count_detours(-1, usual, DETOUR_NEVER, LARGE), 0);
    assert_int_equal(count_detours(-1, usual, usual, LARGE - 1), 0);
    assert_int_equal(count_detours(-1, usual, usual, LARGE + 1), 0);
}

TEST(a_message_that_is_too_long_is_cut_and_the_next_is_whole)
{
    static const size_t sizes[] = {1, SMALL / 4, SMALL + 1, CHUNK, CHUNK + 1, LARGE};
    node_t node = node_open(2, -1);

    for (copy_mode_t mode = COPY_TWICE; mode <= COPY_HALVES; mode++)
        for (size_t i = 0; i < COUNT_OF(sizes); i++)
            for (size_t j = 0; j < COUNT_OF(sizes); j++)
                pass(&node, mode, sizes[i], sizes[j] - (size_t)random_int(2));
    node_close(&node);
}

/* Offers memory of which the kernel can read only the first part, as if it had begun to refuse. The
 * ring then gets all of it. Returns whether the offer was refused. */
static bool offer_unreadable(const node_t *node, char *memory, copy_mode_t mode, bool streams)
{
    end_t out = {.transfer = message_with(1, mode, LARGE), .sends = true}, in;

    out.transfer.data = memory;
    end_open(&in, false, message_with(0, mode, LARGE), streams, 0);
    mprotect(memory + READABLE, LARGE - READABLE, PROT_NONE);
    assert_true(end_advance(&out, node->ends[0]) && end_advance(&in, node->ends[1]));
    mprotect(memory, LARGE, PROT_READ);
    take_turns(node, &out, &in);
    assert_true(end_close(&in, 7, LARGE));
    assert_int_equal(in.transfer.refused, out.transfer.refused);
    return in.transfer.refused;
}

static char *map_message(void)
{
    char *memory = mmap(NULL, LARGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    assert_ptr_not_equal(memory, MAP_FAILED);
    for (size_t i = 0; i < LARGE; i++)
        memory[i] = byte_of(7, i);
    return memory;
}

/* A stream that reduces must not get a byte twice. */
TEST(after_a_refusal_the_ring_brings_the_rest)
{
    char *memory = map_message();

    for (int i = 0; i < 4; i++) {
        node_t node = node_open(2, -1);
        copy_mode_t mode = i % 2 ? COPY_ONCE : COPY_HALVES;

        assert_true(offer_unreadable(&node, memory, mode, i / 2));
        assert_false(pass(&node, mode, LARGE, LARGE));
        node_close(&node);
    }
    munmap(memory, LARGE);
}

TEST(an_offer_from_a_mapped_heap_is_read_through_the_mapping)
{
    char *memory = map_message(), *mapping = map_message();

    for (size_t missing = 0; missing < 2; missing++) {
        node_t node = node_open(2, -1);

        channel_map_heap(node.ends[0], (heap_t){memory, LARGE - missing}, 1, NULL);
        channel_map_heap(node.ends[1], (heap_t){0}, 0, mapping);
        assert_int_equal(offer_unreadable(&node, memory, COPY_ONCE, false), missing);
        node_close(&node);
    }
    munmap(memory, LARGE);
    munmap(mapping, LARGE);
}

/* How many messages of `bytes` member 0 can share before it stalls. */
static size_t share_until_stalled(const node_t *node, size_t bytes)
{
    static char data[CHUNK];
    size_t count = 0;

    while (channel_send(node->ends[0],
                        &(transfer_t){
                            .peers = &numbers[1], .peer_count = 2, .bytes = bytes, .data = data}) ==
           TRANSFER_DONE)
        assert_true(++count <= RING);
    return count;
}

TEST(a_writer_runs_ahead_of_its_slowest_reader_by_a_bounded_amount)
{
    static char data[CHUNK];

    for (size_t bytes = 8; bytes <= CHUNK; bytes *= CHUNK / 8) {
        node_t node = node_open(3, -1);

        assert_int_equal(share_until_stalled(&node, bytes),
                         min_size(node.geometry.cells, MOST_HELD / bytes));
        for (int reader = 1; reader <= 2; reader++) {
            transfer_t in = message_with(0, COPY_TWICE, bytes);

            in.data = data;
            assert_int_equal(channel_receive(node.ends[reader], &in), TRANSFER_DONE);
            assert_int_equal(share_until_stalled(&node, bytes), reader == 2);
        }
        node_close(&node);
    }
}

/* Advances the ends for longer than a writer's patience, while the reader waits in some MPI call.
 */
static void persist(const node_t *node, end_t *out, end_t *other_out, end_t *in, int reader)
{
    for (int idle = 0; idle < 4; idle++) {
        while (end_advance(out, node->ends[0]) |
               (other_out && end_advance(other_out, node->ends[0])) |
               (in && end_advance(in, node->ends[reader])))
            idle = 0;
        assert_true(channel_make_room(node->ends[reader]));
        usleep(600);
    }
}

/* `take_turns` gives up at the first stall of both ends, so no time passes in it. */
TEST(an_absent_reader_never_keeps_the_ring_from_another)
{
    node_t node = node_open(3, -1);
    end_t held, in;

    end_open(&held, true, message_with(2, COPY_TWICE, LARGE), false, 1);
    while (end_advance(&held, node.ends[0]))
        continue;
    assert_int_equal(held.transfer.done, MOST_HELD);
    pass(&node, COPY_TWICE, LARGE, LARGE);

    end_open(&in, false, message_with(0, COPY_TWICE, LARGE), false, 0);
    persist(&node, &held, NULL, &in, 2);
    assert_true(end_close(&held, 1, LARGE) && end_close(&in, 1, LARGE));
    node_close(&node);
}

TEST(a_ring_that_many_absent_readers_hold_is_done_without)
{
    enum { ABSENT = 4 };
    node_t node = node_open(2 + ABSENT, -1);
    end_t held[ABSENT], out, in;
    size_t done = 0;

    for (int i = 0; i < ABSENT; i++) {
        end_open(&held[i], true, message_with(2 + i, COPY_TWICE, LARGE), false, 1);
        while (end_advance(&held[i], node.ends[0]))
            continue;
        done += held[i].transfer.done;
    }
    assert_true(done >= RING);
    end_open(&out, true, message_with(1, COPY_TWICE, LARGE), true, 2);
    end_open(&in, false, message_with(0, COPY_TWICE, LARGE), false, 0);
    persist(&node, &out, NULL, &in, 1);
    assert_true(end_close(&out, 2, LARGE) && end_close(&in, 2, LARGE));
    pass(&node, COPY_TWICE, LARGE, LARGE);
    for (int i = 0; i < ABSENT; i++)
        assert_true(end_close(&held[i], 1, LARGE));
    node_close(&node);
}

static bool send_byte(const node_t *node, message_key_t key)
{
    transfer_t out = message_with(1, COPY_TWICE, 1);

    out.key = key;
    out.data = (char[]){0};
    return channel_send(node->ends[0], &out) == TRANSFER_DONE;
}

static bool receive_byte(const node_t *node, message_key_t key)
{
    transfer_t in = message_with(0, COPY_TWICE, 1);

    in.key = key;
    in.data = (char[]){0};
    return channel_receive(node->ends[1], &in) == TRANSFER_DONE;
}

TEST(a_cell_that_nobody_takes_holds_up_no_other)
{
    node_t node = node_open(2, -1);

    assert_true(send_byte(&node, 1));
    for (uint32_t i = 0; i < 3 * node.geometry.cells; i++)
        pass(&node, COPY_TWICE, CHUNK, CHUNK);
    assert_true(receive_byte(&node, 1));
    node_close(&node);
}

static int announcements;

static bool expect_key_1(message_key_t key, bool fresh)
{
    announcements += key == 1 && fresh;
    return key == 1;
}

/* One that is left in the mailbox can still be peeked at. */
TEST(a_search_announces_each_cell_that_it_passes_once)
{
    node_t node = node_open(2, -1);
    const char *payload;

    channel_on_arrival(node.ends[1], expect_key_1);
    assert_true(send_byte(&node, 1) && send_byte(&node, 2));
    assert_false(receive_byte(&node, 3) || receive_byte(&node, 3));
    assert_true(receive_byte(&node, 2));
    assert_int_equal(announcements, 1);
    assert_int_equal(channel_peek(node.ends[1], 0, 1, 1, &payload), ARRIVAL_HERE);
    channel_pop(node.ends[1], 0);
    node_close(&node);
}

/* The reader keeps looking for another key. */
TEST(a_crowded_reader_slows_a_writer_of_short_messages_and_never_stops_it)
{
    node_t node = node_open(2, -1);
    int sent = 0;

    for (; send_byte(&node, 1); sent++) {
        assert_false(receive_byte(&node, 2));
        assert_true(sent < 100000);
    }
    assert_true(send_byte(&node, 2) && receive_byte(&node, 2));
    for (int end = sent + 200; sent < end; usleep(100)) {
        sent += send_byte(&node, 1);
        assert_false(receive_byte(&node, 2));
    }
    for (; sent > 0; sent--)
        assert_true(receive_byte(&node, 1));
    assert_true(send_byte(&node, 1) && send_byte(&node, 1));
    node_close(&node);
}

TEST(a_throttle_waits_ever_longer_for_a_receiver_that_is_only_slow)
{
    throttle_t throttle = {0};
    uint64_t now = 1;

    for (uint32_t taken = 0; taken < 4; taken++) {
        uint64_t patience = (uint64_t)THROTTLE_PATIENCE << taken;

        assert_false(throttle_allows(&throttle, taken, now));
        assert_false(throttle_allows(&throttle, taken, now + patience - 1));
        assert_true(throttle_allows(&throttle, taken, now += patience));
        throttle_charge(&throttle, 1, 0, now);
        assert_false(throttle_allows(&throttle, taken, now + THROTTLE_PER_MESSAGE - 1));
        assert_true(throttle_allows(&throttle, taken, now += THROTTLE_PER_MESSAGE));
    }
}

TEST(a_failed_send_says_so_and_the_next_is_whole)
{
    node_t node = node_open(2, -1);
    end_t out, in;

    end_open(&out, true, message_with(1, COPY_ONCE, LARGE), false, 1);
    end_open(&in, false, message_with(0, COPY_ONCE, LARGE), false, 0);
    out.transfer.failed = true;
    take_turns(&node, &out, &in);
    assert_true(in.transfer.failed && end_close(&in, 1, 0) && end_close(&out, 1, LARGE));
    pass(&node, COPY_TWICE, LARGE, LARGE);
    node_close(&node);
}

TEST(a_message_passes_one_that_is_not_wanted_yet_and_little_of_that_is_kept)
{
    enum { HUGE = 4 << 20 };
    node_t node = node_open(2, -1);
    end_t unwanted, out, in;

    end_open(&unwanted, true, message_with(1, COPY_TWICE, HUGE), false, 1);
    end_open(&out, true, message_with(1, COPY_TWICE, LARGE), false, 2);
    end_open(&in, false, message_with(0, COPY_TWICE, LARGE), false, 0);
    out.transfer.key = in.transfer.key = 1;
    persist(&node, &unwanted, NULL, NULL, 1);
    persist(&node, &unwanted, &out, &in, 1);
    assert_true(end_close(&out, 2, LARGE) && end_close(&in, 2, LARGE));
    assert_in_range(unwanted.transfer.done, RING, HUGE / 4);

    end_open(&in, false, message_with(0, COPY_TWICE, HUGE), false, 0);
    take_turns(&node, &unwanted, &in);
    assert_true(end_close(&unwanted, 1, HUGE) && end_close(&in, 1, HUGE));
    node_close(&node);
}

TEST(two_members_are_linked_only_if_each_has_mapped_the_other)
{
    geometry_t geometry = channel_geometry(2, RING, CHUNK);

    for (int willing = 0; willing < 4; willing++) {
        channel_t *ends[] = {channel_open(&geometry, 0, true), channel_open(&geometry, 1, true)};
        ticket_t tickets[] = {channel_ticket(ends[0]), channel_ticket(ends[1])};

        for (int i = 0; i < 2; i++)
            channel_meet(ends[i], !i, willing >> i & 1 ? &tickets[!i] : NULL);
        for (int i = 0; i < 2; i++)
            assert_int_equal(channel_links(ends[i], !i), willing == 3);
        channel_close(ends[0]);
        channel_close(ends[1]);
    }
}

/* In a round, every member sends `distance` ahead; or, if that is 0, the root shares with
 * those that follow it. */
typedef struct {
    int distance, root;
    size_t bytes;
    copy_mode_t mode;
    uint64_t salt;
} round_t;

typedef struct {
    const node_t *node;
    const round_t *rounds;
    int count, member;
    int failed_round;
    message_key_t first_key;
} player_t;

/* Sleeps rather than yields: on a busy machine every yield gives away a whole time slice. */
static bool finish(end_t *out, end_t *in, channel_t *channel, int members)
{
    enum { SPINS = 100, PATIENCE_SECONDS = 120 };
    useconds_t nap = 10 * (useconds_t)members;
    time_t began = time(NULL);

    for (int idle = 0; out->state < TRANSFER_DONE || in->state < TRANSFER_DONE;) {
        bool moved = end_advance(out, channel);

        idle = end_advance(in, channel) || moved ? 0 : idle + members;
        if (idle < SPINS)
            continue;
        if (time(NULL) - began > PATIENCE_SECONDS)
            return false;
        channel_make_room(channel);
        channel_sleep(channel, channel_announce_sleep(channel), 1000 * (uint64_t)nap);
    }
    return out->state == TRANSFER_DONE && in->state == TRANSFER_DONE;
}

static bool play_round(const player_t *player, round_t round)
{
    int self = player->member, members = player->node->geometry.members;
    int readers[MOST_READERS], count = min_int(members - 1, MOST_READERS);
    bool shares = round.distance == 0, sends = !shares || self == round.root;
    bool receives = !shares || (!sends && (self + members - round.root) % members <= count);
    int from = shares ? round.root : (self + members - round.distance) % members;
    uint64_t own = scramble(round.salt + (uint64_t)self) >> 1;
    uint64_t theirs = scramble(round.salt + (uint64_t)from) >> 1;
    transfer_t transfer = {player->first_key + round.salt % 3, readers, shares ? count : 1,
                           round.mode, .bytes = round.bytes};
    end_t out, in;

    for (int i = 0; i < count; i++)
        readers[i] = (self + (shares ? 1 + i : round.distance)) % members;
    end_open(&out, true, transfer, own % 3 == 0, own);
    transfer.peers = &from;
    transfer.peer_count = 1;
    end_open(&in, false, transfer, own % 4 == 0, 0);
    out.state = sends ? TRANSFER_STALLED : TRANSFER_DONE;
    in.state = receives ? TRANSFER_STALLED : TRANSFER_DONE;

    size_t expected = receives ? round.bytes : 0;
    bool right = finish(&out, &in, player->node->ends[self], members);
    right &= end_close(&out, own, round.bytes);
    return end_close(&in, theirs, expected) && right;
}

static void *play(void *argument)
{
    player_t *player = argument;

    for (int i = 0; i < player->count && !player->failed_round; i++)
        player->failed_round = play_round(player, player->rounds[i]) ? 0 : i + 1;
    return NULL;
}

static bool single_copy_works(void)
{
    static char source[LARGE], target[LARGE];
    node_t node = node_open(2, -1);
    transfer_t out = message_with(1, COPY_ONCE, LARGE), in = message_with(0, COPY_ONCE, LARGE);

    out.data = source;
    in.data = target;
    channel_send(node.ends[0], &out);

    bool works = channel_receive(node.ends[1], &in) == TRANSFER_DONE;
    node_close(&node);
    return works;
}

/* Each member has so many threads, which play the same rounds with keys of their own. */
static void play_rounds(const node_t *node, int threads_each, int count, size_t largest)
{
    const size_t bounds[] = {8, SMALL, SMALL, CHUNK, CHUNK, 3 * (size_t)CHUNK, largest};
    int members = node->geometry.members, modes = single_copy_works() ? COPY_HALVES + 1 : 1;
    round_t *rounds = test_calloc((size_t)count, sizeof *rounds);
    player_t players[MOST_MEMBERS];
    pthread_t threads[MOST_MEMBERS];

    for (int i = 0; i < count; i++) {
        rounds[i].distance = random_int(2) ? 0 : 1 + random_int(members - 1);
        rounds[i].root = random_int(2) ? 0 : random_int(members);
        rounds[i].bytes = 1 + random_below(RANDOM_ITEM(bounds));
        rounds[i].mode = (copy_mode_t)random_int(modes);
        rounds[i].salt = random_below(SIZE_MAX);
    }
    for (int i = 0; i < members * threads_each; i++) {
        players[i] = (player_t){node, rounds, count, i % members, 0, 3 * (uint64_t)(i / members)};
        assert_int_equal(pthread_create(&threads[i], NULL, play, &players[i]), 0);
    }
    for (int i = 0; i < members * threads_each; i++)
        pthread_join(threads[i], NULL);
    test_free(rounds);
    for (int i = 0; i < members * threads_each; i++)
        assert_int_equal(players[i].failed_round, 0);
}

TEST(mixed_traffic_arrives_whole_and_in_order)
{
    for (int members = 2; members <= 5; members++) {
        node_t node = node_open(members, 3);

        play_rounds(&node, 1, 400, LARGE);
        node_close(&node);
    }
}

TEST(threads_share_an_end)
{
    node_t node = node_open(3, -1);

    for (int i = 0; i < 3; i++)
        channel_allow_threads(node.ends[i]);
    play_rounds(&node, 3, 300, LARGE);
    node_close(&node);
}

/* A sleep that is not ended outlasts the test's time limit. */
static void sleep_until(channel_t *channel, bool (*is_done)(const node_t *, message_key_t),
                        const node_t *node)
{
    const uint64_t hour = UINT64_C(3600000000000);

    for (;;) {
        uint32_t announcement = channel_announce_sleep(channel);

        usleep(100);
        if (is_done(node, 1))
            return;
        channel_sleep(channel, announcement, hour);
    }
}

enum { SLEEPY_MESSAGES = 800 };

static void *receive_sleepily(void *argument)
{
    const node_t *node = argument;

    for (int i = 0; i < SLEEPY_MESSAGES; i++) {
        if (i % 200 == 0)
            usleep(20000);
        if (!receive_byte(node, 1))
            sleep_until(node->ends[1], receive_byte, node);
    }
    return NULL;
}

/* Each end pauses now and then, so that the other runs out of messages or of room. */
TEST(a_message_wakes_its_reader_and_room_wakes_its_writer)
{
    node_t node = node_open(2, -1);
    pthread_t reader;

    assert_int_equal(pthread_create(&reader, NULL, receive_sleepily, &node), 0);
    for (int i = 0; i < SLEEPY_MESSAGES; i++) {
        if (i % 200 == 150)
            usleep(20000);
        if (!send_byte(&node, 1))
            sleep_until(node.ends[0], send_byte, &node);
    }
    pthread_join(reader, NULL);
    assert_false(receive_byte(&node, 1));
    node_close(&node);
}

static struct {
    pthread_mutex_t lock;
    pthread_cond_t done;
    int jobs;
    bool blocks_signals;
} work = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, 0, false};

static bool has_work(void)
{
    pthread_mutex_lock(&work.lock);
    bool any = work.jobs > 0;
    pthread_mutex_unlock(&work.lock);
    return any;
}

static poll_outcome_t do_work(void)
{
    sigset_t blocked;

    if (!has_work())
        return POLL_NOT_NEEDED;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    pthread_mutex_lock(&work.lock);
    work.blocks_signals = sigismember(&blocked, SIGINT) && sigismember(&blocked, SIGALRM);
    work.jobs--;
    pthread_cond_signal(&work.done);
    pthread_mutex_unlock(&work.lock);
    return POLL_MOVED;
}

/* Every other job comes only once the poller has parked. */
TEST(a_poller_does_all_its_work_and_parks_in_between)
{
    poller_t poller = {.poll = do_work, .has_work = has_work};

    assert_int_equal(poller_start(&poller), 0);
    for (int job = 0; job < 20; job++) {
        while (job % 2 && !poller.parked)
            usleep(100);
        pthread_mutex_lock(&work.lock);
        work.jobs++;
        pthread_mutex_unlock(&work.lock);
        poller_rouse(&poller);
        pthread_mutex_lock(&work.lock);
        while (work.jobs > 0)
            pthread_cond_wait(&work.done, &work.lock);
        pthread_mutex_unlock(&work.lock);
    }
    poller_stop(&poller);
    assert_true(work.blocks_signals);
}

TEST(a_node_may_have_256_members)
{
    node_t node = node_open(MOST_MEMBERS, 3);

    play_rounds(&node, 1, 30, RING + CHUNK);
    node_close(&node);
}

TEST(a_mapping_admits_only_its_own_ticket_and_only_until_released)
{
    mapping_t made, joined;

    assert_true(__real_mapping_create(&made, 4096));
    assert_true(__real_mapping_attach(&joined, &made.ticket));
    ((char *)made.memory)[4095] = 7;
    assert_int_equal(((char *)joined.memory)[4095], 7);
    __real_mapping_release(&joined);

    ticket_t others[] = {made.ticket, made.ticket, made.ticket};
    others[0].inode++;
    others[1].bytes++;
    others[2].nonce++;
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        assert_false(__real_mapping_attach(&joined, &others[i]));
        assert_int_equal(errno, ESRCH);
        assert_null(joined.memory);
    }
    __real_mapping_release(&made);
    assert_false(__real_mapping_attach(&joined, &made.ticket));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_size_arrives),
        cmocka_unit_test(a_large_message_is_offered_only_if_both_ends_allow_it),
        cmocka_unit_test(a_detour_needs_both_ends_and_equal_lengths),
        cmocka_unit_test(a_message_that_is_too_long_is_cut_and_the_next_is_whole),
        cmocka_unit_test(after_a_refusal_the_ring_brings_the_rest),
        cmocka_unit_test(an_absent_reader_never_keeps_the_ring_from_another),
        cmocka_unit_test(a_ring_that_many_absent_readers_hold_is_done_without),
        cmocka_unit_test(a_cell_that_nobody_takes_holds_up_no_other),
        cmocka_unit_test(a_search_announces_each_cell_that_it_passes_once),
        cmocka_unit_test(a_crowded_reader_slows_a_writer_of_short_messages_and_never_stops_it),
        cmocka_unit_test(a_throttle_waits_ever_longer_for_a_receiver_that_is_only_slow),
        cmocka_unit_test(a_failed_send_says_so_and_the_next_is_whole),
        cmocka_unit_test(threads_share_an_end),
        cmocka_unit_test(a_message_passes_one_that_is_not_wanted_yet_and_little_of_that_is_kept),
        cmocka_unit_test(two_members_are_linked_only_if_each_has_mapped_the_other),
        cmocka_unit_test(an_offer_from_a_mapped_heap_is_read_through_the_mapping),
        cmocka_unit_test(a_writer_runs_ahead_of_its_slowest_reader_by_a_bounded_amount),
        cmocka_unit_test(mixed_traffic_arrives_whole_and_in_order),
        cmocka_unit_test(a_message_wakes_its_reader_and_room_wakes_its_writer),
        cmocka_unit_test(a_poller_does_all_its_work_and_parks_in_between),
        cmocka_unit_test(a_node_may_have_256_members),
        cmocka_unit_test(a_mapping_admits_only_its_own_ticket_and_only_until_released),
    };

    alarm(600);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
