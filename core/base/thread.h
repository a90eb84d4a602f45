/* A thread of newcoll's own. It blocks all signals, so that they reach the program's threads. */
#ifndef NEWCOLL_BASE_THREAD_H
#define NEWCOLL_BASE_THREAD_H

#include <pthread.h>
#include <signal.h>

/* Returns an errno. A new thread has its creator's mask of signals. */
static inline int thread_start(pthread_t *thread, const char *name, void *(*run)(void *),
                               void *argument)
{
    sigset_t all, usual;

    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &usual);

    int error = pthread_create(thread, NULL, run, argument);
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    if (!error)
        pthread_setname_np(*thread, name);
    return error;
}

#endif
