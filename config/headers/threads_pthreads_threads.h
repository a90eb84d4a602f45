/* As threads_pthreads_mutex.h, for threads. */
#ifndef NEWCOLL_CONFIG_THREADS_PTHREADS_THREADS_H
#define NEWCOLL_CONFIG_THREADS_PTHREADS_THREADS_H

#include <pthread.h>
#include <sched.h>
#include <signal.h>

static inline void opal_thread_yield(void)
{
    sched_yield();
}

#endif
