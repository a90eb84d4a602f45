/* A team: the ranks of a communicator or of an OpenSHMEM set, and what their calls share.
 *
 * Steps name a *peer* by its rank in the own group, and those of the remote group after them.
 */
#ifndef NEWCOLL_ENGINE_TEAM_TEAM_H
#define NEWCOLL_ENGINE_TEAM_TEAM_H

#include "core/rules/policy.h"
#include "ompi/mca/common/newcoll/openmpi/communicators.h"
#include "ompi/mca/common/newcoll/record/meter.h"
#include "ompi/mca/common/newcoll/runtime/counters.h"
#include "ompi/mca/common/newcoll/runtime/node.h"
#include "ompi/mca/common/newcoll/runtime/settings.h"
#include "ompi/mca/common/newcoll/team/cache.h"
#include "ompi/mca/common/newcoll/team/interface.h"
#include "ompi/mca/common/newcoll/team/lanes.h"

/* Where the messages to one group go. */
typedef struct {
    ompi_communicator_t *comm;
    int first_tag; /* tags count down from here */
} route_t;

typedef struct team {
    int rank, size, remote_size;
    bool on_channel;   /* all its messages are, and it has one node */
    bool shares_heaps; /* this rank has mapped the symmetric heaps of the others */
    /* This rank has left out a message that a peer expects, or will not take one that it gets.
     * Later calls would meet the wrong messages, so they all fail. */
    atomic_bool out_of_step;
    bool link_is_known; /* see link_speed.h */
    form_t blocking_form;
    const policy_t *policy;
    meter_t *meter; /* NULL unless the job keeps a record */
    cache_t cache;
    lane_t blocking;
    neighbours_t neighbours; /* from team_find_neighbours on */

    message_key_t key;
    route_t own, remote;
    number_pool_t numbers; /* of a communicator; those below them go by a request's count */
    newcoll_set_t set;     /* for a communicator: all its ranks, and no heap */
    const char *override;
    newcoll_taker_t *taker; /* NULL for a set */
    layout_t layout;        /* of the own group */
    int *members;           /* of the channel, for each peer */
    atomic_uchar *unheard;  /* for each peer: see flow.h */

    unsigned unsized_calls;
    uint64_t turns;       /* nonblocking calls so far */
    uint64_t persistents; /* requests so far */
    uint64_t *partials;   /* and of those between groups with a root, for each root */
} team_t;

/* A team's policy changes at one point in the order of its calls, where an unordered one has no
 * place. */
static inline const policy_t *team_policy(const team_t *team, const newcoll_call_t *call)
{
    return call->unordered ? &settings.policy : team->policy;
}

static inline int team_peers(const team_t *team)
{
    return team->size + team->remote_size;
}

/* A peer's rank in the communicator of its route. */
static inline int team_comm_rank(const team_t *team, int peer)
{
    return peer < team->size ? team->set.first + peer * team->set.stride : peer - team->size;
}

static inline opal_process_name_t team_peer_name(const team_t *team, int peer)
{
    int rank = team_comm_rank(team, peer);

    return peer < team->size ? comm_own_process(team->own.comm, rank)
                             : comm_remote_process(team->remote.comm, rank);
}

/* The communicator that the user called on. */
static inline ompi_communicator_t *team_comm(const team_t *team)
{
    return team->remote_size ? team->remote.comm : team->own.comm;
}

static inline const char *team_comm_name(const team_t *team)
{
    return comm_name(team_comm(team));
}

/* Whether the PML may reorder the team's messages. Each must then be matched before the next. */
static inline bool team_may_overtake(const team_t *team)
{
    return !team->on_channel &&
           (compat_may_overtake(team->own.comm) || compat_may_overtake(team_comm(team)));
}

/* NO_MEMBER for a peer that is reached through the PML. */
static inline int team_member(const team_t *team, int peer)
{
    return team->members[peer];
}

/* For a failure that keeps this rank from playing its part in a call. Returns the error class. */
static inline int team_fall_out_of_step(team_t *team, int error)
{
    team->out_of_step = true;
    return error;
}

/* Gives the team its meter, if the job keeps a record. */
void team_start_metering(team_t *team);

/* Reads the communicator's topology. False when memory is exhausted. */
bool team_find_neighbours(team_t *team);

#endif
