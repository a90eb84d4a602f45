#include "core/shm/outbox.h"

#include "core/base/clock.h"
#include "core/base/numbers.h"
#include "core/shm/sleep.h"

/* A reader that is merely a little late should not have to copy its messages twice. */
enum { PATIENCE_NS = 500000 };

__attribute__((noinline)) void outbox_refresh(channel_t *channel, peer_t *reader)
{
    reader->consumed = atomic_load_explicit(&reader->theirs->consumed, memory_order_acquire);
    reader->unwelcome = atomic_load_explicit(&reader->theirs->unwelcome, memory_order_relaxed);
    if (!reader->unwelcome)
        reader->throttle = (throttle_t){0};
    for (uint32_t held = reader->blocks_held; held; held &= held - 1) {
        int block = __builtin_ctz(held);

        if ((int32_t)(reader->consumed - reader->held_until[block]) >= 0) {
            reader->blocks_held ^= 1U << block;
            channel->ring.free_blocks += --channel->ring.holders[block] == 0;
        }
    }
}

bool outbox_is_throttled(channel_t *channel, peer_t *reader, message_key_t key, bool may_go_on)
{
    if (outbox_is_welcome(reader, key))
        return false;
    outbox_refresh(channel, reader);
    if (outbox_is_welcome(reader, key))
        return false;

    uint32_t taken = atomic_load_explicit(&reader->theirs->unstashed, memory_order_relaxed);
    return !may_go_on || !throttle_allows(&reader->throttle, taken, clock_nanoseconds());
}

/* A writer that only sends would otherwise wait for each cell's cache line in turn. The nearest
 * cells are left alone, since the reader may be polling them. */
static inline void prefetch_free_cell(const peer_t *reader)
{
    enum { CELLS_AHEAD = 3 };
    uint32_t count = reader->sent + CELLS_AHEAD;

    if (count - reader->consumed <= reader->out.mask)
        prefetch_for_writing((const char *)cell_at(&reader->out, count), CACHE_LINE);
}

/* The reader polls the first cache line, which is therefore written last, and in one go. */
void outbox_post(peer_t *reader, message_key_t key, label_t label, const void *payload,
                 size_t bytes)
{
    cell_t *cell = cell_at(&reader->out, reader->sent);

    if (bytes > FIRST_LINE_PAYLOAD) {
        memcpy(cell->payload + FIRST_LINE_PAYLOAD, (const char *)payload + FIRST_LINE_PAYLOAD,
               bytes - FIRST_LINE_PAYLOAD);
        atomic_signal_fence(memory_order_release);
        memcpy(cell->payload, payload, FIRST_LINE_PAYLOAD);
    } else if (bytes > 0) {
        copy_small(cell->payload, payload, bytes);
    }
    cell->key = key;
    atomic_store_explicit(&cell->header, (uint64_t)++reader->sent << 32 | label,
                          memory_order_release);
    prefetch_free_cell(reader);
    wake_if_asleep(reader);
}

void outbox_post_from_ring(channel_t *channel, peer_t *reader, message_key_t key, label_t label,
                           const char *payload)
{
    ring_t *ring = &channel->ring;
    reference_t reference = {.offset = (uint64_t)(payload - ring->memory)};

    outbox_post(reader, key, label, &reference, sizeof reference);
    if (!(reader->blocks_held >> ring->block & 1))
        ring->free_blocks -= ring->holders[ring->block]++ == 0;
    reader->blocks_held |= 1U << ring->block;
    reader->held_until[ring->block] = reader->sent;
}

static int block_after(const ring_t *ring, int distance)
{
    return (ring->block + distance) & (ring->blocks - 1);
}

/* The last quarter is for readers that hold little, so that one who is absent cannot keep the ring
 * from the others. */
static bool may_take_block(const channel_t *channel, const int *readers, int count)
{
    const ring_t *ring = &channel->ring;
    uint32_t held = 0;

    if (ring->free_blocks > ring->blocks / 4)
        return true;
    for (int i = 0; i < count; i++)
        held |= channel->peers[readers[i]].blocks_held;
    return __builtin_popcount(held) < ring->free_blocks;
}

static bool turn_to_free_block(channel_t *channel, const int *readers, int count)
{
    ring_t *ring = &channel->ring;

    if (!may_take_block(channel, readers, count))
        for (int i = 0; i < channel->geometry.members; i++)
            if (channel->peers[i].blocks_held)
                outbox_refresh(channel, &channel->peers[i]);
    if (!may_take_block(channel, readers, count))
        return false;
    do
        ring->block = block_after(ring, 1);
    while (ring->holders[ring->block] > 0);
    ring->used = 0;
    ring->stuck = false;
    return true;
}

char *ring_next(const channel_t *channel, size_t bytes)
{
    const ring_t *ring = &channel->ring;
    bool fits = ring->used + bytes <= ring->block_bytes;

    return ring->memory + (size_t)block_after(ring, !fits) * ring->block_bytes +
           (fits ? ring->used : 0);
}

char *ring_take(channel_t *channel, size_t bytes, const int *readers, int count)
{
    ring_t *ring = &channel->ring;

    if (ring->used + bytes > ring->block_bytes && !turn_to_free_block(channel, readers, count))
        return NULL;

    char *payload = ring_next(channel, bytes);
    ring->used += round_up(bytes, LINE);
    return payload;
}

bool transfer_is_overdue(transfer_t *transfer)
{
    uint64_t now = clock_nanoseconds();
    bool overdue = transfer->stalled_since && now - transfer->stalled_since > PATIENCE_NS;

    if (overdue || !transfer->stalled_since)
        transfer->stalled_since = now;
    return overdue;
}

void outbox_ring_doorbell(peer_t *reader)
{
    reader->ours->stuck_at = (uint64_t)reader->theirs->consumed + 1;
    reader->arena->doorbell = true;
    wake_if_asleep(reader);
}
