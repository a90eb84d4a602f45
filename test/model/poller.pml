/* The progress thread's parking (core/base/poller.c), for spin: two threads of the program each add
 * a job and compute until the poller has done it, and then the poller is stopped. A lost rousing is
 * a deadlock. -DFAULT=... breaks the protocol.
 */
#define NO_LAST_LOOK 1  /* the poller does not look for work once it has said that it is parked */
#define ROUSE_EARLY 2   /* the program rouses it before adding the job */
#define DEAF_TO_STOP 3  /* it parks although it is being stopped */

byte jobs, alarm, finished;
bool parked, stopping, ended;

inline rouse() {
    atomic { was_parked = parked; parked = false }
    alarm = alarm + was_parked
}

active[2] proctype program() {
    bool was_parked;

#if FAULT == ROUSE_EARLY
    rouse();
    jobs++;
#else
    jobs++;
    rouse();
#endif
    jobs == 0;
    finished++
}

active proctype finalize() {
    bool was_parked;

    finished == 2;
    stopping = true;
    rouse();
    ended
}

active proctype poller() {
    bool was_parked;

    do
    :: stopping -> break
    :: else ->
        if
        :: jobs > 0 -> jobs--
        :: else ->
            parked = true;
            if
            :: (jobs > 0 && FAULT != NO_LAST_LOOK) || (stopping && FAULT != DEAF_TO_STOP) ->
                atomic { was_parked = parked; parked = false }
            :: else -> was_parked = false
            fi;
            if
            :: was_parked
            :: else -> atomic { alarm > 0 -> alarm-- }
            fi
        fi
    od;
    ended = true
}
