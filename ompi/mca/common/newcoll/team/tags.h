/* The PML tags of an active set.
 *
 * A job has too many possible sets to number them, and only a set's members meet. So each PE takes
 * the next of its own tags when it first uses a set, and sends under that. A note goes before its
 * first message to each peer, and names the tag. Nobody waits for an answer.
 */
#ifndef NEWCOLL_ENGINE_TEAM_SET_TAGS_H
#define NEWCOLL_ENGINE_TEAM_SET_TAGS_H

#include "ompi/mca/common/newcoll/team/set.h"

typedef struct {
    message_key_t key; /* of the set */
    int64_t tag;
} tag_note_t;

/* Tags count from the first of those reserved, which is that of all notes. */
typedef struct set_tags {
    tag_note_t own;
    struct {
        int tag; /* 0 until its note has come */
        bool told;
    } peers[];
} set_tags_t;

static inline int set_pe(const newcoll_set_t *set, int rank)
{
    return set->first + rank * set->stride;
}

/* To be freed with `free`. NULL when memory is exhausted, or after a message when tags are. */
set_tags_t *set_tags_new(const newcoll_set_t *set, message_key_t key);

static inline int set_tags_of(const set_tags_t *tags, int peer, bool sending)
{
    return sending ? (int)tags->own.tag : tags->peers[peer].tag;
}

static inline bool set_tags_are_known(const set_tags_t *tags, int peer, bool sending)
{
    return sending ? tags->peers[peer].told : tags->peers[peer].tag != 0;
}

/* Never waits, and returns an error code of Open MPI. To be repeated until the tag is known, with a
 * `request` that starts as NULL. */
int set_tags_advance(set_tags_t *tags, const newcoll_set_t *set, int peer, bool sending,
                     ompi_request_t **request);

#endif
