/* Makes one rank's moves in a simulation, as the transports would at their least obliging.
 *
 * A put takes a copy of its bytes and ends at once, but only while its reader's mailbox has a free
 * cell and the ring has room; the reader never sets messages aside. A send on the PML reads its
 * bytes at any time until it is matched, and its finish waits for that. A get waits for its
 * message, and one that is an operand always arrives in its place first.
 *
 * A zeroed player has no moves. It owns its messages and borrows the rest.
 */
#ifndef NEWCOLL_VERIFY_PLAYER_H
#define NEWCOLL_VERIFY_PLAYER_H

#include "core/verify/simulation.h"

enum { RING_BLOCKS = 16 };

/* What has left a lowered rank for one other. */
typedef struct {
    int to;
    range_t source; /* on the channel, a copy behind the rank's scratch */
    int send;       /* its number on the PML, or -1 */
    int block;      /* of the ring, or -1 */
    size_t signal;  /* see simulation_t */
    bool taken;
} sent_t;

typedef struct {
    const simulation_t *setup;
    int number;
    const lowered_t *lowered;
    const move_t *next;
    bool receiving; /* the message of `next` has been asked for */
    region_t messages;
    size_t count;  /* of those */
    size_t copied; /* the end of the copies */
    int block, holders[RING_BLOCKS];
    size_t used; /* of the present block */
} player_t;

void player_open(player_t *player, const simulation_t *setup, int number);
void player_free(player_t *player);

/* Makes moves until one has to wait. True if that is for a message, which `receive` then describes;
 * the next call must come after its arrival. */
bool player_advance(player_t *player, step_t *receive);

static inline sent_t *player_message(const player_t *player, size_t index)
{
    return (sent_t *)player->messages.data + index;
}

/* The oldest message that `to` has not yet taken, which it now has; or NULL. */
const sent_t *player_take(player_t *player, int to);

/* Faults a rank that has not come to its end, or whose messages have not all been taken. */
void player_check_end(const player_t *player);

#endif
