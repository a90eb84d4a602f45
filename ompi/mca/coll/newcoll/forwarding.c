/* The operations that newcoll leaves to others draw their tags from the counter that newcoll took
 * its own from. So their calls pass through here, and the counter is moved clear first.
 */
#include "ompi/mca/coll/newcoll/module.h"
#include "ompi/mca/coll/newcoll/signatures.h"

static const mca_coll_base_comm_coll_t *cleared(mca_coll_base_module_t *base,
                                                ompi_communicator_t *comm)
{
    module_t *module = (module_t *)base;

    stock_tags_keep_clear(&module->stock_tags, comm);
    return module->beneath;
}

#define FORWARD(slot, ...)                                                                         \
    cleared(module, comm)                                                                          \
        ->coll_##slot(__VA_ARGS__, ((module_t *)module)->beneath->coll_##slot##_module)

#define OPERATION(symbol, name, ...)                                                               \
    static int name(SIGNATURE_##name(DECLARED), mca_coll_base_module_t *module)                    \
    {                                                                                              \
        return FORWARD(name, SIGNATURE_##name(PASSED));                                            \
    }                                                                                              \
    static int i##name(SIGNATURE_##name(DECLARED), ompi_request_t **request,                       \
                       mca_coll_base_module_t *module)                                             \
    {                                                                                              \
        return FORWARD(i##name, SIGNATURE_##name(PASSED), request);                                \
    }                                                                                              \
    static int name##_init(SIGNATURE_##name(DECLARED), struct ompi_info_t *info,                   \
                           ompi_request_t **request, mca_coll_base_module_t *module)               \
    {                                                                                              \
        return FORWARD(name##_init, SIGNATURE_##name(PASSED), info, request);                      \
    }
#include "core/op/operations.def"
#undef OPERATION

/* Only coll/adapt draws tags for blocking calls. The others' must not be forwarded: coll/han
 * replaces its own entries in the table, and then calls through them. */
static bool draws_tags_when_blocking(const ompi_communicator_t *comm,
                                     const mca_coll_base_module_t *module)
{
    return module && module == slots_module_named(comm, "adapt");
}

static bool leaves_any_out(void)
{
    for (operation_t operation = 0; operation < OP_COUNT; operation++)
        if (!newcoll_serves(operation))
            return true;
    return false;
}

bool module_forward_the_rest(module_t *module, ompi_communicator_t *comm)
{
    if (!leaves_any_out())
        return true;
    if (!(module->beneath = malloc(sizeof *module->beneath)))
        return false;
    *module->beneath = *comm->c_coll;

#define OPERATION(symbol, name, ...)                                                               \
    if (!newcoll_serves(OP_##symbol)) {                                                            \
        if (draws_tags_when_blocking(comm, module->beneath->coll_##name##_module))                 \
            SLOT_CLAIM(comm, &module->super, name, name);                                          \
        if (module->beneath->coll_i##name)                                                         \
            SLOT_CLAIM(comm, &module->super, i##name, i##name);                                    \
        if (module->beneath->coll_##name##_init)                                                   \
            SLOT_CLAIM(comm, &module->super, name##_init, name##_init);                            \
    }
#include "core/op/operations.def"
#undef OPERATION
    return true;
}
