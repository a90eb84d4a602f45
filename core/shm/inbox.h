/* A reader's end of a mailbox. It takes cells in any order, and acknowledges them in order. So
 * that no cell holds up those behind it, one that nobody is about to take goes to the stash.
 * The caller holds the channel's `receiving` lock.
 */
#ifndef NEWCOLL_SHM_INBOX_H
#define NEWCOLL_SHM_INBOX_H

#include "core/shm/mailbox.h"

/* One cell's part of a message. */
typedef struct {
    label_t label;
    char *payload;      /* or an offer's reference */
    stashed_t *stashed; /* or NULL, and then: */
    uint32_t cell;      /* how many came before it */
} piece_t;

/* The writer's oldest piece with this key; false if none has come. */
bool inbox_find(channel_t *channel, peer_t *writer, message_key_t key, piece_t *piece);

/* Whether one lies in the mailbox. Unlike a search, this changes nothing. */
bool inbox_holds(const peer_t *writer, message_key_t key);

/* Once the payload is read. */
void inbox_take(channel_t *channel, peer_t *writer, const piece_t *piece);

#endif
