/* Opens those of Open MPI's own components that a user's selection has shut out. */
#ifndef NEWCOLL_ENGINE_OPENMPI_STOCK_H
#define NEWCOLL_ENGINE_OPENMPI_STOCK_H

#include "ompi/mca/common/newcoll/openmpi/compat.h"

#pragma GCC visibility push(default)

/* Runs a newcomer's init_query. */
typedef bool usable_t(const mca_base_component_t *component, void *context);

/* When the user's selection for `framework` names components, and lacks one of those `needed`,
 * adds the missing ones of `wanted`, or all if that is NULL, and returns true. Both are lists with
 * commas. To be called from init_query. */
bool newcoll_adopt_stock(mca_base_framework_t *framework, const char *needed, const char *wanted,
                         usable_t *usable, void *context);

/* Adds all that are still missing. To be called from the query for the first communicator, for
 * which they are then queried too. */
void newcoll_adopt_the_rest(mca_base_framework_t *framework, usable_t *usable, void *context);

#pragma GCC visibility pop

#endif
