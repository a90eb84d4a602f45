/* Keeps a communicator usable for a request that outlives MPI_Comm_free.
 *
 * Only requests hold references. One held by a team would still be there in MPI_Finalize, which
 * takes it for the program's leak and, with mpi_show_handle_leaks, releases it too.
 */
#ifndef NEWCOLL_ENGINE_OPENMPI_REFERENCES_H
#define NEWCOLL_ENGINE_OPENMPI_REFERENCES_H

#include "ompi/mca/common/newcoll/openmpi/compat.h"

typedef struct {
    ompi_communicator_t *comm;
    ompi_communicator_t *local; /* of an inter-communicator; else NULL */
} references_t;

references_t references_take(ompi_communicator_t *comm);

/* The last release of a communicator frees its team. */
void references_release(references_t references);

#endif
