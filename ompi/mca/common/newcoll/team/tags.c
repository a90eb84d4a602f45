#include "ompi/mca/common/newcoll/team/tags.h"
#include "ompi/mca/common/newcoll/runtime/say.h"

typedef struct arrived {
    int from;
    tag_note_t note;
    struct arrived *next;
} arrived_t;

/* All sets' notes come under one tag, so one set may receive those of others. */
static struct {
    opal_mutex_t lock;
    arrived_t *first;
} unclaimed = {.lock = OPAL_MUTEX_STATIC_INIT};

set_tags_t *set_tags_new(const newcoll_set_t *set, message_key_t key)
{
    static _Atomic int taken;
    int tag = ++taken;

    if (tag >= set->tag_count) {
        newcoll_say("this PML has tags for %d active sets a PE; use fewer, or another PML",
                    set->tag_count - 1);
        return NULL;
    }

    set_tags_t *tags = calloc(1, sizeof *tags + (size_t)set->size * sizeof *tags->peers);
    if (tags)
        tags->own = (tag_note_t){key, tag};
    return tags;
}

static int tell(set_tags_t *tags, const newcoll_set_t *set, int peer, ompi_request_t **request)
{
    int error = OMPI_SUCCESS;

    if (!*request)
        error = MCA_PML_CALL(isend(&tags->own, sizeof tags->own, MPI_BYTE, set_pe(set, peer),
                                   set->tags, MCA_PML_BASE_SEND_STANDARD, set->world, request));
    if (error != OMPI_SUCCESS || !REQUEST_COMPLETE(*request))
        return error;
    opal_atomic_rmb();
    error = (*request)->req_status.MPI_ERROR;
    ompi_request_free(request);
    tags->peers[peer].told = true;
    return error;
}

/* Receives one note, if the PE has sent any. */
static int receive_note(const newcoll_set_t *set, int pe)
{
    int found;
    int error = MCA_PML_CALL(iprobe(pe, set->tags, set->world, &found, MPI_STATUS_IGNORE));

    if (error != OMPI_SUCCESS || !found)
        return error;

    arrived_t *arrived = malloc(sizeof *arrived);
    if (!arrived)
        return OMPI_ERR_OUT_OF_RESOURCE;
    *arrived = (arrived_t){.from = pe, .next = unclaimed.first};
    unclaimed.first = arrived;
    return MCA_PML_CALL(recv(&arrived->note, sizeof arrived->note, MPI_BYTE, pe, set->tags,
                             set->world, MPI_STATUS_IGNORE));
}

/* 0 if there is no such note. */
static int claim_tag(int pe, message_key_t key)
{
    for (arrived_t **link = &unclaimed.first; *link; link = &(*link)->next) {
        arrived_t *arrived = *link;
        int tag = (int)arrived->note.tag;

        if (arrived->from == pe && arrived->note.key == key) {
            *link = arrived->next;
            free(arrived);
            return tag;
        }
    }
    return 0;
}

static int hear(set_tags_t *tags, const newcoll_set_t *set, int peer)
{
    OPAL_THREAD_LOCK(&unclaimed.lock);
    int error = receive_note(set, set_pe(set, peer));
    if (error == OMPI_SUCCESS)
        tags->peers[peer].tag = claim_tag(set_pe(set, peer), tags->own.key);
    OPAL_THREAD_UNLOCK(&unclaimed.lock);
    return error;
}

int set_tags_advance(set_tags_t *tags, const newcoll_set_t *set, int peer, bool sending,
                     ompi_request_t **request)
{
    return sending ? tell(tags, set, peer, request) : hear(tags, set, peer);
}
