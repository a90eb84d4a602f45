/* One end of one message on the PML. It never waits.
 *
 * Each message has exactly one send under its lane's first tag, so the two ends stay in step
 * whatever their lengths. Most messages are just that send. For the others it is a *mark*, and the
 * second tag carries a header and then the fragments. That form serves a message that is longer
 * than a fragment and not `whole`, one with a `fragment`, one that goes behind a probe (see
 * flow.h), one whose sender has failed, and one that would pass for a mark. The sender thus says
 * how long a message is.
 */
#ifndef NEWCOLL_ENGINE_EXEC_MESSAGE_H
#define NEWCOLL_ENGINE_EXEC_MESSAGE_H

#include "ompi/mca/common/newcoll/exec/progress.h"
#include "ompi/mca/common/newcoll/team/team.h"

enum { FRAGMENTS_AT_ONCE = 2 };

/* A mark is known by its length alone, which is one that few messages have. It lands in the
 * receiver's room, where the message that follows overwrites it. */
enum { MARK_BYTES = 3 };

typedef struct {
    ompi_request_t *request;
    char *staging; /* NULL unless it has any */
} fragment_t;

typedef struct {
    uint64_t
        length; /* 0 says that the sender has failed, and so does a fragment that is too short */
    uint64_t fragment; /* bytes of each but the last */
} header_t;

typedef enum {
    PHASE_ADDRESS,
    PHASE_OPEN,
    PHASE_SHORT, /* for a receive, until it knows better */
    PHASE_MARKED,
    PHASE_HEADER,
    PHASE_FRAGMENTS,
    PHASE_DONE
} phase_t;

/* The caller sets the first group of fields and zeroes the rest. */
typedef struct {
    const lane_t *lane;
    int peer;
    way_t way;
    size_t bytes;     /* of a send's message, or of a receive's room */
    char *data;       /* NULL unless they are one run of host memory. Otherwise: */
    elements_t block; /* has a type if the PML may pack them itself, */
    void (*stream)(void *context, size_t offset, char *piece, size_t bytes); /* or this does */
    void *context;
    size_t fragment; /* if not 0, a send that needs no long fragments goes in short ones of this
                        size */
    bool whole;      /* alike at both ends: it goes as one send if the sender needs no staging */
    bool paced;      /* a send must not count as gone while it still lies in a socket's buffer */
    bool failed;     /* there is no data, or no place for it; either end may find that out */

    phase_t phase;
    int error;   /* MPI_ERR_NO_MEM if it has `failed` for no other reason */
    size_t done; /* bytes received */
    envelope_t envelope;
    header_t header; /* a short message has a length too, but does not send it */
    size_t posted, finished;
    ompi_request_t *header_request;
    fragment_t fragments[FRAGMENTS_AT_ONCE];
} message_t;

/* Where a message stands among those of its call. */
typedef struct {
    bool oldest;  /* of those that go its way */
    bool settled; /* all earlier ones with its peer are: see below */
} turn_t;

progress_t message_advance(message_t *message, turn_t turn);

/* Whether the next message with the peer may be advanced. */
bool message_is_posted(const message_t *message);

/* Whether it will post no more under the second tag, so that the next receive may. */
bool message_is_settled(const message_t *message);

/* For a send of one fragment that is posted: the caller takes the request over. */
ompi_request_t *message_hand_over(message_t *message);

/* Every send of data goes through this, which counts it. */
int message_send_now(envelope_t envelope, elements_t data, send_mode_t mode,
                     ompi_request_t **request);

#endif
