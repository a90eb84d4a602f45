/* Waking a member that sleeps: see channel_sleep.
 *
 * An arena's `sleep` is odd while a thread of its owner may be asleep. Whoever has just done
 * something that the owner may wait for looks at it, and only then makes a system call.
 */
#ifndef NEWCOLL_SHM_SLEEP_H
#define NEWCOLL_SHM_SLEEP_H

#include "core/shm/mailbox.h"

void sleep_end(arena_t *arena, uint32_t odd);

/* This has no fence, which would hold up every message until its cache line has come. */
static inline void wake_if_asleep(const peer_t *peer)
{
    atomic_signal_fence(memory_order_seq_cst);

    uint32_t sleep = atomic_load_explicit(&peer->arena->sleep, memory_order_relaxed);
    if (__builtin_expect(sleep % 2, 0))
        sleep_end(peer->arena, sleep);
}

#endif
