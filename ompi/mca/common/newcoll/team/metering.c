/* How a team appears in the job's record. */
#include "ompi/mca/common/newcoll/team/team.h"

/* Communicators with no rank in common may have the same key. The sum over the members is the same
 * in both groups of an inter-communicator. */
static uint64_t identify(const team_t *team)
{
    uint64_t id = team->key;

    for (int peer = 0; peer < team_peers(team); peer++) {
        opal_process_name_t name = team_peer_name(team, peer);
        const uint64_t words[] = {name.vpid, name.jobid};

        id += hash_words(words, sizeof words);
    }
    return id;
}

void team_start_metering(team_t *team)
{
    if (!metering.is_on)
        return;

    const stored_communicator_t described = {.id = identify(team),
                                             .ranks = (uint32_t)team->size,
                                             .remote_ranks = (uint32_t)team->remote_size,
                                             .nodes = (uint32_t)team->layout.nodes,
                                             .most_on_a_node = (uint32_t)team->layout.widest};
    team->meter = meter_new(&described, team->remote.comm,
                            (call_t){.rank = team->rank,
                                     .size = team->size,
                                     .remote_size = team->remote_size,
                                     .neighbours = &team->neighbours});
}
