#include "ompi/mca/common/newcoll/team/tags.h"

#include "core/base/memory.h"
#include "core/base/numbers.h"
#include "ompi/mca/common/newcoll/team/detached.h"

typedef struct {
    uint64_t key;
    int64_t number;
} note_t;

_Static_assert(sizeof(note_t) <= LONGEST_DETACHED, "a note is sent detached");

/* A note on its way from a peer, and then until its lane asks for it. */
typedef struct {
    queued_t queued;
    ompi_request_t *request; /* NULL while it is being posted */
    note_t note;
} arrival_t;

static struct {
    opal_mutex_t lock;
    queues_t numbers; /* in use, by pool and number */
    queues_t awaited; /* by the sender */
    queues_t arrived; /* by the sender and the lane's key */
} tags = {.lock = OPAL_MUTEX_STATIC_INIT};

static uint64_t key_of_number(const number_pool_t *pool, int number)
{
    const uintptr_t parts[] = {(uintptr_t)pool, (uintptr_t)number};

    return hash_bytes(HASH_SEED, parts, sizeof parts);
}

static uint64_t key_of_sender(envelope_t notes)
{
    const uintptr_t parts[] = {(uintptr_t)notes.comm, (uintptr_t)notes.rank, (uintptr_t)notes.tag};

    return hash_bytes(HASH_SEED, parts, sizeof parts);
}

static bool take_number(noted_t *noted, number_pool_t *pool)
{
    if (pool->taken == pool->count)
        return false;
    do {
        noted->own = pool->first + pool->next;
        pool->next = (pool->next + 1) % pool->count;
    } while (queues_first(&tags.numbers, key_of_number(pool, noted->own)));
    queues_append(&tags.numbers, &noted->in_use, key_of_number(pool, noted->own));
    noted->pool = pool;
    pool->taken++;
    return true;
}

int noted_new(noted_t **noted, number_pool_t *pool, int peers)
{
    noted_t *made = memory_calloc(sizeof *made + (size_t)peers * sizeof *made->peers);

    if (!made)
        return MPI_ERR_NO_MEM;
    OPAL_THREAD_LOCK(&tags.lock);
    bool taken = take_number(made, pool);
    OPAL_THREAD_UNLOCK(&tags.lock);
    if (!taken) {
        free(made);
        return MPI_ERR_OTHER;
    }
    *noted = made;
    return MPI_SUCCESS;
}

__attribute__((noinline)) void noted_free(noted_t *noted)
{
    if (!noted)
        return;
    OPAL_THREAD_LOCK(&tags.lock);
    queues_remove(&tags.numbers, &noted->in_use);
    noted->pool->taken--;
    OPAL_THREAD_UNLOCK(&tags.lock);
    free(noted);
}

int noted_tell(noted_t *noted, uint64_t key, int peer, envelope_t notes)
{
    int error = detached_send(notes, &(note_t){key, noted->own}, sizeof(note_t), (witness_t){0});

    noted->peers[peer].told = !error;
    return error;
}

/* Files the note that has come from the sender, if one has. Returns its request, to be finished. */
static ompi_request_t *file_arrival(uint64_t sender)
{
    arrival_t *arrival = (arrival_t *)queues_first(&tags.awaited, sender);

    if (!arrival || !arrival->request || !pml_is_complete(arrival->request))
        return NULL;
    opal_atomic_rmb();
    queues_remove(&tags.awaited, &arrival->queued);
    queues_append(&tags.arrived, &arrival->queued,
                  hash_bytes(sender, &arrival->note.key, sizeof arrival->note.key));
    return arrival->request;
}

static int claim_number(uint64_t sender, uint64_t key)
{
    arrival_t *arrival =
        (arrival_t *)queues_first(&tags.arrived, hash_bytes(sender, &key, sizeof key));

    if (!arrival)
        return NUMBER_OF_NOTES;

    int number = (int)arrival->note.number;
    queues_remove(&tags.arrived, &arrival->queued);
    free(arrival);
    return number;
}

static int post(arrival_t *arrival, envelope_t notes)
{
    ompi_request_t *request;
    int error = pml_receive(notes, bytes_at(&arrival->note, sizeof arrival->note), &request);

    OPAL_THREAD_LOCK(&tags.lock);
    arrival->request = request;
    OPAL_THREAD_UNLOCK(&tags.lock);
    return error;
}

/* The note that comes may be another lane's. A receive is posted only for a lane that still lacks
 * its own, so none is ever left to cancel. */
int noted_listen(noted_t *noted, uint64_t key, int peer, envelope_t notes)
{
    uint64_t sender = key_of_sender(notes);

    OPAL_THREAD_LOCK(&tags.lock);
    ompi_request_t *complete = file_arrival(sender);
    noted->peers[peer].number = claim_number(sender, key);

    bool posts =
        noted->peers[peer].number == NUMBER_OF_NOTES && !queues_first(&tags.awaited, sender);
    arrival_t *next = posts ? memory_calloc(sizeof *next) : NULL;
    if (next)
        queues_append(&tags.awaited, &next->queued, sender);
    OPAL_THREAD_UNLOCK(&tags.lock);

    int error = complete ? pml_finish(&complete, NULL) : MPI_SUCCESS;
    int posting_error = next ? post(next, notes) : posts ? MPI_ERR_NO_MEM : MPI_SUCCESS;
    return error ? error : posting_error;
}

void notes_free(void)
{
    queues_free(&tags.awaited, free);
    queues_free(&tags.arrived, free);
    if (tags.numbers.count == 0)
        queues_free(&tags.numbers, NULL);
}
