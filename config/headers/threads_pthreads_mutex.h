/* Stands for the header in which Open MPI 5 and 6 map their locks onto POSIX's, which they do not
 * install. The comparison of layouts finds a library whose locks are anything else. */
#ifndef NEWCOLL_CONFIG_THREADS_PTHREADS_MUTEX_H
#define NEWCOLL_CONFIG_THREADS_PTHREADS_MUTEX_H

#include <pthread.h>

#include "opal/class/opal_object.h"
#include "opal/constants.h"

typedef pthread_mutex_t opal_thread_internal_mutex_t;
typedef pthread_cond_t opal_thread_internal_cond_t;

#define OPAL_THREAD_INTERNAL_MUTEX_INITIALIZER PTHREAD_MUTEX_INITIALIZER
#define OPAL_THREAD_INTERNAL_COND_INITIALIZER PTHREAD_COND_INITIALIZER

/* The installed headers make no recursive lock with this. */
#define opal_thread_internal_mutex_init(mutex, recursive)                                          \
    ((void)sizeof(char[(recursive) ? -1 : 1]), pthread_mutex_init(mutex, NULL))
#define opal_thread_internal_mutex_lock pthread_mutex_lock
#define opal_thread_internal_mutex_trylock(mutex) (pthread_mutex_trylock(mutex) != 0)
#define opal_thread_internal_mutex_unlock pthread_mutex_unlock
#define opal_thread_internal_mutex_destroy pthread_mutex_destroy

#define opal_thread_internal_cond_init(condition) pthread_cond_init(condition, NULL)
#define opal_thread_internal_cond_wait pthread_cond_wait
#define opal_thread_internal_cond_signal pthread_cond_signal
#define opal_thread_internal_cond_broadcast pthread_cond_broadcast
#define opal_thread_internal_cond_destroy pthread_cond_destroy

#endif
