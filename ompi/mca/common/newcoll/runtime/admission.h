/* Which operations and communicators newcoll takes. */
#ifndef NEWCOLL_ENGINE_RUNTIME_ADMISSION_H
#define NEWCOLL_ENGINE_RUNTIME_ADMISSION_H

#include "core/op/operation.h"
#include "ompi/mca/common/newcoll/openmpi/compat.h"

#pragma GCC visibility push(default)

/* What coll_newcoll_operations says. */
bool newcoll_serves(operation_t operation);
bool newcoll_serves_all(void);

/* Whether a parameter or the rules file hands some calls to stock. */
bool newcoll_names_stock(void);

/* Whether a rank of this job may use device memory, so that all calls are left to Open MPI. */
bool newcoll_stands_aside(void);

/* False, on all its ranks, for a communicator to be left to other components. Ends the job if it
 * spans jobs whose settings differ. */
bool newcoll_admits(ompi_communicator_t *comm);

#pragma GCC visibility pop

#endif
