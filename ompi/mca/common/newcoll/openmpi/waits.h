/* Lets the engine wait for its own requests in its own way. Open MPI's waits only ever spin. */
#ifndef NEWCOLL_ENGINE_OPENMPI_WAITS_H
#define NEWCOLL_ENGINE_OPENMPI_WAITS_H

#include "ompi/mca/common/newcoll/openmpi/compat.h"

/* From now on MPI_Wait first hands a pending collective to `await`, as does MPI_Waitall if it has
 * nothing else to wait for. That returns when the request is complete, or at once if it is another
 * component's. */
void waits_take_over(void (*await)(ompi_request_t *request));
void waits_give_back(void);

#endif
