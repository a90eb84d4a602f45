/* A communicator's table of collectives, in which each form of an operation has a slot.
 *
 * Open MPI enables the modules from the lowest priority up. So while one is enabled, the table
 * holds the entries of those beneath it.
 */
#ifndef NEWCOLL_ENGINE_OPENMPI_SLOTS_H
#define NEWCOLL_ENGINE_OPENMPI_SLOTS_H

#include "ompi/mca/common/newcoll/openmpi/compat.h"

/* SLOT_CLAIM is for a module's enable, and SLOT_RELEASE for its disable. Up to Open MPI 5 the
 * framework copies a module's functions to the table, and clears it in the end. */
#if OMPI_MAJOR_VERSION >= 6
#define SLOTS_NEED_RELEASE true
#define SLOT_CLAIM(comm, module, slot, function)                                                   \
    ((comm)->c_coll->coll_##slot = (function), (comm)->c_coll->coll_##slot##_module = (module))
#else
#define SLOTS_NEED_RELEASE false
#define SLOT_CLAIM(comm, module, slot, function) ((void)(comm), (module)->coll_##slot = (function))
#endif

#define SLOT_RELEASE(comm, module, slot)                                                           \
    do {                                                                                           \
        if ((comm)->c_coll->coll_##slot##_module == (module)) {                                    \
            (comm)->c_coll->coll_##slot = NULL;                                                    \
            (comm)->c_coll->coll_##slot##_module = NULL;                                           \
        }                                                                                          \
    } while (0)

/* That component's module, if it has been enabled on the communicator. */
static inline mca_coll_base_module_t *slots_module_named(const ompi_communicator_t *comm,
                                                         const char *component)
{
    mca_coll_base_avail_coll_t *entry;

    OPAL_LIST_FOREACH (entry, comm->c_coll->module_list, mca_coll_base_avail_coll_t)
        if (strcmp(entry->ac_component_name, component) == 0)
            return entry->ac_module;
    return NULL;
}

#endif
