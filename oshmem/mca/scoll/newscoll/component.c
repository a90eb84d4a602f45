/* scoll/newscoll as Open MPI loads it: its priority, and what it does once in shmem_init. */
#include "oshmem/mca/scoll/newscoll/module.h"

#include <stdlib.h>

#include "opal/mca/base/mca_base_component_repository.h"
#include "oshmem/mca/scoll/base/base.h"
#include "oshmem/runtime/runtime.h"

#include "core/base/numbers.h"
#include "ompi/mca/common/newcoll/newcoll.h"
#include "oshmem/mca/scoll/newscoll/group.h"
#include "oshmem/mca/scoll/newscoll/team_calls.h"

enum { DEFAULT_PRIORITY = 90, DEFAULT_TIMEOUT = 120 };

__attribute__((
    visibility("default"))) extern mca_scoll_base_component_t mca_scoll_newscoll_component;

static int priority, timeout;
static newcoll_set_t all_pes;

static int register_parameters(void)
{
    if (!newcoll_fits_library())
        return OSHMEM_ERR_NOT_AVAILABLE;
    newcoll_register();
    priority = DEFAULT_PRIORITY;
    timeout = DEFAULT_TIMEOUT;
    mca_base_component_var_register(
        &mca_scoll_newscoll_component.scoll_version, "timeout",
        "Seconds that shmem_init waits for a PE that may lack newscoll; 0: for ever",
        MCA_BASE_VAR_TYPE_INT, NULL, 0, 0, OPAL_INFO_LVL_6, MCA_BASE_VAR_SCOPE_READONLY, &timeout);
    int index = mca_base_component_var_register(
        &mca_scoll_newscoll_component.scoll_version, "priority",
        "Priority of newscoll; a negative one turns it off. The coll_newcoll parameters tune it",
        MCA_BASE_VAR_TYPE_INT, NULL, 0, 0, OPAL_INFO_LVL_3, MCA_BASE_VAR_SCOPE_ALL_EQ, &priority);
    return index < 0 ? index : OSHMEM_SUCCESS;
}

static int open_component(void)
{
    /* In Open MPI 4.1, spml/ucx leaves a memory hook registered when shmem_finalize unloads it, and
     * the next munmap crashes. This keeps it loaded until the hooks are gone. */
    mca_base_component_repository_retain_component("spml", "ucx");
    newcoll_open();
    return OSHMEM_SUCCESS;
}

static int close_component(void)
{
    team_calls_return();
    newcoll_close();
    return OSHMEM_SUCCESS;
}

/* The PMIx fence is long past, so a PE without newscoll shows only by not coming. Higher PEs wait
 * a little longer, so that the lowest speaks for all. */
static void await_all_pes(void)
{
    int pe = ompi_comm_rank(oshmem_comm_world), all_came = 0;
    double deadline = PMPI_Wtime() + timeout + ceil_log2((size_t)pe + 1);
    MPI_Request request;

    PMPI_Ibarrier(oshmem_comm_world, &request);
    while (!all_came && (timeout <= 0 || PMPI_Wtime() < deadline))
        PMPI_Test(&request, &all_came, MPI_STATUS_IGNORE);
    if (all_came)
        return;
    newcoll_say(
        "PE %d runs newscoll, and another has not started it in %d s; install and enable it "
        "on every node or on none, or raise scoll_newscoll_timeout",
        pe, timeout);
    ompi_rte_abort(EXIT_FAILURE, NULL);
}

/* PEs that chose different components would wait for each other for ever. */
static void agree_on_priority(void)
{
    long own[] = {priority, -(long)priority}, highest[2];

    PMPI_Allreduce(own, highest, 2, MPI_LONG, MPI_MAX, oshmem_comm_world);
    if (highest[0] == -highest[1])
        return;
    if (ompi_comm_rank(oshmem_comm_world) == 0)
        newcoll_say("scoll_newscoll_priority is %ld on one PE and %ld on another: "
                    "give all PEs the same",
                    -highest[1], highest[0]);
    PMPI_Barrier(oshmem_comm_world);
    shmem_global_exit(EXIT_FAILURE);
}

typedef struct {
    bool progress_threads, threads;
} threading_t;

static bool is_usable(const mca_base_component_t *component, void *context)
{
    const threading_t *threading = context;

    return ((const mca_scoll_base_component_t *)component)
               ->scoll_init(threading->progress_threads, threading->threads) == OSHMEM_SUCCESS;
}

/* scoll/mpi would make a communicator for every active set, and serve none of its calls. */
static void disable_outranked_mpi(void)
{
    int bid = mca_base_var_find("oshmem", "scoll", "mpi", "priority");
    int enable = mca_base_var_find("oshmem", "scoll", "mpi", "enable");
    const int off = 0, *its_priority = &off;

    if (bid < 0 || enable < 0 ||
        mca_base_var_get_value(bid, (void *)&its_priority, NULL, NULL) != OPAL_SUCCESS ||
        *its_priority >= priority)
        return;
    mca_base_var_set_flag(enable, MCA_BASE_VAR_FLAG_SETTABLE, true);
    mca_base_var_set_value(enable, &off, sizeof off, MCA_BASE_VAR_SOURCE_SET, NULL);
}

static int initialize(bool progress_threads, bool threads)
{
    await_all_pes();
    agree_on_priority();
    newcoll_agree_over(oshmem_comm_world);
    newcoll_begin_record();
    all_pes = group_reserve_set(oshmem_comm_world, group_map_heap);
    if (priority >= 0 && newscoll_serves_all()) {
        disable_outranked_mpi();
    } else {
        /* Only basic has every call; mpi is what serves most of them by default. */
        newcoll_adopt_stock(&oshmem_scoll_base_framework, "basic", "basic,mpi", is_usable,
                            &(threading_t){progress_threads, threads});
    }
    return OSHMEM_SUCCESS;
}

static mca_scoll_base_module_t *query(struct oshmem_group_t *group, int *bid)
{
    (void)group;
    if (priority < 0)
        return NULL;
    /* Open MPI makes this array, and asks again, when all its other components are ready. */
    if (mca_scoll_sync_array)
        team_calls_take(&all_pes, priority);

    mca_scoll_base_module_t *module = newscoll_module_new(&all_pes);
    /* To decline would leave this PE alone with another component. */
    if (!module) {
        newcoll_say("out of memory for an active set");
        shmem_global_exit(EXIT_FAILURE);
    }
    *bid = priority;
    return module;
}

mca_scoll_base_component_t mca_scoll_newscoll_component = {
    .scoll_version =
        {
            MCA_SCOLL_BASE_VERSION_2_0_0,
            .mca_component_name = "newscoll",
            MCA_BASE_MAKE_VERSION(component, OSHMEM_MAJOR_VERSION, OSHMEM_MINOR_VERSION,
                                  OSHMEM_RELEASE_VERSION),
            .mca_open_component = open_component,
            .mca_close_component = close_component,
            .mca_register_component_params = register_parameters,
        },
    .scoll_data = {MCA_BASE_METADATA_PARAM_NONE},
    .scoll_init = initialize,
    .scoll_query = query,
};
