#include <limits.h>

#include "ompi/mca/common/newcoll/runtime/say.h"
#include "ompi/mca/common/newcoll/runtime/settings.h"
#include "ompi/mca/common/newcoll/team/team.h"

static size_t most_persistent(void)
{
    return settings.tag_count - 2;
}

/* The tags that ranks take for themselves follow those that go by a request's number. */
static size_t first_own_tag(void)
{
    return LANE_COUNT + most_persistent();
}

int lanes_tag_count(void)
{
    return (int)(first_own_tag() + most_persistent());
}

/* Open MPI may not call a component on the rest of the root's group. */
static bool is_partial(const team_t *team, const newcoll_call_t *call)
{
    return team->remote_size && operation_has_root(call->operation);
}

lane_t *team_next_lane(team_t *team, const newcoll_call_t *call)
{
    if (call->unordered || is_partial(team, call))
        return &team->lanes[call->unordered ? LANE_UNORDERED : LANE_PARTIAL];
    return &team->lanes[LANE_FIRST_IN_TURN + team->turns++ % LANES_IN_TURN];
}

static unsigned char bit_of(size_t index)
{
    return (unsigned char)(1U << index % CHAR_BIT);
}

static int take_tag(team_t *team, int *tag)
{
    if (!team->live_tags)
        team->live_tags = calloc(most_persistent() / CHAR_BIT + 1, sizeof *team->live_tags);
    if (!team->live_tags)
        return MPI_ERR_NO_MEM;
    for (size_t tried = 0; tried < most_persistent(); tried++) {
        size_t next = team->last_tag = (team->last_tag + 1) % most_persistent();

        if (!(atomic_fetch_or(&team->live_tags[next / CHAR_BIT], bit_of(next)) & bit_of(next))) {
            *tag = (int)(first_own_tag() + next);
            return MPI_SUCCESS;
        }
    }
    if (team->rank == 0)
        newcoll_say("a communicator has room for %zu persistent requests; free some, or raise "
                    "coll_newcoll_tag_count",
                    most_persistent());
    return MPI_ERR_OTHER;
}

/* A root between groups has no messages in its own, whose other ranks do not count the request. The
 * two groups' numbers therefore differ. */
int team_make_lane(team_t *team, const newcoll_call_t *call, own_lane_t *own)
{
    uint64_t number = team->persistents;

    team->persistents += call->root != MPI_ROOT;
    *own = (own_lane_t){.lane = {team, team->lanes[LANE_BLOCKING].key ^ (LANE_COUNT + number)},
                        .tells_tags = team->remote_size || number >= most_persistent(),
                        .own_tag = NO_TAG};

    int error = take_tag(team, &own->own_tag);
    own->lane.tag = own->tells_tags ? own->own_tag : (int)(LANE_COUNT + number);
    return error;
}

void team_free_lane(own_lane_t *own)
{
    size_t index = (size_t)own->own_tag - first_own_tag();

    if (own->own_tag != NO_TAG)
        own->lane.team->live_tags[index / CHAR_BIT] &= (unsigned char)~bit_of(index);
    free(own->lane.their_tags);
}
