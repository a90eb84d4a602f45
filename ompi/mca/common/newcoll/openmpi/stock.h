/* Opens those of Open MPI's own components that a user's selection has shut out. */
#ifndef NEWCOLL_ENGINE_OPENMPI_STOCK_H
#define NEWCOLL_ENGINE_OPENMPI_STOCK_H

#include "ompi/mca/common/newcoll/openmpi/compat.h"

#pragma GCC visibility push(default)

/* When the user's selection for `framework` names components, and lacks one of those `needed`,
 * adds the missing ones of `wanted`, or all if that is NULL. Both are lists with commas. To be
 * called from init_query; `usable` runs the same for each newcomer. */
void newcoll_adopt_stock(mca_base_framework_t *framework, const char *needed, const char *wanted,
                         bool (*usable)(const mca_base_component_t *component, void *context),
                         void *context);

#pragma GCC visibility pop

#endif
