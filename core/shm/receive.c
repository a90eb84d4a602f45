#include "core/base/clock.h"
#include "core/base/numbers.h"
#include "core/shm/inbox.h"
#include "core/shm/offer.h"
#include "core/shm/outbox.h"

/* After single copy has failed halfway, the ring brings the message from its start. */
static void read_chunk(peer_t *writer, const piece_t *piece, transfer_t *transfer)
{
    size_t skip = min_size(transfer->repeated, label_bytes(piece->label));
    size_t fresh = label_bytes(piece->label) - skip;
    size_t bytes = min_size(fresh, transfer->bytes - transfer->done);
    uint64_t began = piece->label & LABEL_TIMED ? clock_nanoseconds() : 0;

    if (bytes > 0 && transfer->data)
        copy_bytes(transfer->data + transfer->done, piece->payload + skip, bytes,
                   transfer->past_cache);
    else if (bytes > 0)
        transfer->stream(transfer->context, piece->payload + skip, bytes);
    transfer->repeated -= skip;
    transfer->done += bytes;
    transfer->truncated |= fresh > bytes;
    transfer->failed |= (piece->label & LABEL_FAILED) != 0;
    if (began)
        transfer->spent += clock_nanoseconds() - began;
    if (began && piece->label & LABEL_LAST)
        copy_tuner_note(&writer->copy_tuner, writer->ours->paces, PACE_OUT_OF_RING, transfer->bytes,
                        transfer->spent);
}

static transfer_state_t answer(channel_t *channel, peer_t *writer, transfer_t *transfer)
{
    char byte = (char)transfer->answer;

    side_lock(channel, &channel->sending);

    bool has_room = outbox_has_room(channel, writer);
    if (has_room)
        outbox_post(writer, transfer->key | KEY_OF_ANSWER, label_of(CELL_INLINE, 1), &byte, 1);
    side_unlock(channel, &channel->sending);
    if (!has_room) {
        if (transfer_is_overdue(transfer))
            outbox_ring_doorbell(writer);
        return TRANSFER_STALLED;
    }
    transfer->answer = ANSWER_NONE;
    return byte == ANSWER_SEND_IT ? TRANSFER_MOVED : TRANSFER_DONE;
}

/* Reads a chunk, or else takes an offer out of its cell and says so by its label. */
static transfer_state_t take_piece(channel_t *channel, peer_t *writer, transfer_t *transfer,
                                   label_t *label, reference_t *offer)
{
    piece_t piece;

    if (!inbox_find(channel, writer, transfer->key, &piece))
        return TRANSFER_STALLED;
    if (label_kind(piece.label) < CELL_OFFER)
        read_chunk(writer, &piece, transfer);
    /* The call's own next offer should go out first, or the peer would idle meanwhile. */
    else if (inbox_holds(writer, transfer->key | KEY_OF_ANSWER))
        return TRANSFER_STALLED;
    else
        *offer = reference_in(piece.payload);
    *label = piece.label;
    inbox_take(channel, writer, &piece);
    return piece.label & LABEL_LAST ? TRANSFER_DONE : TRANSFER_MOVED;
}

/* The ring takes over where the reader would have to unpack, combine or cut the message. */
static void consider_detour(reference_t offer, label_t label, transfer_t *transfer)
{
    transfer->detoured =
        transfer->detour != DETOUR_NEVER && transfer->data && transfer->bytes == offer.bytes;
    transfer->timed = label & LABEL_TIMED;
    transfer->answer = transfer->detoured ? ANSWER_DETOUR : ANSWER_SEND_IT;
}

void channel_note_detour(channel_t *channel, const transfer_t *transfer, uint64_t nanoseconds)
{
    peer_t *writer = &channel->peers[*transfer->peers];

    side_lock(channel, &channel->receiving);
    copy_tuner_note(&writer->copy_tuner, writer->ours->paces, PACE_DETOUR, transfer->bytes,
                    nanoseconds);
    side_unlock(channel, &channel->receiving);
}

transfer_state_t channel_receive(channel_t *channel, transfer_t *transfer)
{
    peer_t *writer = &channel->peers[*transfer->peers];

    if (!transfer->offered && !transfer->answer) {
        label_t label = label_of(CELL_INLINE, 0);
        reference_t offer = {0};

        side_lock(channel, &channel->receiving);
        transfer_state_t state = take_piece(channel, writer, transfer, &label, &offer);
        side_unlock(channel, &channel->receiving);
        if (label_kind(label) < CELL_OFFER)
            return state;
        if (label_kind(label) == CELL_OFFER_DETOUR)
            consider_detour(offer, label, transfer);
        else
            offer_accept(channel, writer, offer, label, transfer);
    }
    if (transfer->helped && !offer_finish(channel, writer, transfer))
        return TRANSFER_STALLED;
    return answer(channel, writer, transfer);
}
