/* One message under way, and the two links that can carry it. */
#ifndef NEWCOLL_ENGINE_EXEC_FLIGHT_H
#define NEWCOLL_ENGINE_EXEC_FLIGHT_H

#include "core/plan/stepping.h"
#include "ompi/mca/common/newcoll/data/combine.h"
#include "ompi/mca/common/newcoll/exec/progress.h"
#include "ompi/mca/common/newcoll/team/team.h"

/* What a flight must have to itself for now; later ones that need any of it wait their turn. A bit
 * stands for several peers, which is safe since a plan must finish with a window of one. */
typedef uint64_t holds_t;

#define HOLD_RING ((holds_t)1 << 63)

static inline holds_t hold_of_peer(int peer)
{
    return (holds_t)1 << (unsigned)peer % 63;
}

/* The PML gets a message in fragments, so that staging for one that is not contiguous is bounded.
 * The other end cannot know which those are. */
enum { FRAGMENT_BYTES = 512 << 10, FRAGMENTS_AT_ONCE = 2 };

struct executor;

typedef struct {
    ompi_request_t *request;
    char *staging; /* NULL where the flight has `data` */
} fragment_t;

typedef struct {
    struct executor *executor;
    const step_t *step;
    way_t way;
    char *data; /* NULL unless the message's own place is one run of host memory */
    arriving_t arriving;
    holds_t holds;
    bool on_channel;
    union {
        struct {
            transfer_t transfer;
            int members[MOST_READERS];
        };
        struct {
            int peer;
            ompi_request_t *note; /* see set_tags.h */
            elements_t block;     /* with no type, unless the PML gets the user's own */
            size_t stride;        /* from one fragment to the next */
            size_t posted, finished;
            fragment_t fragments[FRAGMENTS_AT_ONCE];
        };
    };
} flight_t;

/* For a flight without `data`: packs a piece of its message, or else unpacks or combines one. */
void flight_convey(flight_t *flight, size_t offset, char *piece, size_t bytes);

void pml_link_start(flight_t *flight, int peer);

/* The `oldest` flight each way gets staging even past the bound, or calls could block each other.
 */
progress_t pml_link_advance(flight_t *flight, bool oldest);

void shm_link_start(flight_t *flight, const int *peers, int count);
progress_t shm_link_advance(flight_t *flight);

#endif
