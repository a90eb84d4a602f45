/* A thread that polls for as long as there is work, and otherwise sleeps until it is roused.
 * It blocks all signals. One thread starts and stops it, and any may rouse it.
 */
#ifndef NEWCOLL_BASE_POLLER_H
#define NEWCOLL_BASE_POLLER_H

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdbool.h>

typedef enum {
    POLL_MOVED,        /* the next poll follows at once */
    POLL_WAITING,      /* after a short rest */
    POLL_NOT_NEEDED,   /* after ever longer ones: there is no work, or another thread is doing it */
    POLL_SELDOM_NEEDED /* after a very long one: work keeps coming, and other threads do all of it
                        */
} poll_outcome_t;

/* The caller sets the first two fields and zeroes the rest. */
typedef struct {
    poll_outcome_t (*poll)(void);
    /* This must take a lock under which work is added before poller_rouse is called. */
    bool (*has_work)(void);

    pthread_t thread;
    sem_t alarm;
    atomic_bool parked, stopping;
} poller_t;

/* Returns an errno. */
int poller_start(poller_t *poller);

/* Returns once the last poll has. */
void poller_stop(poller_t *poller);

/* Unless the poller has been without work for long, this costs one load. */
static inline void poller_rouse(poller_t *poller)
{
    if (poller->parked && atomic_exchange(&poller->parked, false))
        sem_post(&poller->alarm);
}

#endif
