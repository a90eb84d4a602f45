#include "core/shm/offer.h"

#include <sys/uio.h>

#include "core/base/clock.h"
#include "core/base/copy.h"
#include "core/base/numbers.h"

typedef ssize_t (*system_copy_t)(pid_t, const struct iovec *, unsigned long, const struct iovec *,
                                 unsigned long, unsigned long);

/* A process ID means the same to both only inside one PID namespace. */
bool offer_is_possible(const channel_t *channel, const peer_t *reader)
{
    const arena_t *own = channel->arena, *other = reader->arena;

    return !reader->refused && own->single_copy && other->single_copy && own->pid_namespace &&
           own->pid_namespace == other->pid_namespace;
}

/* The kernel may stop short, and always does at 2 GiB. */
static bool copy_across(system_copy_t copy, const peer_t *peer, char *here, char *there,
                        size_t bytes)
{
    for (size_t done = 0; done < bytes;) {
        struct iovec local = {here + done, bytes - done}, remote = {there + done, bytes - done};
        ssize_t moved = copy(peer->arena->pid, &local, 1, &remote, 1, 0);

        if (moved <= 0)
            return false;
        done += (size_t)moved;
    }
    return true;
}

/* Where this process has mapped the peer's bytes, or NULL. */
static char *mapped_address(const peer_t *peer, const char *address, size_t bytes)
{
    char *mapping = peer->mapped_heap;

    if (!mapping)
        return NULL;

    heap_t heap = peer->arena->heap;
    uintptr_t offset = (uintptr_t)address - (uintptr_t)heap.base;
    return offset < heap.bytes && bytes <= heap.bytes - offset ? mapping + offset : NULL;
}

static bool stream_through_bounce(channel_t *channel, const peer_t *writer, transfer_t *transfer,
                                  size_t bytes)
{
    char *bounce = channel->receiving.bounce;

    side_lock(channel, &channel->receiving);

    bool copied =
        copy_across(process_vm_readv, writer, bounce, transfer->offer + transfer->done, bytes);
    if (copied)
        transfer->stream(transfer->context, bounce, bytes);
    side_unlock(channel, &channel->receiving);
    return copied;
}

static bool fetch(channel_t *channel, const peer_t *writer, transfer_t *transfer, size_t end)
{
    char *mapped = mapped_address(writer, transfer->offer, transfer->offer_bytes);

    for (size_t bytes; (bytes = end - transfer->done); transfer->done += bytes) {
        size_t done = transfer->done;

        if (mapped && transfer->data) {
            copy_bytes(transfer->data + done, mapped + done, bytes, transfer->past_cache);
        } else if (mapped) {
            transfer->stream(transfer->context, mapped + done, bytes);
        } else if (transfer->data) {
            if (!copy_across(process_vm_readv, writer, transfer->data + done,
                             transfer->offer + done, bytes))
                return false;
        } else {
            bytes = min_size(bytes, BOUNCE_BYTES);
            if (!stream_through_bounce(channel, writer, transfer, bytes))
                return false;
        }
    }
    return true;
}

static bool claim(_Atomic help_t *help, help_t next)
{
    help_t wanted = HELP_WANTED;

    return atomic_load_explicit(help, memory_order_acquire) == wanted &&
           atomic_compare_exchange_strong(help, &wanted, next);
}

bool offer_help(channel_t *channel, peer_t *reader, transfer_t *transfer)
{
    ack_t *ack = reader->theirs;

    /* In an exchange the reader's own offer has come by now. One more turn lets this end take that
     * up first, so that the two copy at the same time. */
    if (transfer->mode == COPY_BY_WRITER && !transfer->help_noticed) {
        transfer->help_noticed =
            atomic_load_explicit(&ack->help, memory_order_acquire) == HELP_WANTED;
        return false;
    }
    if (!claim(&ack->help, HELP_TAKEN))
        return false;

    uint64_t began = transfer->timed ? clock_nanoseconds() : 0;
    char *mapped = mapped_address(reader, ack->help_target, ack->help_bytes);
    bool given = mapped ? memcpy(mapped, ack->help_source, ack->help_bytes) != NULL
                        : copy_across(process_vm_writev, reader, ack->help_source, ack->help_target,
                                      ack->help_bytes);
    if (began) {
        uint64_t spent =
            (clock_nanoseconds() - began) * (ack->help_bytes < transfer->bytes ? 2 : 1);

        side_lock(channel, &channel->sending);
        copy_tuner_note(&reader->copy_tuner, reader->ours->paces, PACE_BY_WRITER, transfer->bytes,
                        spent);
        side_unlock(channel, &channel->sending);
    }
    atomic_store_explicit(&ack->help, given ? HELP_GIVEN : HELP_FAILED, memory_order_release);
    return true;
}

/* Asks the writer for the second half, or for all, and returns where that starts. */
static size_t ask_for_help(ack_t *ack, const transfer_t *transfer)
{
    size_t half = transfer->mode == COPY_BY_WRITER ? 0 : transfer->offer_bytes / 2;

    half -= min_size(half, (uintptr_t)(transfer->data + half) % PAGE);
    ack->help_source = transfer->offer + half;
    ack->help_target = transfer->data + half;
    ack->help_bytes = transfer->offer_bytes - half;
    atomic_store_explicit(&ack->help, HELP_WANTED, memory_order_release);
    return half;
}

static void conclude(transfer_t *transfer)
{
    transfer->offered = !transfer->refused;
    transfer->repeated = transfer->done;
    transfer->answer = transfer->refused ? ANSWER_SEND_IT : ANSWER_COPIED;
}

void offer_accept(channel_t *channel, peer_t *writer, reference_t offer, label_t label,
                  transfer_t *transfer)
{
    transfer->offered = true;
    transfer->offer = offer.address;
    transfer->offer_bytes = min_size(offer.bytes, transfer->bytes);
    transfer->truncated = offer.bytes > transfer->bytes;
    transfer->helped = label_kind(label) == CELL_OFFER_HALVES && transfer->mode >= COPY_HALVES &&
                       transfer->data && !atomic_exchange(&writer->helping, true);

    size_t own = transfer->helped ? ask_for_help(writer->ours, transfer) : transfer->offer_bytes;
    uint64_t began = label & LABEL_TIMED && own > 0 ? clock_nanoseconds() : 0;
    transfer->refused = !fetch(channel, writer, transfer, own);
    if (began) {
        uint64_t spent = (clock_nanoseconds() - began) * (transfer->helped ? 2 : 1);

        side_lock(channel, &channel->receiving);
        copy_tuner_note(&writer->copy_tuner, writer->ours->paces, PACE_DIRECT,
                        transfer->offer_bytes, spent);
        side_unlock(channel, &channel->receiving);
    }
    if (!transfer->helped)
        conclude(transfer);
}

/* A writer that is busy elsewhere must not hold the reader up. One that is to copy all is in a
 * blocking call, and waits for this very answer. */
bool offer_finish(channel_t *channel, peer_t *writer, transfer_t *transfer)
{
    ack_t *ack = writer->ours;

    if (transfer->mode == COPY_BY_WRITER &&
        atomic_load_explicit(&ack->help, memory_order_relaxed) == HELP_WANTED)
        return false;

    help_t help = claim(&ack->help, HELP_NONE)
                      ? HELP_NONE
                      : atomic_load_explicit(&ack->help, memory_order_acquire);

    if (help == HELP_TAKEN)
        return false;
    if (help != HELP_GIVEN && !transfer->refused)
        transfer->refused = !fetch(channel, writer, transfer, transfer->offer_bytes);
    atomic_store_explicit(&ack->help, HELP_NONE, memory_order_relaxed);
    transfer->helped = false;
    atomic_store_explicit(&writer->helping, false, memory_order_release);
    conclude(transfer);
    return true;
}
