/* Flow control on the PML.
 *
 * An eager send completes whether or not the peer keeps up, so a root could bury a slow rank in
 * unexpected messages. Now and then a message therefore goes behind a *probe*: a short synchronous
 * send, which no call waits for. A team with several unmatched probes to a peer is throttled.
 * Any thread may call these.
 */
#ifndef NEWCOLL_ENGINE_EXEC_FLOW_H
#define NEWCOLL_ENGINE_EXEC_FLOW_H

#include "ompi/mca/common/newcoll/team/team.h"

/* A probe is due after so many units to a peer. */
enum { UNITS_BETWEEN_PROBES = 200, UNIT_BYTES = 16 << 10 };

/* Counts a message that is about to go, unless a probe is due; then it returns false. */
static inline bool flow_count(const team_t *team, int peer, size_t bytes)
{
    size_t units =
        atomic_load_explicit(&team->unheard[peer], memory_order_relaxed) + 1 + bytes / UNIT_BYTES;

    if (units < UNITS_BETWEEN_PROBES)
        atomic_store_explicit(&team->unheard[peer], (unsigned char)units, memory_order_relaxed);
    return units < UNITS_BETWEEN_PROBES;
}

typedef enum { FLOW_THROTTLED, FLOW_PROBED, FLOW_NO_MEMORY } flow_t;

/* Sends the probe that is due for a message of so many bytes, if the throttle allows. */
flow_t flow_probe(const lane_t *lane, int peer, size_t bytes, envelope_t envelope,
                  const char *content, size_t content_bytes);

/* When the engine closes, after its detached sends. */
void flow_free(void);

#endif
