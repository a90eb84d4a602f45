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

/* The blocking slots of a table, kept outside it. */
typedef struct {
#define OPERATION(symbol, name, ...)                                                               \
    __typeof__((mca_coll_base_comm_coll_t){0}.coll_##name) name;                                   \
    mca_coll_base_module_t *name##_module;
#include "core/op/operations.def"
#undef OPERATION
    bool holds_modules;
} blocking_slots_t;

/* The communicator's list of modules keeps those of the copy alive. */
static inline void blocking_slots_copy(blocking_slots_t *slots, const ompi_communicator_t *comm)
{
#define OPERATION(symbol, name, ...)                                                               \
    slots->name = comm->c_coll->coll_##name;                                                       \
    slots->name##_module = comm->c_coll->coll_##name##_module;
#include "core/op/operations.def"
#undef OPERATION
}

static inline void slots_hold_module(mca_coll_base_module_t *module, bool hold)
{
    if (module && hold) {
        OBJ_RETAIN(module);
    } else if (module) {
        OBJ_RELEASE(module);
    }
}

static inline void blocking_slots_hold(blocking_slots_t *slots, bool hold)
{
#define OPERATION(symbol, name, ...) slots_hold_module(slots->name##_module, hold);
#include "core/op/operations.def"
#undef OPERATION
    slots->holds_modules = hold;
}

/* Up to Open MPI 5, a slot of the table holds a reference to its module, which coll/han gives up
 * when it replaces its own entries. So the copy must have references before it enters the table. */
static inline void blocking_slots_swap(blocking_slots_t *slots, ompi_communicator_t *comm)
{
    mca_coll_base_comm_coll_t *table = comm->c_coll;

    if (!SLOTS_NEED_RELEASE && !slots->holds_modules)
        blocking_slots_hold(slots, true);

    const blocking_slots_t entering = *slots;
    blocking_slots_copy(slots, comm);
#define OPERATION(symbol, name, ...)                                                               \
    table->coll_##name = entering.name;                                                            \
    table->coll_##name##_module = entering.name##_module;
#include "core/op/operations.def"
#undef OPERATION
}

static inline void blocking_slots_release(blocking_slots_t *slots)
{
    if (slots->holds_modules)
        blocking_slots_hold(slots, false);
}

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
