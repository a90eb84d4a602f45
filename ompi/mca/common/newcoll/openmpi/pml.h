/* The one way into Open MPI's point-to-point layer.
 *
 * No lock may be held across these calls, since a PML may call opal_progress. Those that return an
 * int give an error class.
 */
#ifndef NEWCOLL_ENGINE_OPENMPI_PML_H
#define NEWCOLL_ENGINE_OPENMPI_PML_H

#include "ompi/mca/common/newcoll/openmpi/compat.h"

typedef struct {
    ompi_communicator_t *comm;
    int rank, tag;
} envelope_t;

/* So many elements of a datatype. */
typedef struct {
    uintptr_t base;
    const ompi_datatype_t *type;
    size_t count;
} elements_t;

static inline elements_t bytes_at(const void *data, size_t bytes)
{
    return (elements_t){(uintptr_t)data, MPI_BYTE, bytes};
}

typedef enum { SEND_STANDARD, SEND_UNTIL_MATCHED } send_mode_t;

/* After an error, the request is one that is complete. */
int pml_send(envelope_t envelope, elements_t message, send_mode_t mode, ompi_request_t **request);
int pml_receive(envelope_t envelope, elements_t room, ompi_request_t **request);

/* A few bytes that never change, and so need no request. */
int pml_send_constant(envelope_t envelope, const char *data, size_t bytes);

/* Whether the next message under the envelope is there; `bytes` then gets its length. It says no
 * while another such look is under way, since that calls opal_progress. */
bool pml_has_arrived(envelope_t envelope, size_t *bytes);

static inline bool pml_is_complete(const ompi_request_t *request)
{
    return REQUEST_COMPLETE(request);
}

/* Frees a request that is complete. `received`, unless NULL, gets the bytes that arrived. */
int pml_finish(ompi_request_t **request, size_t *received);

#endif
