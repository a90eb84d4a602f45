/* The channel's protocol (core/shm), for spin: one writer with a ring of two blocks, and a mailbox to
 * each of two readers. Each of the writer's three calls has a key of its own. Reader 0 wants all
 * messages of one key before any of the other. Reader 1 may never come at all.
 *
 * The calls run side by side, and the doorbell and the throttle's patience, which take time, must
 * not be needed. With -DROOT_AHEAD, reader 0 instead waits in another MPI call until the writer has
 * sent all of the key that it wants later, and those two must see it through.
 *
 * Over every interleaving, each reader must get its messages whole and in order, reader 0 must get
 * them all, and its stash must stay bounded unless the throttle has given up. Memory is sequentially
 * consistent here; ThreadSanitizer checks the orderings of the real code. -DFAULT=... breaks the
 * protocol.
 */
#define PUBLISH_EARLY 1 /* the sequence number goes out before the payload */
#define ACK_EARLY 2     /* the ack goes out before the payload is read */
#define ONE_ACK 3       /* one reader's ack frees a block that the other holds */
#define NEVER_CROWDED 4 /* the writer sends on however much the reader has stashed */
#define NO_DOORBELL 5   /* a stuck writer does not say so */
#define RING_ONLY 6     /* a writer waits for a ring that another reader holds */
#define NO_CLEARING 7   /* a search leaves the cells of other keys in its way */
#define NEVER_GOES_ON 8 /* the throttle stops a writer for good */

#ifndef ROOT_AHEAD
#define ROOT_AHEAD 0
#endif

#define CELLS 2
#define BLOCKS 2
#define CROWD 1 /* a reader that has stashed more is crowded */
#define MOST_STASHED (CROWD + CELLS + 2)
#define LATER 0 /* the keys, for reader 0 */
#define FIRST 1
#define OTHER 2 /* and for reader 1 */
#define COUNT(key) (key == LATER -> MOST_STASHED + 1 : 2)
#define TAG(key, n) (16 * key + n + 1)

mtype = { INLINE, RING };
typedef Cell { byte sequence, key, content; mtype kind } /* the content is a tag, or a block */

Cell cells[2 * CELLS];
byte ring[BLOCKS], sent[2], consumed[2], held_until[2 * BLOCKS], stuck_at;
bool writing, unwelcome[3], went_on, all_sent;

#define CELL(reader, count) cells[reader * CELLS + (count) % CELLS]
#define FULL(reader) (sent[reader] - consumed[reader] == CELLS)
#define HOLDS(reader, block) (consumed[reader] < held_until[reader * BLOCKS + block])
#define HOLDS_ANY(reader) (HOLDS(reader, 0) || HOLDS(reader, 1))
#define FREE(block) (!HOLDS(0, block) && (FAULT == ONE_ACK || !HOLDS(1, block)))
#define RING_FULL (!FREE(0) && !FREE(1))
#define THROTTLED (unwelcome[key] && !allowed && FAULT != NEVER_CROWDED)
#define MAY_POST (n < COUNT(key) && !writing && !FULL(reader) && !THROTTLED)

inline post(what, with) {
    d_step {
        CELL(reader, sent[reader]).key = key;
        CELL(reader, sent[reader]).kind = what;
        CELL(reader, sent[reader]).content = with;
        CELL(reader, sent[reader]).sequence = sent[reader] + 1;
        sent[reader]++
    }
}

inline send_in_ring(block) {
    held_until[reader * BLOCKS + block] = sent[reader] + 1;
#if FAULT == PUBLISH_EARLY
    post(RING, block);
    ring[block] = TAG(key, n);
#else
    ring[block] = TAG(key, n);
    post(RING, block);
#endif
    d_step { writing = false; n++; allowed = false }
}

/* The real writer returns to its caller and polls; this one sleeps until a poll would help. */
proctype call(byte key, reader) {
    byte n;
    bool allowed;

    key != FIRST || all_sent || !ROOT_AHEAD;
end:
    do
    :: n == COUNT(key) -> all_sent = all_sent || key == LATER; break
    :: atomic { MAY_POST && FREE(0) -> writing = true }
        send_in_ring(0)
    :: atomic { MAY_POST && !FREE(0) && FREE(1) -> writing = true }
        send_in_ring(1)
    :: atomic { MAY_POST && RING_FULL && !HOLDS_ANY(reader) && FAULT != RING_ONLY ->
                post(INLINE, TAG(key, n)); n++; allowed = false }
    :: atomic { ROOT_AHEAD && n < COUNT(key) && reader == 0 && !THROTTLED &&
                (FULL(0) || (RING_FULL && HOLDS_ANY(0))) && stuck_at != consumed[0] + 1 &&
                FAULT != NO_DOORBELL -> stuck_at = consumed[0] + 1 }
    /* `timeout` holds when nothing else can happen, which stands for the throttle's patience. */
    :: atomic { ROOT_AHEAD && n < COUNT(key) && THROTTLED && timeout && FAULT != NEVER_GOES_ON ->
                allowed = true; went_on = true }
    od
}

#define AT(index) CELL(self, consumed[self] + index)
#define WAITING(index) (AT(index).sequence == consumed[self] + index + 1 && !(taken >> index & 1))
#define WANTED(index) (WAITING(index) && AT(index).key == key)

/* What nobody will look at again is zeroed, so that fewer states differ. */
inline acknowledge(index) {
    d_step {
        taken = taken | 1 << index;
        AT(index).key = 0; AT(index).kind = 0; AT(index).content = 0;
        do
        :: taken & 1 ->
            taken = taken >> 1;
            consumed[self]++;
            stuck_at = (self == 0 -> 0 : stuck_at);
            held_until[self * BLOCKS] = (HOLDS(self, 0) -> held_until[self * BLOCKS] : 0);
            held_until[self * BLOCKS + 1] = (HOLDS(self, 1) -> held_until[self * BLOCKS + 1] : 0)
        :: else -> break
        od
    }
}

inline read_payload() {
    d_step {
        if
        :: kind == RING -> block = content; content = ring[block]; ring[block] = 0; block = 0
        :: else
        fi
    }
}

inline take(index) {
    d_step { kind = AT(index).kind; content = AT(index).content }
#if FAULT == ACK_EARLY
    acknowledge(index);
    read_payload()
#else
    read_payload();
    acknowledge(index)
#endif
}

inline use() {
    d_step { assert(content == TAG(key, n)); n++; kind = 0; content = 0 }
}

#define STASHED (len(stash[0]) + len(stash[1]))
#define SEARCHES (n < COUNT(key) && (all_sent || !ROOT_AHEAD))

active proctype keen_reader() {
    chan stash[2] = [MOST_STASHED + 1] of { mtype, byte };
    byte self = 0, key = FIRST, n, taken, block, content, its_key;
    mtype kind;

    do
    :: n == COUNT(key) && key == LATER -> break
    :: d_step { n == COUNT(key) && key == FIRST -> key = LATER; n = 0 }
    :: atomic {
            SEARCHES && len(stash[key]) > 0 -> stash[key] ? kind, content;
            unwelcome[0] = unwelcome[0] && STASHED > 0;
            unwelcome[1] = unwelcome[1] && STASHED > 0
        }
        use()
    :: SEARCHES && len(stash[key]) == 0 && WANTED(0) -> take(0); use()
    :: SEARCHES && len(stash[key]) == 0 && !WANTED(0) && WANTED(1) -> take(1); use()
    :: atomic { SEARCHES && len(stash[key]) == 0 && unwelcome[key] -> unwelcome[key] = false }
    :: atomic {
            WAITING(0) && (stuck_at == consumed[0] + 1 ||
                           (SEARCHES && !WANTED(0) && FAULT != NO_CLEARING)) -> its_key = AT(0).key;
            unwelcome[its_key] = unwelcome[its_key] || STASHED >= CROWD
        }
        take(0);
        atomic {
            stash[its_key] ! kind, content;
            assert(len(stash[its_key]) <= MOST_STASHED || went_on);
            kind = 0;
            content = 0;
            its_key = 0
        }
    od
}

active proctype slow_reader() {
    byte self = 1, key = OTHER, n, taken, block, content;
    mtype kind;

    do
    :: WANTED(0) -> take(0); use()
    :: break
    od
}

init {
    atomic { run call(LATER, 0); run call(FIRST, 0); run call(OTHER, 1) }
}
