#include "ompi/mca/common/newcoll/team/lanes.h"

#include "core/base/memory.h"
#include "ompi/mca/common/newcoll/runtime/say.h"
#include "ompi/mca/common/newcoll/team/team.h"

/* Marks the key of a persistent request that has a root in one of two groups. */
#define KEY_OF_PARTIAL ((message_key_t)1 << (LANE_BITS - 1))

lane_t lane_numbered(team_t *team, int number)
{
    return (lane_t){.team = team, .key = team->key ^ (message_key_t)number, .number = number};
}

/* Open MPI may not call a component on the rest of the root's group. */
static bool is_partial(const team_t *team, const newcoll_call_t *call)
{
    return team->remote_size && operation_has_root(call->operation);
}

lane_t lane_next(team_t *team, const newcoll_call_t *call)
{
    if (call->unordered || is_partial(team, call))
        return lane_numbered(team, call->unordered ? LANE_UNORDERED : LANE_PARTIAL);

    lane_t lane = lane_numbered(team, LANE_FIRST_IN_TURN + (int)(team->turns % LANES_IN_TURN));
    lane.watch.calls = team->turns++ / LANES_IN_TURN;
    return lane;
}

/* Where a rank stands when both groups are listed in an order that both know. */
static size_t place_in_both(const team_t *team, int peer)
{
    opal_process_name_t own = team_peer_name(team, 0), other = team_peer_name(team, team->size);

    if (opal_compare_proc(own, other) < 0)
        return (size_t)peer;
    return (size_t)(peer < team->size ? peer + team->remote_size : peer - team->size);
}

/* Only those with the same root are made by the same ranks, so each root has a count of its own. */
static bool count_partial(team_t *team, const newcoll_call_t *call, uint64_t *lane_bits)
{
    size_t ranks = (size_t)team_peers(team);
    size_t root =
        place_in_both(team, call->root == MPI_ROOT ? team->rank : team->size + call->root);

    if (!team->partials && !(team->partials = memory_calloc(ranks * sizeof *team->partials)))
        return false;
    *lane_bits = KEY_OF_PARTIAL | (team->partials[root]++ * ranks + root) % KEY_OF_PARTIAL;
    return true;
}

int lane_make(lane_t *lane, team_t *team, const newcoll_call_t *call)
{
    uint64_t lane_bits;

    *lane = (lane_t){.team = team};
    if (!is_partial(team, call))
        lane_bits = LANE_COUNT + team->persistents++;
    else if (!count_partial(team, call, &lane_bits))
        return MPI_ERR_NO_MEM;
    lane->key = team->key ^ lane_bits;
    if (lane_bits < (uint64_t)team->numbers.first)
        lane->number = (int)lane_bits;
    if (lane->number || team->on_channel)
        return MPI_SUCCESS;

    int error = noted_new(&lane->noted, &team->numbers, team_peers(team));
    if (error == MPI_ERR_OTHER)
        newcoll_say("this PML has tags for %d more persistent requests at once on a communicator, "
                    "after its first %d; free some, or use another PML",
                    team->numbers.count, team->numbers.first - LANE_COUNT);
    return error;
}

void lane_free(lane_t *lane)
{
    noted_free(lane->noted);
    lane->noted = NULL;
}

static inline envelope_t envelope_of(const team_t *team, int peer, int number)
{
    const route_t *route = peer < team->size ? &team->own : &team->remote;

    return (envelope_t){route->comm, team_comm_rank(team, peer),
                        route->first_tag - TAGS_PER_NUMBER * number};
}

static __attribute__((noinline)) int address_by_notes(const lane_t *lane, int peer, way_t way,
                                                      envelope_t *envelope)
{
    noted_t *noted = lane->noted;
    envelope_t notes = envelope_of(lane->team, peer, NUMBER_OF_NOTES);
    int error = MPI_SUCCESS;

    if (way == WAY_OUT && !noted->peers[peer].told)
        error = noted_tell(noted, lane->key, peer, notes);
    else if (way == WAY_IN && noted->peers[peer].number == NUMBER_OF_NOTES)
        error = noted_listen(noted, lane->key, peer, notes);

    int number = way == WAY_OUT ? noted->own : noted->peers[peer].number;
    *envelope = error || number == NUMBER_OF_NOTES ? (envelope_t){0}
                                                   : envelope_of(lane->team, peer, number);
    return error;
}

int lane_address(const lane_t *lane, int peer, way_t way, envelope_t *envelope)
{
    if (lane->noted)
        return address_by_notes(lane, peer, way, envelope);
    *envelope = envelope_of(lane->team, peer, lane->number);
    return MPI_SUCCESS;
}
