/* Which operations and communicators newcoll takes. */
#ifndef NEWCOLL_ENGINE_RUNTIME_ADMISSION_H
#define NEWCOLL_ENGINE_RUNTIME_ADMISSION_H

#include "core/op/operation.h"
#include "ompi/mca/common/newcoll/openmpi/compat.h"

#pragma GCC visibility push(default)

/* What coll_newcoll_operations says; and whether, with coll_newcoll_device, nothing is left to the
 * other components. The second is to be called once, from init_query. */
bool newcoll_serves(operation_t operation);
bool newcoll_serves_all(void);

/* False, on all its ranks, for a communicator to be left to other components. Ends the job if it
 * spans jobs whose settings differ. */
bool newcoll_admits(ompi_communicator_t *comm);

#pragma GCC visibility pop

#endif
