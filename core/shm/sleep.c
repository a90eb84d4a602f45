#include "core/shm/sleep.h"

#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* The word only ever grows, so a thread that is about to sleep notices a waking that it missed. */
__attribute__((noinline)) void sleep_end(arena_t *arena, uint32_t odd)
{
    if (atomic_compare_exchange_strong(&arena->sleep, &odd, odd + 1))
        syscall(SYS_futex, &arena->sleep, FUTEX_WAKE, INT_MAX, NULL, NULL, 0);
}

uint32_t channel_announce_sleep(channel_t *channel)
{
    return atomic_fetch_or(&channel->arena->sleep, 1) | 1;
}

void channel_sleep(channel_t *channel, uint32_t announcement, uint64_t most_nanoseconds)
{
    const uint64_t second = 1000000000;
    struct timespec limit = {(time_t)(most_nanoseconds / second),
                             (long)(most_nanoseconds % second)};

    syscall(SYS_futex, &channel->arena->sleep, FUTEX_WAIT, announcement, &limit, NULL, 0);
}

void channel_wake_self(channel_t *channel)
{
    uint32_t sleep = channel->arena->sleep;

    if (sleep % 2)
        sleep_end(channel->arena, sleep);
}
