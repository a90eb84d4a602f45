/* An allgather for MPI_Init, before the communicator has any collectives. */
#ifndef NEWCOLL_ENGINE_OPENMPI_EARLY_ALLGATHER_H
#define NEWCOLL_ENGINE_OPENMPI_EARLY_ALLGATHER_H

#include "ompi/mca/common/newcoll/openmpi/compat.h"

/* `table` has an entry of `bytes` for each rank, and this rank's is filled in. A rank talks to
 * three others at most, since each new peer costs the PML look-ups and a connection. */
bool early_allgather(void *table, size_t bytes, ompi_communicator_t *comm);

#endif
