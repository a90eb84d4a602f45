/* What lies in an arena, and each member's private view of them all.
 *
 * Every word has one writer, but for `help`, `doorbell` and `sleep`. A writer fills a cell and then
 * stores its header, with a sequence number (release); the reader, done with the cell, its payload
 * and all earlier ones, stores that number in its ack (release). The writer looks at acks only when
 * it runs out of cells or ring.
 */
#ifndef NEWCOLL_SHM_MAILBOX_H
#define NEWCOLL_SHM_MAILBOX_H

#include <pthread.h>
#include <stdalign.h>
#include <stdatomic.h>

#include "core/base/copy.h"
#include "core/base/queues.h"
#include "core/base/throttle.h"
#include "core/shm/channel.h"
#include "core/shm/copy_tuner.h"
#include "core/shm/store_tuner.h"

/* A line is two cache lines, since processors fetch them in pairs. */
enum { LINE = 2 * CACHE_LINE, PAGE = 4096, MOST_CELLS = 64, MOST_BLOCKS = 16 };

enum { BOUNCE_BYTES = 32 << 10 };

/* An answer to an offer is a message of one byte, with this added to the offer's key. */
#define KEY_OF_ANSWER ((message_key_t)1 << 63)

typedef enum {
    CELL_INLINE,
    CELL_RING,
    CELL_OFFER,
    CELL_OFFER_HALVES,
    CELL_OFFER_DETOUR
} cell_kind_t;

/* What a cell holds: its kind, three flags, and the bytes of a chunk. */
typedef uint32_t label_t;
enum { LABEL_KIND = 7, LABEL_LAST = 8, LABEL_TIMED = 16, LABEL_FAILED = 32, LABEL_BYTES_SHIFT = 6 };

/* What stands in a cell in place of a payload. */
typedef union {
    uint64_t offset; /* in the writer's ring */
    struct {
        char *address; /* of an offer, in the writer */
        uint64_t bytes;
    };
} reference_t;

typedef struct {
    _Atomic uint64_t header; /* the sequence number above the label */
    message_key_t key;
    char payload[];
} cell_t;

enum { FIRST_LINE_PAYLOAD = CACHE_LINE - sizeof(cell_t) };

typedef enum { HELP_NONE, HELP_WANTED, HELP_TAKEN, HELP_GIVEN, HELP_FAILED } help_t;

typedef enum { MEETING_DUE, MEETING_MAPPED, MEETING_DECLINED } meeting_t;

/* What an arena's owner says to one peer. */
typedef struct {
    alignas(LINE) _Atomic uint32_t consumed;
    _Atomic uint32_t unstashed; /* pieces so far */
    _Atomic uint64_t unwelcome; /* a key_bit for each key to throttle; none unless it is crowded */
    _Atomic meeting_t meeting;
    _Atomic uint64_t stuck_at; /* as a writer: one more than the peer's `consumed` then */
    _Atomic help_t help;       /* with the part of an offer that the reader leaves: */
    char *help_source, *help_target;
    uint64_t help_bytes;
    alignas(CACHE_LINE) paces_t paces[PACE_COUNT];
} ack_t;

/* The mailboxes and the ring follow. */
typedef struct {
    alignas(LINE) geometry_t geometry;
    int32_t pid;
    bool single_copy;
    uint64_t pid_namespace; /* 0 if unknown */
    heap_t heap;
    alignas(LINE) _Atomic bool doorbell;  /* some peer has set its `stuck_at` */
    alignas(LINE) _Atomic uint32_t sleep; /* see sleep.h */
    alignas(LINE) board_t board;
    ack_t acks[];
} arena_t;

typedef struct {
    char *cells;
    uint32_t mask, cell_bytes;
} mailbox_t;

/* A cell that was moved out of a mailbox before anybody asked for it. */
typedef struct stashed {
    queued_t queued;
    label_t label;
    alignas(PIECE_UNIT) char payload[];
} stashed_t;

typedef struct {
    /* Under the channel's `receiving`. */
    mailbox_t in;
    uint32_t received;  /* cells before the first that is not taken */
    uint32_t announced; /* and before the first that no search has passed */
    uint64_t taken;     /* a bit for each cell from `received` on */
    ack_t *ours;
    arena_t *arena;
    char *ring;
    bool ring_touched;
    queues_t stash;
    size_t stash_bytes;

    /* Under `sending`. */
    mailbox_t out;
    uint32_t sent, consumed; /* the second as last seen, like the next */
    uint64_t unwelcome;
    uint32_t blocks_held;             /* a bit for each block of our ring that it may still read, */
    uint32_t held_until[MOST_BLOCKS]; /* until it has consumed so many cells */
    ack_t *theirs;
    throttle_t throttle;

    atomic_bool refused; /* an offer of ours */
    atomic_bool helping; /* one of our transfers has `ours->help` */
    mapping_t mapping;
    char *_Atomic mapped_heap;
    copy_tuner_t copy_tuner;
} peer_t;

/* The ring is filled a block at a time, and passes over those that a slow reader holds. */
typedef struct {
    char *memory;
    size_t block_bytes, used; /* of the present block */
    int blocks, block, free_blocks;
    int holders[MOST_BLOCKS];
    bool stuck; /* it has been full for long, and is not worth waiting for */
} ring_t;

/* What one direction of a member's end has to itself. */
typedef struct {
    pthread_mutex_t lock;
    alignas(LINE) char bounce[BOUNCE_BYTES];
} channel_side_t;

struct channel {
    geometry_t geometry;
    int member;
    bool threads;
    arena_t *arena;
    arrival_handler_t on_arrival;
    ring_t ring;
    store_tuner_t store_tuner;
    mapping_t mapping;
    channel_side_t sending, receiving; /* nobody holds both locks */
    peer_t peers[];
};

static inline void side_lock(const channel_t *channel, channel_side_t *side)
{
    if (channel->threads)
        pthread_mutex_lock(&side->lock);
}

static inline void side_unlock(const channel_t *channel, channel_side_t *side)
{
    if (channel->threads)
        pthread_mutex_unlock(&side->lock);
}

/* Keys share the bits, so one may be throttled for another's sake until the reader asks for it. */
static inline uint64_t key_bit(message_key_t key)
{
    return UINT64_C(1) << (key * UINT64_C(0x9e3779b97f4a7c15) >> 58);
}

static inline label_t label_of(cell_kind_t kind, size_t bytes)
{
    return (label_t)bytes << LABEL_BYTES_SHIFT | kind;
}

static inline cell_kind_t label_kind(label_t label)
{
    return label & LABEL_KIND;
}

static inline size_t label_bytes(label_t label)
{
    return label >> LABEL_BYTES_SHIFT;
}

/* The cell that follows `count` earlier ones. */
static inline cell_t *cell_at(const mailbox_t *mailbox, uint32_t count)
{
    return (void *)(mailbox->cells + (size_t)(count & mailbox->mask) * mailbox->cell_bytes);
}

static inline size_t cell_room(const mailbox_t *mailbox)
{
    return mailbox->cell_bytes - sizeof(cell_t);
}

static inline reference_t reference_in(const char *payload)
{
    reference_t reference;

    memcpy(&reference, payload, sizeof reference);
    return reference;
}

#endif
