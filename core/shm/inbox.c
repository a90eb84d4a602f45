#include "core/shm/inbox.h"

#include <stdlib.h>

#include "core/base/memory.h"
#include "core/base/numbers.h"
#include "core/shm/sleep.h"

/* A reader is crowded once its stash holds a writer's share of the first, or else the second. Each
 * piece counts a little extra, for its links and the allocator's. */
enum { STASH_BYTES = 1 << 20, LEAST_STASH_SHARE = 16 << 10, PIECE_OVERHEAD = 128 };

/* False if the writer has not filled the cell that follows `count` earlier ones. */
static inline bool read_label(const cell_t *cell, uint32_t count, label_t *label)
{
    uint64_t header = atomic_load_explicit(&cell->header, memory_order_acquire);

    *label = (label_t)header;
    return (uint32_t)(header >> 32) == count + 1;
}

static inline char *payload_of(peer_t *writer, cell_t *cell, label_t label)
{
    if (label_kind(label) != CELL_RING)
        return cell->payload;
    if (!writer->ring_touched)
        mapping_touch(writer->ring, writer->arena->geometry.ring_bytes);
    writer->ring_touched = true;
    return writer->ring + reference_in(cell->payload).offset;
}

static inline void take_cell(peer_t *writer, uint32_t index)
{
    writer->taken |= UINT64_C(1) << index;
    if (index > 0)
        return;
    for (; writer->taken & 1; writer->taken >>= 1)
        writer->received++;
    atomic_store_explicit(&writer->ours->consumed, writer->received, memory_order_release);
    wake_if_asleep(writer);
}

static size_t stash_share(const channel_t *channel)
{
    return max_size(STASH_BYTES / (size_t)channel->geometry.members, LEAST_STASH_SHARE);
}

static uint64_t unwelcome_of(const peer_t *writer)
{
    return atomic_load_explicit(&writer->ours->unwelcome, memory_order_relaxed);
}

static void set_unwelcome(peer_t *writer, uint64_t keys)
{
    if (keys != unwelcome_of(writer))
        atomic_store_explicit(&writer->ours->unwelcome, keys, memory_order_relaxed);
}

/* The mailbox's first cell, which is filled. False if there is no memory for it. */
static bool stash_first_cell(const channel_t *channel, peer_t *writer, label_t label)
{
    cell_t *cell = cell_at(&writer->in, writer->received);
    stashed_t *stashed = memory_malloc(sizeof *stashed + label_bytes(label));

    if (!stashed)
        return false;
    stashed->label = label;
    memcpy(stashed->payload, payload_of(writer, cell, label), label_bytes(label));
    queues_append(&writer->stash, &stashed->queued, cell->key);
    writer->stash_bytes += label_bytes(label) + PIECE_OVERHEAD;
    if (writer->stash_bytes > stash_share(channel))
        set_unwelcome(writer, unwelcome_of(writer) | key_bit(cell->key));
    take_cell(writer, 0);
    return true;
}

static void unstash(const channel_t *channel, peer_t *writer, stashed_t *stashed)
{
    _Atomic uint32_t *count = &writer->ours->unstashed;

    writer->stash_bytes -= label_bytes(stashed->label) + PIECE_OVERHEAD;
    queues_remove(&writer->stash, &stashed->queued);
    free(stashed);
    atomic_store_explicit(count, atomic_load_explicit(count, memory_order_relaxed) + 1,
                          memory_order_relaxed);
    if (writer->stash_bytes <= stash_share(channel) / 2)
        set_unwelcome(writer, 0);
}

static bool is_expected(const channel_t *channel, message_key_t key, bool fresh)
{
    return channel->on_arrival && channel->on_arrival(key & ~KEY_OF_ANSWER, fresh);
}

/* Stashes the first cells, up to `end`, while nobody is about to take them. A call that offers one
 * message as it receives another will come for both, unless the mailbox is too `full` for one. */
static void clear_the_way(channel_t *channel, peer_t *writer, message_key_t key, uint32_t end,
                          bool full)
{
    for (label_t label; (int32_t)(end - writer->received) > 0; full = false) {
        const cell_t *cell = cell_at(&writer->in, writer->received);

        read_label(cell, writer->received, &label);
        if ((cell->key == (key ^ KEY_OF_ANSWER) && !full) ||
            is_expected(channel, cell->key, false) || !stash_first_cell(channel, writer, label))
            return;
    }
}

bool inbox_find(channel_t *channel, peer_t *writer, message_key_t key, piece_t *piece)
{
    stashed_t *stashed = (stashed_t *)queues_first(&writer->stash, key);
    uint32_t index = 0;
    label_t label;

    if (stashed) {
        *piece = (piece_t){stashed->label, stashed->payload, stashed, 0};
        return true;
    }
    if (writer->announced - writer->received > writer->in.mask + 1)
        writer->announced = writer->received;
    for (; index <= writer->in.mask; index++) {
        uint32_t count = writer->received + index;
        cell_t *cell = cell_at(&writer->in, count);

        if (!read_label(cell, count, &label))
            break;

        bool fresh = count == writer->announced, taken = writer->taken >> index & 1;
        writer->announced += fresh;
        if (!taken && cell->key == key) {
            *piece = (piece_t){label, payload_of(writer, cell, label), NULL, count};
            clear_the_way(channel, writer, key, count, false);
            return true;
        }
        if (!taken && fresh)
            is_expected(channel, cell->key, true);
    }
    clear_the_way(channel, writer, key, writer->received + index, index > writer->in.mask);
    if (writer->stash_bytes > 0)
        set_unwelcome(writer, unwelcome_of(writer) & ~key_bit(key));
    return false;
}

bool inbox_holds(const peer_t *writer, message_key_t key)
{
    label_t label;

    for (uint32_t index = 0; index <= writer->in.mask; index++) {
        const cell_t *cell = cell_at(&writer->in, writer->received + index);

        if (!read_label(cell, writer->received + index, &label))
            break;
        if (cell->key == key && !(writer->taken >> index & 1))
            return true;
    }
    return false;
}

void inbox_take(channel_t *channel, peer_t *writer, const piece_t *piece)
{
    if (piece->stashed)
        unstash(channel, writer, piece->stashed);
    else
        take_cell(writer, piece->cell - writer->received);
}

bool channel_is_wanted(const channel_t *channel)
{
    return atomic_load_explicit(&channel->arena->doorbell, memory_order_relaxed);
}

/* One mailbox's worth at most, since the writer may fill it again meanwhile. */
static bool stash_all(channel_t *channel, peer_t *writer)
{
    bool fine = true, more = true;
    label_t label;

    for (uint32_t cells = 0; fine && more && cells <= writer->in.mask; cells++) {
        side_lock(channel, &channel->receiving);

        const cell_t *cell = cell_at(&writer->in, writer->received);
        /* Cells that were consumed since it rang have let it go on. */
        more = (cells > 0 || writer->theirs->stuck_at == (uint64_t)writer->received + 1) &&
               read_label(cell, writer->received, &label);
        if (more) {
            is_expected(channel, cell->key, true);
            fine = stash_first_cell(channel, writer, label);
        }
        side_unlock(channel, &channel->receiving);
    }
    return fine;
}

bool channel_make_room(channel_t *channel)
{
    bool fine = true;

    if (atomic_exchange(&channel->arena->doorbell, false))
        for (int i = 0; i < channel->geometry.members; i++)
            fine &= !channel->peers[i].theirs || stash_all(channel, &channel->peers[i]);
    return fine;
}

/* No address of an inline payload depends on what the cell says, so all can be fetched at once. */
static inline arrival_t peek(peer_t *writer, message_key_t key, size_t bytes, const char **payload)
{
    cell_t *cell = cell_at(&writer->in, writer->received);
    bool fits = bytes <= cell_room(&writer->in);
    label_t label;

    if (writer->stash_bytes > 0)
        return ARRIVAL_OTHER;
    for (size_t at = FIRST_LINE_PAYLOAD; fits && at < bytes; at += CACHE_LINE)
        __builtin_prefetch(cell->payload + at);
    if (!read_label(cell, writer->received, &label))
        return ARRIVAL_NONE;
    if (cell->key != key || label != (label_of(fits ? CELL_INLINE : CELL_RING, bytes) | LABEL_LAST))
        return ARRIVAL_OTHER;
    *payload = payload_of(writer, cell, label);
    return ARRIVAL_HERE;
}

arrival_t channel_peek(channel_t *channel, int writer, message_key_t key, size_t bytes,
                       const char **payload)
{
    side_lock(channel, &channel->receiving);

    arrival_t arrival = peek(&channel->peers[writer], key, bytes, payload);
    if (arrival != ARRIVAL_HERE)
        side_unlock(channel, &channel->receiving);
    return arrival;
}

void channel_prefetch(const channel_t *channel, int writer)
{
    const peer_t *peer = &channel->peers[writer];

    if (!channel->threads)
        __builtin_prefetch(cell_at(&peer->in, peer->received));
}

void channel_pop(channel_t *channel, int writer)
{
    take_cell(&channel->peers[writer], 0);
    side_unlock(channel, &channel->receiving);
}
