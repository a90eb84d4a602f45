#include "ompi/mca/common/newcoll/task/link_speed.h"

#include "ompi/mca/common/newcoll/data/pool.h"
#include "ompi/mca/common/newcoll/exec/message.h"
#include "ompi/mca/common/newcoll/exec/staging.h"
#include "ompi/mca/common/newcoll/task/forms.h"
#include "ompi/mca/common/newcoll/task/waiting.h"
#include "ompi/mca/common/newcoll/team/override.h"

/* A smaller call is one segment on any link. Where nobody knows the size, the calls are counted. */
enum { LARGE_CALL = 64 << 10, UNSIZED_CALLS = 4 };

/* A slow link shows in the first round, and would make more of them dear. */
enum { PROBE_BYTES = 512 << 10, ROUNDS = 8, MOST_PROBING_NS = 8000000 };

enum { MOST_DOUBLINGS = 4 };

/* The lengths of the other messages from the rank that measures. */
enum { SHORT_PROBE = 1, LAST_PROBE = 2 };

bool link_speed_heeds(const team_t *team, const call_t *call)
{
    if (team->link_is_known || team->layout.nodes == 1 || team->remote_size ||
        settings.link_is_given || call_row(call)->effect == EFFECT_SYNC)
        return false;
    if (kind_is_sized(call_kind(call)))
        return call_facts(call).values[FACT_TOTAL] >= LARGE_CALL;
    return call_row(call)->partners == PARTNERS_ALL && !operation_has_root(call->operation);
}

__attribute__((noinline)) bool link_speed_is_due(team_t *team, const call_t *call)
{
    return link_speed_heeds(team, call) &&
           (kind_is_sized(call_kind(call)) || ++team->unsized_calls == UNSIZED_CALLS);
}

/* Returns the bytes received. It makes do without a buffer, since no byte matters. */
static size_t pass(const team_t *team, way_t way, int peer, char *buffer, size_t bytes)
{
    message_t message = {.lane = &team->blocking,
                         .peer = peer,
                         .way = way,
                         .bytes = bytes,
                         .data = buffer ? buffer : staging_sink()};
    patience_t patience = {0};

    while (message_advance(&message, (turn_t){true, true}) != PROGRESS_DONE)
        wait_a_little(&patience, true);
    return message.error ? LAST_PROBE : message.done;
}

static uint64_t round_trip(const team_t *team, int peer, char *buffer, size_t bytes)
{
    uint64_t began = clock_nanoseconds();

    pass(team, WAY_OUT, peer, buffer, bytes);
    pass(team, WAY_IN, peer, buffer, 0);
    return clock_nanoseconds() - began;
}

/* A long message costs a round trip before its bytes flow. Returns how often the bytes that could
 * have flowed meanwhile are twice those of the default link. */
static uint8_t measure(const team_t *team, int peer, char *buffer)
{
    uint64_t empty = UINT64_MAX, full = UINT64_MAX, end = clock_nanoseconds() + MOST_PROBING_NS;

    for (int round = 0; round < ROUNDS && (round < 2 || clock_nanoseconds() < end); round++) {
        empty = min_size(empty, round_trip(team, peer, buffer, SHORT_PROBE));
        full = min_size(full, round_trip(team, peer, buffer, PROBE_BYTES));
    }

    size_t idle_bytes = empty * PROBE_BYTES / max_size(full - min_size(empty, full), 1);
    size_t by_default = (size_t)DEFAULT_LATENCY_NS * DEFAULT_BANDWIDTH_MBIT / 8000;
    return (uint8_t)min_int(ceil_log2(idle_bytes / by_default), MOST_DOUBLINGS);
}

uint8_t link_speed_measure(team_t *team)
{
    static _Atomic int known = -1;
    int peer = layout_member(&team->layout, 1, 0);

    team->link_is_known = true;
    if (team->rank != 0 && team->rank != peer)
        return 0;

    char *buffer = pool_take(PROBE_BYTES);
    if (team->rank == peer) {
        while (pass(team, WAY_IN, 0, buffer, PROBE_BYTES) != LAST_PROBE)
            pass(team, WAY_OUT, 0, buffer, 0);
    } else {
        if (buffer)
            memset(buffer, 0, known < 0 ? PROBE_BYTES : LAST_PROBE);
        if (known < 0)
            known = measure(team, peer, buffer);
        pass(team, WAY_OUT, peer, buffer, LAST_PROBE);
    }
    pool_give(buffer, PROBE_BYTES);
    return team->rank == 0 ? (uint8_t)known : 0;
}

int link_speed_adopt(team_t *team, uint8_t doublings)
{
    counters.totals[COUNTER_LINK_LATENCY] = (uint64_t)DEFAULT_LATENCY_NS << doublings;
    if (!team_set_latency(team, (size_t)DEFAULT_LATENCY_NS << doublings))
        return team_fall_out_of_step(team, MPI_ERR_NO_MEM);
    return MPI_SUCCESS;
}
