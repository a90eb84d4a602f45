/* Lowering turns a small plan into a flat list of moves, which one thread makes one after another.
 *
 * The moves send and receive the plan's own messages, so each rank decides for itself whether to
 * lower. A lowered plan is one piece of the caller's memory. It holds no pointer, so it outlives
 * its plan and may be copied, and any number of threads may read it.
 */
#ifndef NEWCOLL_PLAN_LOWERING_H
#define NEWCOLL_PLAN_LOWERING_H

#include "core/plan/stepping.h"

/* A mailbox has at least so many cells. */
enum { FEWEST_CELLS = 4 };

/* How one rank reaches its peers. */
typedef struct {
    /* For each of the first `count` peers, its number in the channel. A peer with a negative one
     * is reached through the PML, as are all further peers. */
    const int *members;
    int count;
    int most_readers; /* of one message in the ring */
    size_t cell_room; /* a longer message goes through the ring */
    size_t chunk;     /* the most that goes through the ring in one piece */
    size_t ring_bytes;
} transport_facts_t;

/* Negative for a peer that is reached through the PML. */
static inline int transport_member(const transport_facts_t *transports, int peer)
{
    return peer < transports->count ? transports->members[peer] : -1;
}

typedef enum {
    MOVE_PUT, /* this and a share end at once, if the channel has room */
    MOVE_SHARE,
    MOVE_GET,      /* the gets wait for their message */
    MOVE_GET_LEFT, /* the message is that operand; it waits in its place if it comes in pieces */
    MOVE_GET_RIGHT,
    MOVE_COPY,
    MOVE_REDUCE,
    MOVE_SEND, /* these three use the PML; a send starts here, and ends in MOVE_FINISH_SEND */
    MOVE_RECEIVE,
    MOVE_FINISH_SEND,
    MOVE_END
} move_kind_t;

/* A put's or a copy's source is on the left. */
typedef enum { PLACE_TARGET, PLACE_LEFT, PLACE_RIGHT, PLACE_COUNT } place_t;

/* Each place is an offset in the input, the output or the scratch, never in SPACE_BY_NODE. One that
 * the move does not use lies in the scratch. */
typedef struct {
    uint8_t kind, spaces[PLACE_COUNT];
    uint32_t bytes;
    int peer; /* a member, or on the PML the plan's peer; for a share, see move_readers */
    union {
        int readers; /* of a share */
        int send;    /* its number among the run's on the PML, which is under WINDOW */
    };
    ptrdiff_t offsets[PLACE_COUNT];
} move_t;

/* The places that lowering adds to the scratch start at multiples of this. */
enum { LOWERED_ALIGNMENT = 16 };

typedef struct {
    size_t scratch_bytes;
    bool uses_channel, uses_pml;
    move_t moves[]; /* up to MOVE_END; the readers of the shares follow */
} lowered_t;

/* The members that a share goes to. */
static inline const int *move_readers(const lowered_t *lowered, const move_t *share)
{
    return (const int *)lowered + share->peer;
}

/* The exact size of the plan, lowered. It is 0 if the plan is not small enough, or if one of its
 * ranges in SPACE_BY_NODE is not one run of the output. */
size_t lowered_bytes(const plan_t *plan, const transport_facts_t *transports);

/* `lowered` has room for `bytes`, which is what lowered_bytes gave, and is not 0. The offsets are
 * those of the plan's packed spaces, so buffers that are flat need nothing more. */
void lower(lowered_t *lowered, size_t bytes, const plan_t *plan,
           const transport_facts_t *transports);

/* Says how far a range of the input or output lies from that buffer's origin. False if the range is
 * not one run of memory. */
typedef bool (*locator_t)(void *context, range_t range, ptrdiff_t *offset);

/* For buffers with gaps between their blocks: makes each offset in the input or output one from the
 * buffer's origin. False as soon as `locate` is, and the moves are then of no use. */
bool lowered_rebind(lowered_t *lowered, locator_t locate, void *context);

#endif
