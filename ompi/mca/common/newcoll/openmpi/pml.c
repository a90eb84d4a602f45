#include "ompi/mca/common/newcoll/openmpi/pml.h"

/* An eager send completes whether or not the peer keeps up, and a root could bury a slow rank in
 * unexpected messages. So after this many units to a peer, one send waits to be matched. */
enum { UNHEARD_MOST = 200, UNHEARD_UNIT_BYTES = 16 << 10 };

typedef struct {
    ompi_communicator_t *comm;
    int rank, tag;
} envelope_t;

static inline envelope_t envelope_of(const lane_t *lane, int peer, bool outgoing)
{
    const team_t *team = lane->team;
    int tag = outgoing && lane->their_tags ? lane->their_tags[peer] : lane->tag;

    if (team->set_tags)
        tag = set_tags_of(team->set_tags, peer, outgoing);
    if (peer >= team->size)
        return (envelope_t){team->remote.comm, peer - team->size, team->remote.first_tag - tag};
    return (envelope_t){team->own.comm, team_comm_rank(team, peer), team->own.first_tag - tag};
}

static mca_pml_base_send_mode_t send_mode(atomic_uchar *unheard, size_t bytes, bool until_matched)
{
    size_t units =
        atomic_load_explicit(unheard, memory_order_relaxed) + 1 + bytes / UNHEARD_UNIT_BYTES;
    bool eager = units < UNHEARD_MOST && !until_matched;

    atomic_store_explicit(unheard, (unsigned char)(eager ? units : 0), memory_order_relaxed);
    return eager ? MCA_PML_BASE_SEND_STANDARD : MCA_PML_BASE_SEND_SYNCHRONOUS;
}

static int class_of(int error, ompi_request_t **request)
{
    if (error == OMPI_SUCCESS)
        return MPI_SUCCESS;
    *request = &ompi_request_empty;
    return ompi_errcode_get_mpi_code(error);
}

int pml_send(const lane_t *lane, int peer, elements_t message, bool until_matched,
             ompi_request_t **request)
{
    envelope_t envelope = envelope_of(lane, peer, true);
    size_t bytes = elements_bytes(message);
    int error = MCA_PML_CALL(isend((void *)message.base, message.count,
                                   (ompi_datatype_t *)message.type, envelope.rank, envelope.tag,
                                   send_mode(&lane->team->unheard[peer], bytes, until_matched),
                                   envelope.comm, request));

    count_add(COUNTER_PML_MESSAGES, 1);
    count_add(COUNTER_PML_BYTES, bytes);
    return class_of(error, request);
}

int pml_receive(const lane_t *lane, int peer, elements_t message, ompi_request_t **request)
{
    envelope_t envelope = envelope_of(lane, peer, false);

    return class_of(
        MCA_PML_CALL(irecv((void *)message.base, message.count, (ompi_datatype_t *)message.type,
                           envelope.rank, envelope.tag, envelope.comm, request)),
        request);
}

int pml_finish(ompi_request_t **request, size_t *received)
{
    opal_atomic_rmb();

    int error = (*request)->req_status.MPI_ERROR;
    if (received)
        *received = (*request)->req_status._ucount;
    if (*request != &ompi_request_empty)
        ompi_request_free(request);
    return error == MPI_SUCCESS ? error : ompi_errcode_get_mpi_code(error);
}
