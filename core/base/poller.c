#include "core/base/poller.h"

#include <stdint.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "core/base/thread.h"

/* The kernel adds the thread's timer slack to each rest, 50 microseconds by default. */
enum { SHORTEST_REST_NS = 50000, MOST_DOUBLINGS = 4, LONGEST_REST_NS = 5000000 };

/* A loop of short calls must not pay for rousing the poller each time. */
enum { POLLS_BEFORE_PARKING = 16 };

/* Either this sees the new work, or whoever adds that sees it parked. */
static void park(poller_t *poller)
{
    poller->parked = true;
    if ((poller->has_work() || poller->stopping) && atomic_exchange(&poller->parked, false))
        return;
    while (sem_wait(&poller->alarm) != 0)
        continue;
}

/* From Linux 6.12, a thread with a short time slice gets the core from a busy one as soon as it
 * wakes, and no more of it in all. Older kernels ignore this. The structure is that of
 * sched_setattr(2), which glibc has only from 2.41. */
static void ask_for_short_slices(void)
{
    enum { SHORTEST_SLICE_NS = 100000 };
    struct {
        uint32_t size, policy;
        uint64_t flags;
        int32_t nice;
        uint32_t priority;
        uint64_t runtime, deadline, period;
    } attributes = {0};

    if (syscall(SYS_sched_getattr, 0, &attributes, sizeof attributes, 0) != 0)
        return;
    attributes.runtime = SHORTEST_SLICE_NS;
    syscall(SYS_sched_setattr, 0, &attributes, 0);
}

static void *run(void *argument)
{
    poller_t *poller = argument;

    ask_for_short_slices();
    for (int needless = 0; !poller->stopping;) {
        poll_outcome_t outcome = poller->poll();

        needless = outcome == POLL_NOT_NEEDED ? needless + 1 : 0;
        if (needless >= POLLS_BEFORE_PARKING) {
            needless = poller->has_work() ? MOST_DOUBLINGS : 0;
            if (needless == 0)
                park(poller);
        } else if (outcome == POLL_SELDOM_NEEDED) {
            nanosleep(&(struct timespec){.tv_nsec = LONGEST_REST_NS}, NULL);
        } else if (outcome != POLL_MOVED) {
            long rest = (long)SHORTEST_REST_NS
                        << (needless < MOST_DOUBLINGS ? needless : MOST_DOUBLINGS);

            nanosleep(&(struct timespec){.tv_nsec = rest}, NULL);
        }
    }
    return NULL;
}

int poller_start(poller_t *poller)
{
    sem_init(&poller->alarm, 0, 0);
    return thread_start(&poller->thread, "newcoll", run, poller);
}

void poller_stop(poller_t *poller)
{
    poller->stopping = true;
    poller_rouse(poller);
    pthread_join(poller->thread, NULL);
}
