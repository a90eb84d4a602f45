/* This PE's memory domain: the PEs whose symmetric heaps it can address, itself among them. They
 * are the members of SHMEM_TEAM_SHARED.
 *
 * The module keeps the list and the communicator. One thread at a time may call.
 */
#ifndef NEWCOLL_NEWSCOLL_DOMAIN_H
#define NEWCOLL_NEWSCOLL_DOMAIN_H

#include "oshmem/mca/scoll/newscoll/group.h"

typedef struct {
    const int *pes; /* in rising order */
    int count;
    int stride; /* from each to the next, or 0 if that varies */
} domain_t;

/* To be called once, after shmem_init. Does not communicate. */
domain_t domain_find(void);

/* The engine's sets have a stride, so a domain without one needs a communicator of its own. This
 * makes it, collectively over the domain, and moves `set` to it. False if Open MPI fails. */
bool domain_join(newcoll_set_t *set);

void domain_forget(void);

#endif
