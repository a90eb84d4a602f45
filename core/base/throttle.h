/* Slows a sender that is too far ahead of its receiver, and never stops it.
 *
 * While the receiver takes messages, the sender waits for it. A receiver that takes none may be
 * waiting for something that the sender will do only later, so after a while the sender goes on,
 * at a low rate. If the receiver then turns out to be merely slow, the sender waits twice as long
 * the next time. A slow receiver thus bounds the sender's lead.
 *
 * A zeroed throttle belongs to a sender that is not too far ahead. Times are in nanoseconds.
 */
#ifndef NEWCOLL_BASE_THROTTLE_H
#define NEWCOLL_BASE_THROTTLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { THROTTLE_PATIENCE = 10000000, THROTTLE_MOST_DOUBLINGS = 10 };

/* The low rate: 10,000 messages, or 8 MB, in a second. */
enum { THROTTLE_PER_MESSAGE = 100000, THROTTLE_PER_BYTE = 125 };

typedef struct {
    uint64_t next;  /* when a message may go */
    uint32_t taken; /* as last seen */
    uint8_t doublings;
    bool went_on;
} throttle_t;

/* `taken` is any number that changes when the receiver takes messages. */
static inline bool throttle_allows(throttle_t *throttle, uint32_t taken, uint64_t now)
{
    if (throttle->next && taken == throttle->taken)
        return now >= throttle->next;
    if (throttle->went_on && throttle->doublings < THROTTLE_MOST_DOUBLINGS)
        throttle->doublings++;
    throttle->went_on = false;
    throttle->taken = taken;
    throttle->next = now + ((uint64_t)THROTTLE_PATIENCE << throttle->doublings);
    return false;
}

/* For what it has allowed. */
static inline void throttle_charge(throttle_t *throttle, size_t messages, size_t bytes,
                                   uint64_t now)
{
    throttle->went_on = true;
    throttle->next = now + THROTTLE_PER_MESSAGE * messages + THROTTLE_PER_BYTE * bytes;
}

#endif
