/* One step's message under way, and the two transports that can carry it. */
#ifndef NEWCOLL_ENGINE_EXEC_FLIGHT_H
#define NEWCOLL_ENGINE_EXEC_FLIGHT_H

#include "ompi/mca/common/newcoll/data/combine.h"
#include "ompi/mca/common/newcoll/exec/message.h"

/* What a flight must have to itself for now; later ones that need any of it wait their turn. A bit
 * stands for several peers, which is safe since a plan must finish with a window of one. */
typedef uint64_t holds_t;

#define HOLD_RING ((holds_t)1 << 63)

static inline holds_t hold_of_peer(int peer)
{
    return (holds_t)1 << (unsigned)peer % 63;
}

struct executor;

typedef struct {
    struct executor *executor;
    const step_t *step;
    way_t way;
    bool on_channel;
    bool lands; /* `data` is the flight's own, and the message is combined once it is all there */
    char *data; /* NULL unless the message's place is one run of host memory */
    arriving_t arriving;
    holds_t holds;
    union {
        struct {
            transfer_t transfer;
            int members[MOST_READERS];
            struct {            /* a message that the channel has left to the PML */
                uint64_t began; /* 0 unless it has */
                int peer;
                ompi_request_t *request; /* NULL until posted */
            } detour;
        };
        message_t message;
    };
} flight_t;

/* For a flight without `data`: packs a piece of its message, or else unpacks or combines one. */
void flight_convey(void *flight, size_t offset, char *piece, size_t bytes);

void pml_transport_start(flight_t *flight, int peer);
progress_t pml_transport_advance(flight_t *flight);

void shm_transport_start(flight_t *flight, const int *peers, int count);
progress_t shm_transport_advance(flight_t *flight);

#endif
