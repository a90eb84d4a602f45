/* A lane is one order of calls that all ranks of a team follow. It has a key on the channel, and a
 * number that gives its tags on the PML (see tags.h).
 *
 * The blocking calls have one lane, the nonblocking calls take several in turn, and each persistent
 * request has its own. One call runs in a lane at a time. A lane_t is only a name: each nonblocking
 * request carries a copy, so a lane with no call costs nothing.
 */
#ifndef NEWCOLL_ENGINE_TEAM_LANES_H
#define NEWCOLL_ENGINE_TEAM_LANES_H

#include "core/plan/stepping.h"
#include "core/shm/channel.h"
#include "ompi/mca/common/newcoll/data/call.h"
#include "ompi/mca/common/newcoll/team/tags.h"

enum { LANES_IN_TURN = 16 };

/* Their numbers. Those of persistent requests follow. */
enum {
    LANE_BLOCKING = NUMBER_OF_NOTES + 1,
    LANE_UNORDERED, /* see newcoll_call_t */
    LANE_PARTIAL,   /* nonblocking calls that some ranks may not make, and so cannot count */
    LANE_FIRST_IN_TURN,
    LANE_COUNT = LANE_FIRST_IN_TURN + LANES_IN_TURN
};

/* A key is a lane's own bits below those that name its team. */
enum { LANE_BITS = 40 };

/* A lane's present call, while stalls are watched. */
typedef struct {
    uint64_t calls; /* that all ranks count, this one too if it `counts` */
    uint64_t since; /* it last moved; 0 if just now */
    operation_t operation;
    bool counts, said;
} watch_t;

struct team;

typedef struct {
    struct team *team;
    message_key_t key;
    int number;
    noted_t *noted; /* NULL if `number` holds on all ranks */
    watch_t watch;
} lane_t;

/* One of those below LANE_COUNT. */
lane_t lane_numbered(struct team *team, int number);

/* For a nonblocking call that all ranks which take part are making. */
lane_t lane_next(struct team *team, const newcoll_call_t *call);

/* For a persistent request, likewise. Returns an error class. */
int lane_make(lane_t *lane, struct team *team, const newcoll_call_t *call);
void lane_free(lane_t *lane);

/* The envelope of the lane's messages to or from a peer, with the first tag of its pair. That has
 * no communicator while the peer's note is awaited. Returns an error class. */
int lane_address(const lane_t *lane, int peer, way_t way, envelope_t *envelope);

#endif
