/* A team, and its lanes.
 *
 * A lane is one order of calls that all ranks follow, with its own tag. The blocking calls have
 * one, the nonblocking calls take several in turn, and each persistent request has its own. One
 * call runs in a lane at a time, and whoever runs it may change the lane.
 */
#ifndef NEWCOLL_ENGINE_TEAM_TEAM_H
#define NEWCOLL_ENGINE_TEAM_TEAM_H

#include "core/rules/policy.h"
#include "ompi/mca/common/newcoll/data/call.h"
#include "ompi/mca/common/newcoll/runtime/counters.h"
#include "ompi/mca/common/newcoll/runtime/node.h"
#include "ompi/mca/common/newcoll/runtime/settings.h"
#include "ompi/mca/common/newcoll/team/interface.h"
#include "ompi/mca/common/newcoll/team/tags.h"

enum { LANES_IN_TURN = 16 };

/* A lane's number is also its tag. Those of persistent requests follow. */
enum {
    LANE_BLOCKING,
    LANE_UNORDERED, /* see newcoll_call_t */
    LANE_PARTIAL,   /* nonblocking calls that some ranks may not make, and so cannot count */
    LANE_FIRST_IN_TURN,
    LANE_COUNT = LANE_FIRST_IN_TURN + LANES_IN_TURN
};

struct request;
struct small_call;
struct repeat;

/* A lane's present call, while stalls are watched. */
typedef struct {
    uint64_t calls; /* that all ranks count, this one too if it `counts` */
    uint64_t since; /* it last moved; 0 if just now */
    operation_t operation;
    bool counts, said;
} watch_t;

typedef struct lane {
    newcoll_team_t *team;
    message_key_t key; /* on the channel */
    int tag;         /* on the PML, counted from the team's first; what this rank receives under */
    int *their_tags; /* what each peer receives under, if that differs */

    watch_t watch;

    /* Guarded by the progress lock. */
    struct request *first, *last;
    struct lane *next;
} lane_t;

/* Where the messages to one group go. */
typedef struct {
    ompi_communicator_t *comm;
    int first_tag; /* tags count down from here */
} route_t;

typedef struct team {
    int rank, size, remote_size;
    bool on_channel;   /* all its messages are, and it has one node */
    bool is_pair;      /* two ranks that can each copy half of a message, on a core of its own */
    bool shares_heaps; /* and with no system call */
    form_t blocking_form;
    const policy_t *policy;
    struct small_call **small_calls; /* a hash table, guarded by the node's lock */
    size_t small_mask;
    struct repeat *repeats;  /* short cuts to some of them, under the same lock */
    neighbours_t neighbours; /* from team_find_neighbours on */

    route_t own, remote;
    newcoll_set_t set;    /* for a communicator: all its ranks, and no heap */
    set_tags_t *set_tags; /* only for a set that uses the PML */
    uint64_t serial;      /* no other team of this process ever has the same */
    const char *override;
    layout_t layout;       /* of the own group */
    int *members;          /* of the channel, for each rank of the own group */
    atomic_uchar *unheard; /* for each peer: how much went there since it was known to keep up */

    bool link_is_known; /* see link_speed.h */
    unsigned unsized_calls;

    unsigned turns;          /* nonblocking calls so far */
    uint64_t persistents;    /* requests so far */
    atomic_uchar *live_tags; /* a bit for each persistent request, which any thread may free */
    size_t last_tag;
    lane_t lanes[LANE_COUNT];
} team_t;

/* A team's policy changes at one point in the order of its calls, where an unordered one has no
 * place. */
static inline const policy_t *team_policy(const team_t *team, const newcoll_call_t *call)
{
    return call->unordered ? &settings.policy : team->policy;
}

/* The rank in `own.comm` of a rank in the own group. */
static inline int team_comm_rank(const team_t *team, int rank)
{
    return set_pe(&team->set, rank);
}

/* A message of one chunk has its two copies through the ring one after the other. Where both ranks
 * are idle, they may be quicker to copy half each. */
static inline bool team_may_halve(const team_t *team, size_t bytes)
{
    return team->is_pair && bytes > 0 && bytes >= settings.single_copy_min;
}

/* Whether a message from a root, which lies at `data`, is quicker to copy between the two heaps
 * than through the ring. */
static inline bool team_copies_between_heaps(const team_t *team, const void *data, size_t bytes)
{
    return team->shares_heaps && team_may_halve(team, bytes) &&
           (uintptr_t)data - (uintptr_t)team->set.heap.base < team->set.heap.bytes;
}

/* The communicator that the user called on. */
static inline ompi_communicator_t *team_comm(const team_t *team)
{
    return team->remote_size ? team->remote.comm : team->own.comm;
}

static inline const char *team_comm_name(const team_t *team)
{
    const char *name = team_comm(team)->c_name;

    return name && *name ? name : "a communicator without a name";
}

/* NO_MEMBER for a plan's peer that is reached through the PML. */
static inline int team_member(const team_t *team, int peer)
{
    return peer < team->size ? team->members[peer] : NO_MEMBER;
}

/* Reads the communicator's topology. False when memory is exhausted. */
bool team_find_neighbours(team_t *team);

/* For a nonblocking call that all ranks which take part are making. */
lane_t *team_next_lane(team_t *team, const newcoll_call_t *call);

/* A persistent request's lane. Requests are numbered as they are made, which gives each a key, and
 * the first ones a tag. Ranks free them at different times, so a later one cannot know of a tag
 * that is free everywhere: each rank takes one of its own, and tells its peers. */
typedef struct {
    lane_t lane;
    bool tells_tags;
    int own_tag; /* NO_TAG if none was left */
} own_lane_t;

enum { NO_TAG = -1 };

/* Returns an error class; team_free_lane is due either way. */
int team_make_lane(team_t *team, const newcoll_call_t *call, own_lane_t *own);
void team_free_lane(own_lane_t *own);

/* How many tags a communicator's lanes need. */
int lanes_tag_count(void);

#endif
