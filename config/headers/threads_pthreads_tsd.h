/* As threads_pthreads_mutex.h, for a thread's own data. */
#ifndef NEWCOLL_CONFIG_THREADS_PTHREADS_TSD_H
#define NEWCOLL_CONFIG_THREADS_PTHREADS_TSD_H

#include <pthread.h>

typedef pthread_key_t opal_tsd_key_t;

#define opal_tsd_get(key, value) (*(value) = pthread_getspecific(key), OPAL_SUCCESS)

#endif
