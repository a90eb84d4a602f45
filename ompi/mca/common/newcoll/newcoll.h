/* The engine's interface: all that coll/newcoll and scoll/newscoll may use. Each folder declares
 * its own part, in the headers below.
 *
 * Functions that return an int give MPI_SUCCESS or an MPI error class. Threads may call on
 * different teams at once.
 */
#ifndef NEWCOLL_ENGINE_NEWCOLL_H
#define NEWCOLL_ENGINE_NEWCOLL_H

#include "ompi/mca/common/newcoll/data/local_reduction.h"
#include "ompi/mca/common/newcoll/openmpi/stock.h"
#include "ompi/mca/common/newcoll/record/writer.h"
#include "ompi/mca/common/newcoll/runtime/admission.h"
#include "ompi/mca/common/newcoll/runtime/agreement.h"
#include "ompi/mca/common/newcoll/runtime/say.h"
#include "ompi/mca/common/newcoll/task/forms.h"
#include "ompi/mca/common/newcoll/team/interface.h"

#pragma GCC visibility push(default)

/* False, after one message a job, inside another Open MPI release than it was built for. Nothing
 * else may then be called. */
bool newcoll_fits_library(void);

/* Registers the coll_newcoll_* parameters and variables, unless the other component has. */
void newcoll_register(void);

/* The first open reads the settings, and the last close prints the report. */
void newcoll_open(void);
void newcoll_close(void);

#pragma GCC visibility pop

#endif
