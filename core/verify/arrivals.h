/* Which ranks each rank knows to have entered the call. Only signals tell, and only their receiver:
 * a send may end before it is matched.
 */
#ifndef NEWCOLL_VERIFY_ARRIVALS_H
#define NEWCOLL_VERIFY_ARRIVALS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "core/base/region.h"

typedef struct {
    uint64_t *known; /* a set for each rank */
    region_t told;   /* a set for each signal: what its sender knew when it left */
    size_t words;
} arrivals_t;

/* False when memory is exhausted; arrivals_free is due either way. */
bool arrivals_init(arrivals_t *arrivals, int ranks);
void arrivals_free(arrivals_t *arrivals);

/* False when memory is exhausted. */
bool arrivals_signal(arrivals_t *arrivals, int from, size_t signal);
void arrivals_deliver(arrivals_t *arrivals, size_t signal, int to);
bool arrivals_knows(const arrivals_t *arrivals, int rank, int other);

#endif
