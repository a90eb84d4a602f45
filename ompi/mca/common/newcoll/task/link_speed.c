#include "ompi/mca/common/newcoll/task/link_speed.h"

#include "ompi/mca/common/newcoll/data/pool.h"
#include "ompi/mca/common/newcoll/runtime/settings.h"
#include "ompi/mca/common/newcoll/task/forms.h"
#include "ompi/mca/common/newcoll/team/override.h"

/* A smaller call is one segment on any link. Where nobody knows the size, the calls are counted. */
enum { LARGE_CALL = 64 << 10, UNSIZED_CALLS = 4 };

/* A slow link shows in the first round, and would make more of them dear. */
enum { PROBE_BYTES = 512 << 10, ROUNDS = 8, MOST_PROBING_NS = 8000000 };

enum { MOST_DOUBLINGS = 4 };

/* The first byte of each message from the rank that measures. */
typedef enum { PROBE_END, PROBE_MORE } probe_t;

bool link_speed_heeds(const task_t *task)
{
    const call_t *call = &task->call;
    const team_t *team = task->home->team;

    if (team->link_is_known || team->layout.nodes == 1 || team->remote_size ||
        settings.link_is_given || call_row(call)->effect == EFFECT_SYNC)
        return false;
    if (kind_is_sized(call_kind(call)))
        return call_facts(call).values[FACT_TOTAL] >= LARGE_CALL;
    return call_row(call)->partners == PARTNERS_ALL && !operation_has_root(call->operation);
}

bool link_speed_is_due(const task_t *task)
{
    return link_speed_heeds(task) && (kind_is_sized(call_kind(&task->call)) ||
                                      ++task->home->team->unsized_calls == UNSIZED_CALLS);
}

static int pass(const team_t *team, way_t way, int peer, char *buffer, size_t bytes)
{
    set_tags_t *tags = team->set_tags;
    bool out = way == WAY_OUT;

    for (ompi_request_t *note = NULL; tags && !set_tags_are_known(tags, peer, out);
         opal_progress()) {
        int error = set_tags_advance(tags, &team->set, peer, out, &note);

        if (error != OMPI_SUCCESS)
            return error;
    }

    int rank = team_comm_rank(team, peer);
    int tag = team->own.first_tag -
              (tags ? set_tags_of(tags, peer, out) : team->lanes[LANE_BLOCKING].tag);
    if (way == WAY_IN)
        return MCA_PML_CALL(
            recv(buffer, bytes, MPI_BYTE, rank, tag, team->own.comm, MPI_STATUS_IGNORE));
    return MCA_PML_CALL(
        send(buffer, bytes, MPI_BYTE, rank, tag, MCA_PML_BASE_SEND_STANDARD, team->own.comm));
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

    *buffer = PROBE_MORE;
    for (int round = 0; round < ROUNDS && (round < 2 || clock_nanoseconds() < end); round++) {
        empty = min_size(empty, round_trip(team, peer, buffer, 1));
        full = min_size(full, round_trip(team, peer, buffer, PROBE_BYTES));
    }

    size_t idle_bytes = empty * PROBE_BYTES / max_size(full - min_size(empty, full), 1);
    size_t by_default = (size_t)DEFAULT_LATENCY_NS * DEFAULT_BANDWIDTH_MBIT / 8000;
    return (uint8_t)min_int(ceil_log2(idle_bytes / by_default), MOST_DOUBLINGS);
}

static void probe(const team_t *team, int peer, char *buffer, uint8_t *doublings)
{
    static _Atomic int known = -1;

    if (team->rank == peer) {
        while (pass(team, WAY_IN, 0, buffer, PROBE_BYTES) == OMPI_SUCCESS && *buffer == PROBE_MORE)
            pass(team, WAY_OUT, 0, buffer, 0);
        return;
    }
    if (known < 0)
        known = measure(team, peer, memset(buffer, 0, PROBE_BYTES));
    *doublings = (uint8_t)known;
    *buffer = PROBE_END;
    pass(team, WAY_OUT, peer, buffer, 1);
}

int link_speed_find(team_t *team)
{
    int peer = layout_member(&team->layout, 1, 0);
    uint8_t doublings = 0;

    team->link_is_known = true;
    if (team->rank == 0 || team->rank == peer) {
        char *buffer = pool_take(PROBE_BYTES);

        if (!buffer)
            return MPI_ERR_NO_MEM;
        probe(team, peer, buffer, &doublings);
        pool_give(buffer, PROBE_BYTES);
    }

    int error = newcoll_run(
        team, &(newcoll_call_t){OP_BCAST, .auxiliary = true, .receive = {&doublings, 1, MPI_BYTE}});
    counters.totals[COUNTER_LINK_LATENCY] = (uint64_t)DEFAULT_LATENCY_NS << doublings;
    if (error)
        return error;
    return team_set_latency(team, (size_t)DEFAULT_LATENCY_NS << doublings) ? MPI_SUCCESS
                                                                           : MPI_ERR_NO_MEM;
}
