/* Single copy: the reader fetches an offered message from the writer's own memory.
 * The caller holds no lock.
 */
#ifndef NEWCOLL_SHM_OFFER_H
#define NEWCOLL_SHM_OFFER_H

#include "core/shm/mailbox.h"

bool offer_is_possible(const channel_t *channel, const peer_t *reader);

/* The writer's part while it waits for an answer. True if the reader had left it a part to copy. */
bool offer_help(channel_t *channel, peer_t *reader, transfer_t *transfer);

/* The reader's part, which sets the transfer's answer unless the transfer is `helped`. */
void offer_accept(channel_t *channel, peer_t *writer, reference_t offer, label_t label,
                  transfer_t *transfer);

/* Sets the answer of one that is. False while the writer is still copying. */
bool offer_finish(channel_t *channel, peer_t *writer, transfer_t *transfer);

#endif
