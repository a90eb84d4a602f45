#include "ompi/mca/common/newcoll/exec/message.h"

#include <assert.h>

#include "ompi/mca/common/newcoll/data/view.h"
#include "ompi/mca/common/newcoll/exec/flow.h"
#include "ompi/mca/common/newcoll/exec/staging.h"

static const char mark[MARK_BYTES];

static void count_send(size_t bytes)
{
    count_add(COUNTER_PML_MESSAGES, 1);
    count_add(COUNTER_PML_BYTES, bytes);
}

int message_send_now(envelope_t envelope, elements_t data, send_mode_t mode,
                     ompi_request_t **request)
{
    count_send(elements_bytes(data));
    return pml_send(envelope, data, mode, request);
}

static void fail(message_t *message, int error)
{
    message->failed = true;
    message->error = message->error ? message->error : error;
}

/* After any other error of the PML, nobody knows which messages have gone. */
static bool check(message_t *message, int error)
{
    if (error == MPI_ERR_TRUNCATE)
        message->error = message->error ? message->error : error;
    else if (error)
        fail(message, team_fall_out_of_step(message->lane->team, error));
    return !error;
}

static bool goes_one_by_one(const message_t *message)
{
    return message->way == WAY_OUT && team_may_overtake(message->lane->team);
}

static send_mode_t mode_of(const message_t *message)
{
    return message->paced || goes_one_by_one(message) ? SEND_UNTIL_MATCHED : SEND_STANDARD;
}

static size_t fragment_count(const message_t *message)
{
    return message->phase == PHASE_SHORT
               ? 1
               : divide_up(message->header.length, message->header.fragment);
}

/* Its place in the message, in no particular space. */
static range_t fragment_range(const message_t *message, size_t index)
{
    range_t all = {.bytes = message->header.length};

    return message->phase == PHASE_SHORT
               ? all
               : range_part(all, index * message->header.fragment, message->header.fragment);
}

/* How much of a fragment the receiver has room for. */
static size_t bytes_that_fit(const message_t *message, range_t range)
{
    return range_part((range_t){.bytes = message->bytes}, range.offset, range.bytes).bytes;
}

/* Where a fragment lies, or goes; with no type if it needs staging. */
static elements_t place_of(const message_t *message, range_t range)
{
    bool fits = range_end(range) <= message->bytes;

    if (range.bytes == 0 || (message->failed && message->way == WAY_OUT))
        return bytes_at(NULL, 0);
    if (message->failed || range.offset >= message->bytes)
        return bytes_at(staging_sink(), range.bytes);
    if (message->data && fits)
        return bytes_at(message->data + range.offset, range.bytes);
    return fits && fragment_count(message) == 1 ? message->block : (elements_t){0};
}

static bool needs_staging(const message_t *message)
{
    return !message->data && !message->block.type;
}

static void begin_short(message_t *message, size_t length)
{
    message->phase = PHASE_SHORT;
    message->header.length = length;
}

/* Chooses how much room to post. Staging for a whole message is taken only once that is known to
 * be there, so this may have to wait. */
static bool open_receive(message_t *message)
{
    size_t length = max_size(message->bytes, MARK_BYTES);

    if (message->failed) {
        length = MOST_STAGING;
    } else if (needs_staging(message) && length > FRAGMENT_BYTES) {
        length = FRAGMENT_BYTES;
        if (message->whole && !pml_has_arrived(message->envelope, &length))
            return false;
    }
    begin_short(message, length);
    return true;
}

static void use_second_tag(message_t *message)
{
    message->envelope.tag--;
    message->posted = message->finished = 0;
    message->phase = PHASE_MARKED;
}

/* A message that is too short to overwrite a mark is its own probe. */
static flow_t send_probe(message_t *message)
{
    char content[MARK_BYTES] = {0};
    size_t bytes = min_size(message->bytes, MARK_BYTES);

    if (bytes > 0 && bytes < MARK_BYTES && message->data)
        memcpy(content, message->data, bytes);
    else if (bytes > 0 && bytes < MARK_BYTES)
        message->stream(message->context, 0, content, bytes);
    return flow_probe(message->lane, message->peer, message->bytes, message->envelope, content,
                      bytes);
}

/* Chooses the form of a send. False while it is throttled. A long message waits for its receiver
 * anyway, and needs no probe. */
static bool open_send(message_t *message)
{
    bool goes_whole = message->whole && message->bytes <= MOST_STAGING && !needs_staging(message);
    bool is_long = message->bytes > FRAGMENT_BYTES, probed = false;
    bool is_cut = is_long ? !goes_whole : message->fragment > 0;

    if (!is_long && !message->failed && mode_of(message) == SEND_STANDARD &&
        !flow_count(message->lane->team, message->peer, message->bytes)) {
        flow_t flow = send_probe(message);

        if (flow == FLOW_THROTTLED)
            return false;
        probed = flow == FLOW_PROBED;
    }
    if (probed && message->bytes < MARK_BYTES) {
        count_send(message->bytes);
        message->phase = PHASE_DONE;
        return true;
    }
    if (message->bytes == 0 ||
        !(is_cut || probed || message->failed || message->bytes == MARK_BYTES)) {
        begin_short(message, message->bytes);
        return true;
    }
    message->header =
        (header_t){.length = message->failed ? 0 : message->bytes,
                   .fragment = is_cut && !is_long ? message->fragment : FRAGMENT_BYTES};
    if (!probed)
        check(message, pml_send_constant(message->envelope, mark, sizeof mark));
    use_second_tag(message);
    return true;
}

static void post_header(message_t *message)
{
    elements_t header = bytes_at(&message->header, sizeof message->header);

    message->phase = PHASE_HEADER;
    check(message, message->way == WAY_IN
                       ? pml_receive(message->envelope, header, &message->header_request)
                       : pml_send(message->envelope, header,
                                  goes_one_by_one(message) ? SEND_UNTIL_MATCHED : SEND_STANDARD,
                                  &message->header_request));
}

static bool finish_header(message_t *message)
{
    if (!pml_is_complete(message->header_request))
        return false;
    if (!check(message, pml_finish(&message->header_request, NULL)) ||
        message->header.length == 0) {
        fail(message, MPI_ERR_NO_MEM);
        message->phase = PHASE_DONE;
        return true;
    }
    if (message->header.length > message->bytes)
        check(message, MPI_ERR_TRUNCATE);
    message->phase = PHASE_FRAGMENTS;
    return true;
}

/* False if the fragment must wait for staging that others will give back. */
static bool post_fragment(message_t *message, bool oldest)
{
    fragment_t *fragment = &message->fragments[message->posted % FRAGMENTS_AT_ONCE];
    range_t range = fragment_range(message, message->posted);
    elements_t place = place_of(message, range);

    fragment->staging = NULL;
    if (!place.type) {
        staging_t staging = staging_take(&fragment->staging, range.bytes,
                                         oldest && message->posted == message->finished);

        if (staging == STAGING_NO_MEMORY) {
            fail(message, MPI_ERR_NO_MEM);
            message->phase = message->phase == PHASE_SHORT ? PHASE_OPEN : message->phase;
        }
        if (staging != STAGING_TAKEN)
            return staging == STAGING_NO_MEMORY;
        place = bytes_at(fragment->staging, range.bytes);
        if (message->way == WAY_OUT)
            message->stream(message->context, range.offset, fragment->staging, range.bytes);
    }
    check(message,
          message->way == WAY_IN
              ? pml_receive(message->envelope, place, &fragment->request)
              : message_send_now(message->envelope, place, mode_of(message), &fragment->request));
    message->posted++;
    return true;
}

static void deliver(message_t *message, char *staging, range_t range)
{
    size_t bytes = bytes_that_fit(message, range);

    if (staging && message->data)
        memcpy(message->data + range.offset, staging, bytes);
    else if (staging && bytes > 0)
        message->stream(message->context, range.offset, staging, bytes);
    message->done += bytes;
}

static bool finish_fragment(message_t *message)
{
    fragment_t *fragment = &message->fragments[message->finished % FRAGMENTS_AT_ONCE];

    if (message->finished == message->posted || !pml_is_complete(fragment->request))
        return false;

    range_t range = fragment_range(message, message->finished++);
    size_t received;
    bool receives =
        check(message, pml_finish(&fragment->request, &received)) && message->way == WAY_IN;
    bool is_mark = receives && message->phase == PHASE_SHORT && received == MARK_BYTES;

    if (receives && !is_mark && received > message->bytes && !message->failed)
        check(message, MPI_ERR_TRUNCATE);
    if (receives && message->phase == PHASE_FRAGMENTS && received < range.bytes)
        fail(message, MPI_ERR_NO_MEM);
    if (receives && !is_mark && !message->failed)
        deliver(message, fragment->staging, range_part(range, 0, received));
    if (fragment->staging)
        staging_give(fragment->staging, range.bytes);
    if (is_mark)
        use_second_tag(message);
    else if (message->finished == fragment_count(message))
        message->phase = PHASE_DONE;
    return true;
}

static bool advance_fragments(message_t *message, bool oldest)
{
    size_t at_once = goes_one_by_one(message) ? 1 : FRAGMENTS_AT_ONCE;
    bool may_post =
        message->posted < fragment_count(message) && message->posted - message->finished < at_once;

    return (may_post && post_fragment(message, oldest)) || finish_fragment(message);
}

/* False if the phase has to wait. */
static bool advance_phase(message_t *message, turn_t turn)
{
    switch (message->phase) {
    case PHASE_ADDRESS:
        if (!check(message,
                   lane_address(message->lane, message->peer, message->way, &message->envelope)))
            message->phase = PHASE_DONE;
        else if (message->envelope.comm)
            message->phase = PHASE_OPEN;
        return message->phase != PHASE_ADDRESS;
    case PHASE_OPEN:
        return message->way == WAY_OUT ? open_send(message) : open_receive(message);
    case PHASE_MARKED:
        if (turn.settled)
            post_header(message);
        return turn.settled;
    case PHASE_HEADER:
        return finish_header(message);
    case PHASE_SHORT:
    case PHASE_FRAGMENTS:
        return advance_fragments(message, turn.oldest);
    case PHASE_DONE:
        break;
    }
    return false;
}

__attribute__((noinline)) progress_t message_advance(message_t *message, turn_t turn)
{
    progress_t progress = PROGRESS_NONE;

    while (advance_phase(message, turn))
        progress = PROGRESS_SOME;
    return message->phase == PHASE_DONE ? PROGRESS_DONE : progress;
}

static bool has_posted_all(const message_t *message, phase_t phase)
{
    return message->phase == phase && message->posted == fragment_count(message);
}

bool message_is_posted(const message_t *message)
{
    if (message->way == WAY_IN)
        return message->phase > PHASE_SHORT || has_posted_all(message, PHASE_SHORT);
    return (has_posted_all(message, PHASE_SHORT) || has_posted_all(message, PHASE_FRAGMENTS)) &&
           !goes_one_by_one(message);
}

bool message_is_settled(const message_t *message)
{
    return message->way == WAY_OUT || has_posted_all(message, PHASE_FRAGMENTS);
}

ompi_request_t *message_hand_over(message_t *message)
{
    assert(message->way == WAY_OUT && message->posted == 1 && !message->fragments[0].staging);
    message->phase = PHASE_DONE;
    return message->fragments[0].request;
}
