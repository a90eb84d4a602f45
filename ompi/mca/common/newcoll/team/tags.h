/* Tags on the PML.
 *
 * A team has a block of tags, reserved in Open MPI's own counter. They go in pairs, and a lane's
 * *number* names its pair. Most lanes have a number that all ranks work out alike. That fails for
 * OpenSHMEM, where only a set's members meet, for persistent requests between groups, and for those
 * that come after the numbers have run out. For such a lane each rank takes a free number of its
 * own, and sends under that. A *note* goes before its first message to each peer, and says which
 * number the lane's key has there. Nobody waits for an answer.
 *
 * Any thread may call these, for a lane that it is running.
 */
#ifndef NEWCOLL_ENGINE_TEAM_TAGS_H
#define NEWCOLL_ENGINE_TEAM_TAGS_H

#include "core/base/queues.h"
#include "ompi/mca/common/newcoll/openmpi/pml.h"

enum { TAGS_PER_NUMBER = 2 };

/* The number under which all notes go. */
enum { NUMBER_OF_NOTES = 0 };

/* The numbers that a rank takes for itself. It goes round them, so that one which is given back
 * stays unused for as long as can be. */
typedef struct {
    int first, count, taken, next;
} number_pool_t;

/* One rank's state for a lane whose numbers go by notes. */
typedef struct {
    queued_t in_use;
    number_pool_t *pool;
    int own;
    struct {
        int number; /* NUMBER_OF_NOTES until its note has come */
        bool told;
    } peers[];
} noted_t;

/* Returns an error class: MPI_ERR_OTHER if all of the pool is in use. */
int noted_new(noted_t **noted, number_pool_t *pool, int peers);
void noted_free(noted_t *noted);

/* These two return an error class. `notes` is the envelope of notes to and from the peer. */

/* For a peer that has not been told. */
int noted_tell(noted_t *noted, uint64_t key, int peer, envelope_t notes);

/* To be repeated until the peer's number is known. It never waits. */
int noted_listen(noted_t *noted, uint64_t key, int peer, envelope_t notes);

/* When the engine closes. */
void notes_free(void);

#endif
