/* A writer's end of a mailbox, and its ring. The caller holds the channel's `sending` lock. */
#ifndef NEWCOLL_SHM_OUTBOX_H
#define NEWCOLL_SHM_OUTBOX_H

#include "core/shm/mailbox.h"

/* Looks at the reader's ack, and frees what that allows. */
void outbox_refresh(channel_t *channel, peer_t *reader);

static inline bool outbox_has_room(channel_t *channel, peer_t *reader)
{
    if (reader->sent - reader->consumed > reader->out.mask)
        outbox_refresh(channel, reader);
    return reader->sent - reader->consumed <= reader->out.mask;
}

/* As far as the last look at its ack showed. */
static inline bool outbox_is_welcome(const peer_t *reader, message_key_t key)
{
    return !reader->unwelcome || !(reader->unwelcome & key_bit(key));
}

/* Whether a chunk must wait for a crowded reader. Only one that `may_go_on` gets past a reader
 * that takes nothing; the throttle must then be charged for it. */
bool outbox_is_throttled(channel_t *channel, peer_t *reader, message_key_t key, bool may_go_on);

/* These need room. */
void outbox_post(peer_t *reader, message_key_t key, label_t label, const void *payload,
                 size_t bytes);
void outbox_post_from_ring(channel_t *channel, peer_t *reader, message_key_t key, label_t label,
                           const char *payload);

/* Room in the ring, which is held only by the posts that follow; NULL while these readers
 * may have no more of it. */
char *ring_take(channel_t *channel, size_t bytes, const int *readers, int count);

/* Where ring_take will probably put so many bytes next. */
char *ring_next(const channel_t *channel, size_t bytes);

/* These two need no lock. For a transfer that finds no room: whether that has gone on for too long.
 * It then starts again.
 */
bool transfer_is_overdue(transfer_t *transfer);

/* Asks the reader to make room, in whatever MPI call it is. */
void outbox_ring_doorbell(peer_t *reader);

#endif
