#include <assert.h>

#include "core/base/clock.h"
#include "core/base/numbers.h"
#include "core/shm/inbox.h"
#include "core/shm/offer.h"
#include "core/shm/outbox.h"

/* Short runs are slow to write where the reader has been, so a stream packs into the first-level
 * cache first. For a long message, which comes from further away, the extra pass costs more. */
enum { BOUNCED_AT_ONCE = 16 << 10, LONGEST_BOUNCED = 256 << 10 };

/* The first of a set of the transfer's readers. */
static peer_t *first_of(channel_t *channel, const transfer_t *transfer, uint32_t readers)
{
    return &channel->peers[transfer->peers[__builtin_ctz(readers)]];
}

static transfer_state_t stall(channel_t *channel, transfer_t *transfer, uint32_t readers)
{
    if (transfer_is_overdue(transfer))
        for (; readers; readers &= readers - 1)
            outbox_ring_doorbell(first_of(channel, transfer, readers));
    return TRANSFER_STALLED;
}

/* NOLINTBEGIN(clang-analyzer-core.CallAndMessage): `data` or `stream` is set */
static void fill_ring(channel_t *channel, char *payload, transfer_t *transfer, size_t bytes)
{
    store_tuner_t *tuner = &channel->store_tuner;

    for (size_t at = 0, part; (part = bytes - at); at += part, transfer->done += part) {
        part = transfer->data ? part : min_size(part, BOUNCED_AT_ONCE);

        store_advice_t advice = store_tuner_advise(tuner, part);
        bool any_stores_do = !advice.timed && advice.stores != STORES_PAST_CACHE;

        if (transfer->data) {
            store_tuner_write(tuner, advice, payload, transfer->data + transfer->done, part);
        } else if (transfer->bytes > LONGEST_BOUNCED && any_stores_do) {
            transfer->stream(transfer->context, payload + at, part);
        } else {
            transfer->stream(transfer->context, channel->sending.bounce, part);
            store_tuner_write(tuner, advice, payload + at, channel->sending.bounce, part);
        }
    }
}

static void send_in_cells(channel_t *channel, transfer_t *transfer, size_t bytes)
{
    const char *payload =
        transfer->data ? transfer->data + transfer->done : channel->sending.bounce;

    if (!transfer->data && bytes > 0)
        transfer->stream(transfer->context, channel->sending.bounce, bytes);
    transfer->done += bytes;

    label_t label =
        label_of(CELL_INLINE, bytes) | (transfer->done == transfer->bytes ? LABEL_LAST : 0);
    for (uint32_t left = transfer->unserved; left; left &= left - 1)
        outbox_post(first_of(channel, transfer, left), transfer->key, label, payload, bytes);
}
/* NOLINTEND(clang-analyzer-core.CallAndMessage) */

static void send_in_ring(channel_t *channel, transfer_t *transfer, char *payload, size_t bytes)
{
    uint64_t began = transfer->timed ? clock_nanoseconds() : 0;

    fill_ring(channel, payload, transfer, bytes);

    bool last = transfer->done == transfer->bytes;
    label_t label =
        label_of(CELL_RING, bytes) | (last ? LABEL_LAST : 0) | (began ? LABEL_TIMED : 0);
    for (uint32_t left = transfer->unserved; left; left &= left - 1)
        outbox_post_from_ring(channel, first_of(channel, transfer, left), transfer->key, label,
                              payload);
    if (began)
        transfer->spent += clock_nanoseconds() - began;
    if (began && last) {
        peer_t *reader = first_of(channel, transfer, transfer->unserved);

        copy_tuner_note(&reader->copy_tuner, reader->ours->paces, PACE_INTO_RING, transfer->bytes,
                        transfer->spent);
    }
    if (bytes == transfer->bytes)
        store_tuner_expect(ring_next(channel, bytes), bytes);
}

/* Those of the readers whose mailbox is full. */
static uint32_t full_readers(channel_t *channel, const transfer_t *transfer)
{
    uint32_t full = 0;

    for (uint32_t left = transfer->unserved; left; left &= left - 1)
        full |= outbox_has_room(channel, first_of(channel, transfer, left)) ? 0 : left & -left;
    return full;
}

/* A message of several chunks is one that Open MPI would not have sent ahead either. */
static bool is_throttled(channel_t *channel, const transfer_t *transfer)
{
    bool throttled = false, may_go_on = transfer->bytes <= channel->geometry.chunk;

    for (uint32_t left = transfer->unserved; left; left &= left - 1)
        throttled |= outbox_is_throttled(channel, first_of(channel, transfer, left), transfer->key,
                                         may_go_on);
    return throttled;
}

static void charge_throttles(channel_t *channel, const transfer_t *transfer, size_t bytes)
{
    for (uint32_t left = transfer->unserved; left; left &= left - 1) {
        peer_t *reader = first_of(channel, transfer, left);

        if (!outbox_is_welcome(reader, transfer->key))
            throttle_charge(&reader->throttle, 1, bytes, clock_nanoseconds());
    }
}

/* A ring that only others hold may stay full for long, so a message then makes do with cells. */
static bool waits_for_ring(channel_t *channel, transfer_t *transfer)
{
    uint32_t holding = 0;

    for (uint32_t left = transfer->unserved; left; left &= left - 1)
        holding |= first_of(channel, transfer, left)->blocks_held ? left & -left : 0;
    if (holding) {
        stall(channel, transfer, holding);
        return true;
    }
    channel->ring.stuck = channel->ring.stuck || transfer_is_overdue(transfer);
    return !channel->ring.stuck;
}

static transfer_state_t send_failure(channel_t *channel, const transfer_t *transfer)
{
    for (uint32_t left = transfer->unserved; left; left &= left - 1)
        outbox_post(first_of(channel, transfer, left), transfer->key,
                    label_of(CELL_INLINE, 0) | LABEL_LAST | LABEL_FAILED, NULL, 0);
    return TRANSFER_DONE;
}

static transfer_state_t send_chunk(channel_t *channel, transfer_t *transfer)
{
    size_t bytes = min_size(transfer->bytes - transfer->done, channel->geometry.chunk);
    size_t room = geometry_cell_room(&channel->geometry);
    uint32_t full = full_readers(channel, transfer);

    if (full)
        return stall(channel, transfer, full);
    if (transfer->failed)
        return send_failure(channel, transfer);
    if (is_throttled(channel, transfer))
        return TRANSFER_STALLED;

    char *payload =
        bytes > room ? ring_take(channel, bytes, transfer->peers, transfer->peer_count) : NULL;
    if (bytes > room && !payload && waits_for_ring(channel, transfer))
        return TRANSFER_STALLED;
    bytes = payload ? bytes : min_size(bytes, room);
    transfer->stalled_since = 0;
    charge_throttles(channel, transfer, bytes);
    if (payload)
        send_in_ring(channel, transfer, payload, bytes);
    else
        send_in_cells(channel, transfer, bytes);
    return transfer->done == transfer->bytes ? TRANSFER_DONE : TRANSFER_MOVED;
}

static void choose_copier(channel_t *channel, peer_t *reader, transfer_t *transfer)
{
    side_lock(channel, &channel->sending);
    if (!copy_tuner_favours_writer(&reader->copy_tuner, reader->ours->paces, reader->theirs->paces,
                                   transfer->bytes))
        transfer->mode = COPY_ONCE;
    side_unlock(channel, &channel->sending);
    transfer->timed = true;
}

static bool should_offer(channel_t *channel, transfer_t *transfer)
{
    bool is_short = transfer->bytes <= channel->geometry.chunk;

    if (transfer->mode == COPY_TWICE || !transfer->data || transfer->failed ||
        (is_short && !transfer->even_short))
        return false;

    bool may_go_direct = true;
    for (int i = 0; i < transfer->peer_count; i++)
        may_go_direct &= offer_is_possible(channel, &channel->peers[transfer->peers[i]]);
    if (!transfer->if_faster || (!may_go_direct && transfer->detour != DETOUR_ANY_TIME))
        return may_go_direct;

    peer_t *peer = &channel->peers[*transfer->peers];
    if (transfer->mode == COPY_BY_WRITER) {
        choose_copier(channel, peer, transfer);
        return may_go_direct;
    }
    side_lock(channel, &channel->sending);
    advice_t advice =
        copy_tuner_advise(&peer->copy_tuner, peer->ours->paces, peer->theirs->paces,
                          (departure_t){.bytes = transfer->bytes,
                                        .one_way = transfer->mode == COPY_HALVES,
                                        .may_go_direct = may_go_direct,
                                        .may_detour = transfer->detour != DETOUR_NEVER});
    side_unlock(channel, &channel->sending);
    transfer->timed = advice.timed;
    transfer->detoured = advice.path == PATH_DETOUR;
    return advice.path != PATH_RING;
}

static bool ask(channel_t *channel, transfer_t *transfer, uint32_t reader)
{
    reference_t offer = {.address = transfer->data, .bytes = transfer->bytes};
    cell_kind_t kind = transfer->detoured              ? CELL_OFFER_DETOUR
                       : transfer->mode >= COPY_HALVES ? CELL_OFFER_HALVES
                                                       : CELL_OFFER;
    peer_t *peer = first_of(channel, transfer, reader);

    side_lock(channel, &channel->sending);

    bool has_room = outbox_has_room(channel, peer);
    if (has_room) {
        outbox_post(peer, transfer->key,
                    label_of(kind, sizeof offer) | (transfer->timed ? LABEL_TIMED : 0), &offer,
                    sizeof offer);
        transfer->to_ask ^= reader;
        transfer->asked |= reader;
    }
    side_unlock(channel, &channel->sending);
    return has_room;
}

static bool hear_answer(channel_t *channel, transfer_t *transfer, uint32_t reader)
{
    peer_t *peer = first_of(channel, transfer, reader);
    answer_t answer = ANSWER_NONE;
    piece_t piece;

    side_lock(channel, &channel->receiving);
    if (inbox_find(channel, peer, transfer->key | KEY_OF_ANSWER, &piece)) {
        answer = (answer_t)*piece.payload;
        inbox_take(channel, peer, &piece);
    }
    side_unlock(channel, &channel->receiving);
    if (answer == ANSWER_NONE)
        return offer_help(channel, peer, transfer);
    if (answer != ANSWER_SEND_IT) {
        transfer->unserved ^= reader;
    } else if (transfer->detoured) {
        transfer->detoured = false;
    } else {
        transfer->refused = true;
        peer->refused = true;
    }
    transfer->asked ^= reader;
    return true;
}

static transfer_state_t negotiate(channel_t *channel, transfer_t *transfer)
{
    bool moved = false;

    for (uint32_t left = transfer->asked; left; left &= left - 1)
        moved |= hear_answer(channel, transfer, left & -left);
    for (uint32_t left = transfer->to_ask; left; left &= left - 1)
        moved |= ask(channel, transfer, left & -left);
    if (!transfer->unserved)
        return TRANSFER_DONE;
    if (!transfer->to_ask && !transfer->asked)
        transfer->offered = false;
    if (moved)
        return TRANSFER_MOVED;
    return transfer->to_ask ? stall(channel, transfer, transfer->to_ask) : TRANSFER_STALLED;
}

transfer_state_t channel_send(channel_t *channel, transfer_t *transfer)
{
    if (!transfer->begun) {
        assert(transfer->peer_count > 0 && transfer->peer_count <= MOST_READERS);
        transfer->begun = true;
        transfer->unserved = UINT32_MAX >> (MOST_READERS - transfer->peer_count);
        transfer->offered = should_offer(channel, transfer);
        transfer->to_ask = transfer->offered ? transfer->unserved : 0;
    }
    if (transfer->to_ask || transfer->asked)
        return negotiate(channel, transfer);
    side_lock(channel, &channel->sending);

    transfer_state_t state = send_chunk(channel, transfer);
    side_unlock(channel, &channel->sending);
    return state;
}

static __attribute__((noinline)) bool put_in_ring(channel_t *channel, int reader, message_key_t key,
                                                  const char *data, size_t bytes)
{
    store_tuner_t *tuner = &channel->store_tuner;
    char *payload = ring_take(channel, bytes, &reader, 1);

    if (!payload)
        return false;
    store_tuner_write(tuner, store_tuner_advise(tuner, bytes), payload, data, bytes);
    outbox_post_from_ring(channel, &channel->peers[reader], key,
                          label_of(CELL_RING, bytes) | LABEL_LAST, payload);
    store_tuner_expect(ring_next(channel, bytes), bytes);
    return true;
}

bool channel_put(channel_t *channel, int reader, message_key_t key, const char *data, size_t bytes)
{
    peer_t *peer = &channel->peers[reader];

    side_lock(channel, &channel->sending);

    bool sent = outbox_has_room(channel, peer) && outbox_is_welcome(peer, key);
    if (sent && bytes > cell_room(&peer->out))
        sent = put_in_ring(channel, reader, key, data, bytes);
    else if (sent)
        outbox_post(peer, key, label_of(CELL_INLINE, bytes) | LABEL_LAST, data, bytes);
    side_unlock(channel, &channel->sending);
    return sent;
}
