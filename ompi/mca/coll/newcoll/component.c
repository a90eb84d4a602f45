/* What Open MPI loads, and how it comes to choose newcoll. */
#include "ompi/mca/coll/newcoll/module.h"

#include "ompi/mca/coll/base/base.h"

#include "ompi/mca/common/newcoll/openmpi/caller.h"

/* On one rank coll/self has priority 75, and its alltoallw misplaces blocks. */
enum { DEFAULT_PRIORITY = 60, ABOVE_COLL_SELF = 20 };

typedef struct {
    bool progress, mpi;
} threads_t;

OMPI_DECLSPEC extern const compat_coll_component_t mca_coll_newcoll_component;

static int priority;
static bool opened, adopted_only_some;
static threads_t threads;

static int register_parameters(void)
{
    if (!newcoll_fits_library())
        return OMPI_ERR_NOT_AVAILABLE;
    priority = DEFAULT_PRIORITY;
    mca_base_component_var_register(
        &mca_coll_newcoll_component.collm_version, "priority",
        "Priority of newcoll among the coll components; negative turns it off",
        MCA_BASE_VAR_TYPE_INT, NULL, 0, MCA_BASE_VAR_FLAG_SETTABLE, OPAL_INFO_LVL_3,
        MCA_BASE_VAR_SCOPE_ALL_EQ, &priority);
    newcoll_register();
    return OMPI_SUCCESS;
}

static int open_component(void)
{
    opened = priority >= 0 && !compat_tolerates_faults();
    if (opened) {
        newcoll_open();
        newcoll_publish();
        module_prepare();
    }
    return OMPI_SUCCESS;
}

static int close_component(void)
{
    if (opened) {
        newcoll_unwatch_agreements();
        newcoll_close();
    }
    opened = false;
    return OMPI_SUCCESS;
}

static bool is_usable(const mca_base_component_t *component, void *context)
{
    const threads_t *given = context;

    return ((const compat_coll_component_t *)component)
               ->collm_init_query(given->progress, given->mpi) == OMPI_SUCCESS;
}

static int init_query(bool progress_threads, bool mpi_threads)
{
    if (opened)
        newcoll_agree();

    /* Even with all operations served, coll/basic has slots to fill. */
    bool alone = opened && newcoll_serves_all() && !newcoll_names_stock();
    threads = (threads_t){progress_threads, mpi_threads};
    adopted_only_some =
        newcoll_adopt_stock(&ompi_coll_base_framework, "basic,libnbc",
                            alone ? "basic,libnbc,tuned,self,inter" : NULL, is_usable, &threads) &&
        alone;
    return OMPI_SUCCESS;
}

/* MPI_Init selects for its world first. Whether newcoll stands aside is known only from then on. */
static mca_coll_base_module_t *comm_query(ompi_communicator_t *comm, int *offered)
{
    bool alone = OMPI_COMM_IS_INTRA(comm) && ompi_comm_size(comm) == 1;

    newcoll_stop_unless_agreed();
    if (opened && comm == MPI_COMM_WORLD)
        newcoll_introduce(comm);
    if (opened)
        newcoll_begin_record();
    if (adopted_only_some && newcoll_stands_aside()) {
        adopted_only_some = false;
        newcoll_adopt_the_rest(&ompi_coll_base_framework, is_usable, &threads);
    }
    *offered = priority + (alone ? ABOVE_COLL_SELF : 0);
    return opened && priority >= 0 && newcoll_admits(comm) ? module_create() : NULL;
}

const compat_coll_component_t mca_coll_newcoll_component = {
    .collm_version = {COMPAT_COLL_VERSION, .mca_component_name = "newcoll",
                      MCA_BASE_MAKE_VERSION(component, OMPI_MAJOR_VERSION, OMPI_MINOR_VERSION,
                                            OMPI_RELEASE_VERSION),
                      .mca_open_component = open_component, .mca_close_component = close_component,
                      .mca_register_component_params = register_parameters},
    .collm_init_query = init_query,
    .collm_comm_query = comm_query,
};
