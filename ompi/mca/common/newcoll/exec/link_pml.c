/* Messages through Open MPI's point-to-point layer. */
#include <stdalign.h>

#include "core/base/copy.h"
#include "ompi/mca/common/newcoll/data/pool.h"
#include "ompi/mca/common/newcoll/exec/executor.h"
#include "ompi/mca/common/newcoll/openmpi/pml.h"

/* For all calls of the process together. */
enum { MOST_STAGING = 8 << 20 };
static _Atomic size_t staging_in_use;

/* One for each way, untouched until memory runs out in the middle of a call. Ranks that left out
 * their messages instead would wait for each other for ever. */
static struct {
    atomic_bool taken;
    alignas(CACHE_LINE) char memory[FRAGMENT_BYTES];
} reserves[2];

static size_t fragment_bytes(const flight_t *flight, size_t index)
{
    return range_part(flight->step->range, index * flight->stride, flight->stride).bytes;
}

static char *take_staging(way_t way, size_t bytes, bool needed)
{
    char *staging = needed || staging_in_use + bytes <= MOST_STAGING ? pool_take(bytes) : NULL;

    if (!staging && needed && bytes <= FRAGMENT_BYTES &&
        !atomic_exchange(&reserves[way].taken, true))
        staging = reserves[way].memory;
    staging_in_use += staging ? bytes : 0;
    return staging;
}

static void give_staging(way_t way, char *staging, size_t bytes)
{
    if (staging == reserves[way].memory)
        reserves[way].taken = false;
    else
        pool_give(staging, bytes);
    staging_in_use -= bytes;
}

static bool sends_one_by_one(const flight_t *flight)
{
    return flight->way == WAY_OUT && pml_may_overtake(flight->executor->lane->team, flight->peer);
}

/* A paced send must not count as gone while it still lies in a socket's buffer. */
static int post_to_pml(const flight_t *flight, elements_t message, ompi_request_t **request)
{
    const executor_t *executor = flight->executor;

    if (flight->way == WAY_IN)
        return pml_receive(executor->lane, flight->peer, message, request);
    return pml_send(executor->lane, flight->peer, message,
                    executor->spaces.plan->paced || sends_one_by_one(flight), request);
}

/* False if the fragment must wait for staging that others will give back. */
static bool post(flight_t *flight, bool oldest)
{
    fragment_t *fragment = &flight->fragments[flight->posted % FRAGMENTS_AT_ONCE];
    size_t offset = flight->posted * flight->stride, bytes = fragment_bytes(flight, flight->posted);
    bool stages = !flight->data && !flight->block.type && bytes > 0;
    bool needed = oldest && flight->posted == flight->finished;

    fragment->staging = stages ? take_staging(flight->way, bytes, needed) : NULL;
    if (stages && !fragment->staging && !needed)
        return false;
    if (fragment->staging && flight->way == WAY_OUT)
        flight_convey(flight, offset, fragment->staging, bytes);

    char *memory = flight->data ? flight->data + offset : fragment->staging;
    fragment->request = &ompi_request_empty;
    executor_fail(flight->executor,
                  stages && !memory
                      ? MPI_ERR_NO_MEM
                      : post_to_pml(flight,
                                    flight->block.type ? flight->block : bytes_at(memory, bytes),
                                    &fragment->request));
    flight->posted++;
    return true;
}

static bool finish(flight_t *flight)
{
    fragment_t *fragment = &flight->fragments[flight->finished % FRAGMENTS_AT_ONCE];

    if (flight->finished == flight->posted || !REQUEST_COMPLETE(fragment->request))
        return false;

    size_t bytes = fragment_bytes(flight, flight->finished), received;
    int error = pml_finish(&fragment->request, &received);
    executor_fail(flight->executor, error);
    if (!error && flight->way == WAY_IN && fragment->staging)
        flight_convey(flight, flight->finished * flight->stride, fragment->staging,
                      min_size(received, bytes));
    if (fragment->staging)
        give_staging(flight->way, fragment->staging, bytes);
    flight->finished++;
    return true;
}

/* PROGRESS_SOME once the message may be posted, and PROGRESS_DONE if it never can be. */
static progress_t settle_set_tag(flight_t *flight)
{
    const team_t *team = flight->executor->lane->team;
    set_tags_t *tags = team->set_tags;
    bool out = flight->way == WAY_OUT;

    if (!tags || set_tags_are_known(tags, flight->peer, out))
        return PROGRESS_SOME;

    int error = set_tags_advance(tags, &team->set, flight->peer, out, &flight->note);
    if (error == OMPI_SUCCESS)
        return set_tags_are_known(tags, flight->peer, out) ? PROGRESS_SOME : PROGRESS_NONE;
    executor_fail(flight->executor, ompi_errcode_get_mpi_code(error));
    return PROGRESS_DONE;
}

/* The PML packs and unpacks a block in step with its own copies, where staging would add one, and
 * each fragment would cost a round trip. But the peer may have to stage all of a whole message. */
static bool goes_whole(const flight_t *flight)
{
    return flight->executor->spaces.plan->whole_blocks &&
           flight->step->range.bytes <= MOST_STAGING && !settings.stages_device_memory;
}

void pml_link_start(flight_t *flight, int peer)
{
    bool whole = goes_whole(flight);

    flight->stride = whole ? max_size(flight->step->range.bytes, 1) : FRAGMENT_BYTES;
    flight->block = whole && !flight->data
                        ? spaces_block(&flight->executor->spaces, flight->step->range)
                        : (elements_t){0};
    flight->on_channel = false;
    flight->peer = peer;
    flight->holds = hold_of_peer(peer);
    flight->posted = flight->finished = 0;
    flight->note = NULL;
    flight->executor->links |= LINK_PML;
}

progress_t pml_link_advance(flight_t *flight, bool oldest)
{
    size_t fragments = max_size(divide_up(flight->step->range.bytes, flight->stride), 1);
    bool one_by_one = sends_one_by_one(flight);
    progress_t progress = PROGRESS_NONE, settled = settle_set_tag(flight);

    if (settled != PROGRESS_SOME)
        return settled;
    for (; flight->finished < fragments; progress = PROGRESS_SOME) {
        bool may_post = flight->posted < fragments &&
                        flight->posted - flight->finished < (one_by_one ? 1 : FRAGMENTS_AT_ONCE);

        if (!(may_post && post(flight, oldest)) && !finish(flight))
            return progress;
        if (flight->posted == fragments && !one_by_one)
            flight->holds = 0;
    }
    return PROGRESS_DONE;
}
