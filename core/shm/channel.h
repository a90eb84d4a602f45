/* The on-node channel: messages between the processes of a node, through shared memory.
 *
 * Each member makes one *arena*, which its peers map. It holds a mailbox to each of them, and one
 * ring for payloads too large for a mailbox's cell. A large message may instead be *offered*: the
 * reader then copies it straight out of the writer's memory. Or the two agree on a *detour*, and
 * their callers carry it by means of their own.
 *
 * All communicators share the channel. A message has a *key*, and those with one key between two
 * members arrive in order. A reader that is slow to ask for one key holds up no other.
 *
 * No transfer waits. A member has at most one under way for each peer, key and direction. After
 * channel_allow_threads, any thread may advance one: a lock for each direction is then held for
 * the copy of one chunk at most, which includes the transfer's `stream`.
 */
#ifndef NEWCOLL_SHM_CHANNEL_H
#define NEWCOLL_SHM_CHANNEL_H

#include "core/shm/board.h"
#include "core/shm/mapping.h"

/* Payloads are aligned to PIECE_UNIT, and chunks are multiples of it. */
enum { MOST_READERS = 32, PIECE_UNIT = 16 };

/* The top bit is the channel's own. */
typedef uint64_t message_key_t;

/* Of one arena. Members may differ in all but the first. */
typedef struct {
    int members;
    uint32_t cells;    /* in a mailbox: a power of two */
    size_t cell_bytes; /* a payload that fits needs no ring */
    size_t ring_bytes; /* a power of two */
    size_t chunk;      /* the most that one cell stands for: a quarter of the ring at most */
} geometry_t;

/* Memory of this process that its peers have mapped as well, such as a symmetric heap. */
typedef struct {
    const char *base;
    size_t bytes;
} heap_t;

typedef enum {
    TRANSFER_STALLED,
    TRANSFER_MOVED, /* some way, and not yet done */
    TRANSFER_DONE
} transfer_state_t;

typedef enum {
    COPY_TWICE,     /* through the ring */
    COPY_ONCE,      /* the reader copies */
    COPY_HALVES,    /* each end copies half, if both allow it and the writer is at hand */
    COPY_BY_WRITER, /* the writer copies, if both ask for it; the reader waits for it */
} copy_mode_t;

/* When a message with `data` may take a detour. A send needs `if_faster` too, and one reader. */
typedef enum { DETOUR_NEVER, DETOUR_IF_SINGLE_COPY_WORKS, DETOUR_ANY_TIME } detour_t;

typedef enum { ANSWER_NONE, ANSWER_COPIED, ANSWER_SEND_IT, ANSWER_DETOUR } answer_t;

/* One end of one message. The caller sets the first group of fields and zeroes the rest. */
typedef struct {
    message_key_t key;
    const int *peers; /* a send may have up to MOST_READERS */
    int peer_count;
    copy_mode_t mode;
    detour_t detour;
    bool if_faster;  /* a send keeps to the ring unless `mode` measures faster; COPY_BY_WRITER is
                        measured against COPY_ONCE */
    bool even_short; /* `mode` holds for a send of one chunk too */
    bool past_cache; /* a receive writes `data` straight to memory */
    bool failed;     /* the sender has no data: set for a send, and reported by a receive */
    size_t bytes;    /* of a send's message, or of a receive's room */
    char *data;      /* if NULL, `stream` reads or writes the message in order, from `done` */
    void (*stream)(void *context, char *piece, size_t bytes);
    void *context;

    size_t done;
    bool offered;   /* and not refused */
    bool refused;   /* the kernel did not allow single copy, so the ring took over */
    bool truncated; /* the message was longer; its tail is dropped */
    bool detoured;  /* it is done, but nothing has moved: the caller must carry all of `bytes` */
    bool timed;     /* the receiver of such a message must then call channel_note_detour */

    bool begun, help_noticed;
    uint64_t spent, stalled_since; /* nanoseconds */
    union {
        struct { /* of a send: a bit for each reader */
            uint32_t unserved, to_ask, asked;
        };
        struct { /* of a receive */
            char *offer;
            size_t offer_bytes, repeated;
            answer_t answer;
            bool helped;
        };
    };
} transfer_t;

typedef struct channel channel_t;

geometry_t channel_geometry(int members, size_t ring_bytes, size_t chunk);
size_t geometry_cell_room(const geometry_t *geometry);
size_t arena_bytes(const geometry_t *geometry);

/* Makes and touches this member's arena. NULL, with the cause in errno, if that is refused. */
channel_t *channel_open(const geometry_t *geometry, int member, bool single_copy);
void channel_close(channel_t *channel);

/* Before a second thread first uses this end. */
void channel_allow_threads(channel_t *channel);

/* A search for one key tells the member of the others that it passes, so that no transfer needs to
 * be polled. `fresh` is true the first time for each cell. The answer says whether a transfer will
 * soon come for it; otherwise it is moved to private memory. This is called under the lock. */
typedef bool (*arrival_handler_t)(message_key_t key, bool fresh);

void channel_on_arrival(channel_t *channel, arrival_handler_t handler);

/* What the peers need to map the arena. */
ticket_t channel_ticket(const channel_t *channel);

/* Each member meets every other one once: it maps the peer's arena, or declines to if there is no
 * ticket. False if it has not mapped it; errno then says why. */
bool channel_meet(channel_t *channel, int peer, const ticket_t *ticket);

/* Whether the two have mapped each other's arenas, as they must have for any message. Both get the
 * same answer, for which this waits until the peer's channel_meet. */
bool channel_links(channel_t *channel, int peer);

/* Of this member, or of one that it has mapped. */
board_t *channel_board(channel_t *channel, int member);

/* Says where this process has its own heap, and where it has mapped that of `peer`. */
void channel_map_heap(channel_t *channel, heap_t own, int peer, char *mapping);

transfer_state_t channel_send(channel_t *channel, transfer_t *transfer);
transfer_state_t channel_receive(channel_t *channel, transfer_t *transfer);

/* How long a detour took, from the moment when both ends were there. */
void channel_note_detour(channel_t *channel, const transfer_t *transfer, uint64_t nanoseconds);

/* Whether a writer is stuck behind messages that this member has not asked for yet. Any thread may
 * ask at any time, and it should do so in every wait. */
bool channel_is_wanted(const channel_t *channel);

/* Moves such messages to private memory, the *stash*; false if there is none to be had. A reader
 * whose stash holds too much from one writer is *crowded*. That writer's messages with the keys
 * that it has stashed, and does not ask for, are then throttled: see core/base/throttle.h. */
bool channel_make_room(channel_t *channel);

/* To sleep until a peer sends something, makes room or rings the doorbell: announce it, go on
 * polling for a microsecond or two, and then sleep. A peer may miss the announcement while its own
 * store is still on the way, and those polls then find that. Any thread may sleep. */
uint32_t channel_announce_sleep(channel_t *channel);
void channel_sleep(channel_t *channel, uint32_t announcement, uint64_t most_nanoseconds);

/* For a thread that has done what another of this member may be waiting for. */
void channel_wake_self(channel_t *channel);

/* The rest is for messages of one chunk at most, as quickly as can be. */

/* Sends the message whole, or else leaves it for channel_send and returns false. */
bool channel_put(channel_t *channel, int reader, message_key_t key, const char *data, size_t bytes);

typedef enum { ARRIVAL_NONE, ARRIVAL_HERE, ARRIVAL_OTHER } arrival_t;

/* Finds the payload if the writer's next cell is all of just this message, and keeps it until
 * channel_pop, under the lock. Anything else is left for channel_receive. */
arrival_t channel_peek(channel_t *channel, int writer, message_key_t key, size_t bytes,
                       const char **payload);
void channel_pop(channel_t *channel, int writer);

/* Starts to fetch what channel_peek will look at. */
void channel_prefetch(const channel_t *channel, int writer);

#endif
