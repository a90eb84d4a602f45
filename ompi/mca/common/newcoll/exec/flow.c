#include "ompi/mca/common/newcoll/exec/flow.h"

#include "core/base/throttle.h"
#include "ompi/mca/common/newcoll/data/pool.h"
#include "ompi/mca/common/newcoll/team/detached.h"

/* A sender that has this many unmatched probes is too far ahead. */
enum { MOST_UNMATCHED = 2 };

/* It sees its receiver take only one message in many, and so has to be more patient. */
enum { LEAST_DOUBLINGS = 3 };

/* The probes of a team's blocking calls, or of its requests, to one peer, while any is unmatched.
 */
typedef struct {
    queued_t queued;
    uint32_t sent, matched;
    throttle_t throttle;
} backlog_t;

static struct {
    opal_mutex_t lock;
    queues_t by_peer;
} backlogs = {.lock = OPAL_MUTEX_STATIC_INIT};

static void count_match(void *context)
{
    backlog_t *backlog = context;

    OPAL_THREAD_LOCK(&backlogs.lock);
    bool cleared = ++backlog->matched == backlog->sent;
    if (cleared)
        queues_remove(&backlogs.by_peer, &backlog->queued);
    OPAL_THREAD_UNLOCK(&backlogs.lock);
    if (cleared)
        pool_give((char *)backlog, sizeof *backlog);
}

/* A team's requests count together, or each of their lanes would add to the lead. */
static backlog_t *find_or_add(const lane_t *lane, int peer)
{
    const uint64_t parts[] = {lane->team->key, lane == &lane->team->blocking, (uint64_t)peer};
    uint64_t key = hash_bytes(HASH_SEED, parts, sizeof parts);
    backlog_t *backlog = (backlog_t *)queues_first(&backlogs.by_peer, key);

    if (!backlog && (backlog = (backlog_t *)pool_take(sizeof *backlog))) {
        *backlog = (backlog_t){.throttle.doublings = LEAST_DOUBLINGS};
        queues_append(&backlogs.by_peer, &backlog->queued, key);
    }
    return backlog;
}

/* One probe lets all the messages up to the next go, and pays for them. */
static bool admit(backlog_t *backlog, size_t bytes)
{
    if (backlog->sent - backlog->matched >= MOST_UNMATCHED) {
        uint64_t now = clock_nanoseconds();
        size_t messages = divide_up(UNITS_BETWEEN_PROBES, 1 + bytes / UNIT_BYTES);

        if (!throttle_allows(&backlog->throttle, backlog->matched, now))
            return false;
        throttle_charge(&backlog->throttle, messages, messages * bytes, now);
    }
    backlog->sent++;
    return true;
}

flow_t flow_probe(const lane_t *lane, int peer, size_t bytes, envelope_t envelope,
                  const char *content, size_t content_bytes)
{
    OPAL_THREAD_LOCK(&backlogs.lock);
    backlog_t *backlog = find_or_add(lane, peer);
    bool admitted = backlog && admit(backlog, bytes);
    OPAL_THREAD_UNLOCK(&backlogs.lock);
    if (!admitted)
        return backlog ? FLOW_THROTTLED : FLOW_NO_MEMORY;
    atomic_store_explicit(&lane->team->unheard[peer], 0, memory_order_relaxed);
    if (detached_send(envelope, content, content_bytes, (witness_t){count_match, backlog}) ==
        MPI_SUCCESS)
        return FLOW_PROBED;
    count_match(backlog);
    return FLOW_NO_MEMORY;
}

void flow_free(void)
{
    queues_free(&backlogs.by_peer, NULL);
}
