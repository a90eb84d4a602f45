/* A rank that runs out of memory here must not decline: it would be alone with a stock component,
 * and the job would hang. It keeps a module without a team, whose calls fail.
 */
#include "ompi/mca/coll/newcoll/module.h"

#include "ompi/mca/common/newcoll/openmpi/caller.h"

static int enable(mca_coll_base_module_t *base, ompi_communicator_t *comm);

static void construct(module_t *module)
{
    module->is_whole = false;
    module->owned = NULL;
    module->stock_tags = (stock_tags_t){0};
    atomic_init(&module->team, NULL);
    module->beneath = NULL;
    module->taker = (taker_t){0};
    module->super.coll_module_enable = enable;
    module->super.coll_module_disable = SLOTS_NEED_RELEASE ? module_release_operations : NULL;
}

static void destruct(module_t *module)
{
    newcoll_team_free(module->owned);
    free(module->beneath);
    taker_close(&module->taker);
}

static OBJ_CLASS_INSTANCE(module_t, mca_coll_base_module_t, construct, destruct);

/* For all communicators whose own module could not be allocated. */
static module_t spare;

/* The one that is subscribing: its communicator may not list it yet. */
static _Thread_local module_t *subscriber;

static module_t *module_of(const ompi_communicator_t *comm)
{
    return subscriber ? subscriber : (module_t *)slots_module_named(comm, "newcoll");
}

static compat_info_char_t *on_info(opal_infosubscriber_t *object, compat_info_char_t *key,
                                   compat_info_char_t *value)
{
    module_t *module = module_of((ompi_communicator_t *)object);
    const char *in_force = newcoll_team_override(module->owned, value);

    (void)key;
    module->team = in_force ? module->owned : NULL;
    return (compat_info_char_t *)in_force;
}

/* MPI_Comm_idup can make the first call from another thread's progress. */
newcoll_team_t *module_make_team(module_t *module, ompi_communicator_t *comm)
{
    static opal_mutex_t lock = OPAL_MUTEX_STATIC_INIT;

    OPAL_THREAD_LOCK(&lock);
    if (module->is_whole && !module->owned &&
        (module->owned = newcoll_team_of_communicator(comm, module->tags))) {
        newcoll_team_set_taker(module->owned, taker_complete(&module->taker));
        subscriber = module;
        compat_follow_info(comm, "coll_newcoll_algorithm", "auto", on_info);
        subscriber = NULL;
    }
    /* The peers may have begun the call that now fails, so a later one must not go ahead. */
    module->is_whole = module->owned != NULL;
    OPAL_THREAD_UNLOCK(&lock);
    return module->team;
}

/* Even the spare must reserve tags, as the other ranks do. */
static int enable(mca_coll_base_module_t *base, ompi_communicator_t *comm)
{
    module_t *module = (module_t *)base;
    newcoll_tags_t tags = newcoll_reserve_tags(comm);

    if (!newcoll_watch_agreements()) {
        newcoll_say("cannot tell the calls with which this Open MPI makes communicators from the "
                    "program's; run with --mca coll ^newcoll");
        ompi_rte_abort(EXIT_FAILURE, NULL);
    }
    if (module != &spare)
        taker_open(&module->taker, comm);
    module_claim_operations(base, comm);
    if (module == &spare)
        return OMPI_SUCCESS;
    module->tags = tags;
    module->stock_tags = stock_tags_after(comm, OMPI_COMM_IS_INTER(comm) ? tags.remote : tags.own);
    module->is_whole = module_forward_the_rest(module, comm);
    if (COMPAT_DROPS_UNFOLLOWED_INFO)
        module_make_team(module, comm);
    return OMPI_SUCCESS;
}

void module_prepare(void)
{
    OBJ_CONSTRUCT(&spare, module_t);
}

mca_coll_base_module_t *module_create(void)
{
    module_t *module = OBJ_NEW(module_t);

    if (!module) {
        OBJ_RETAIN(&spare);
        return &spare.super;
    }
    return &module->super;
}
