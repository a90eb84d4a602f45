/* The sleeping wait (core/shm/sleep.h), for spin: two threads of one member each wait for a message
 * from a writer of its own. A sleep has no time limit here, so a lost waking is a deadlock.
 *
 * A writer has no fence. Its message may still lie in its store buffer when it looks at the word,
 * and the sleeper's pause is taken to outlast that. -DFAULT=... breaks the protocol.
 */
#define NO_WAKING 1     /* the writer never looks */
#define NO_LAST_POLL 2  /* the sleeper does not poll after its announcement */
#define NO_PAUSE 3      /* it does so before stores that are on their way have landed */
#define ONLY_A_FLAG 4   /* a waking clears the word, where it should move it on */

byte word;
bool buffered[2], arrived[2], asleep[2];

active[2] proctype store_buffer() {
    byte self = _pid % 2;

    atomic { buffered[self] -> arrived[self] = true; buffered[self] = false }
}

active[2] proctype writer() {
    byte self = _pid % 2, seen;
    bool won;

    buffered[self] = true;
    seen = word;
    if
    :: seen % 2 == 1 && FAULT != NO_WAKING ->
        /* A compare-and-swap is a fence. */
        atomic {
            !buffered[self] -> won = word == seen;
            word = (won -> (FAULT == ONLY_A_FLAG -> 0 : seen + 1) : word)
        }
        if
        :: won -> d_step { asleep[0] = false; asleep[1] = false }
        :: else
        fi
    :: else
    fi
}

active[2] proctype sleeper() {
    byte self = _pid % 2, announcement;

    do
    :: arrived[self] -> break
    :: else ->
        d_step { word = word | 1; announcement = word }
        !buffered[self] || FAULT == NO_PAUSE;
        if
        :: arrived[self] && FAULT != NO_LAST_POLL -> break
        :: else -> asleep[self] = word == announcement; !asleep[self]
        fi
    od
}
