#include "perf/shmem/components.h"

#include "oshmem_config.h"

#include "oshmem/mca/scoll/base/base.h"
#include "oshmem/proc/proc.h"

#include "tools/util/errors.h"

#include <string.h>

static mca_scoll_base_group_scoll_t tables[SCOLL_COUNT];

const char *scoll_name(scoll_t scoll)
{
    static const char *const names[SCOLL_COUNT] = {"newscoll", "basic", "mpi"};

    return names[scoll];
}

/* For the set of all PEs, over the entries that its table has now. */
static mca_scoll_base_module_t *enable_module(scoll_t scoll)
{
    mca_base_component_list_item_t *item;
    int priority;

    OPAL_LIST_FOREACH (item, &oshmem_scoll_base_framework.framework_components,
                       mca_base_component_list_item_t) {
        if (strcmp(item->cli_component->mca_component_name, scoll_name(scoll)) != 0)
            continue;

        mca_scoll_base_module_t *module = ((const mca_scoll_base_component_t *)item->cli_component)
                                              ->scoll_query(oshmem_group_all, &priority);
        if (module && module->scoll_module_enable(module, oshmem_group_all) == OSHMEM_SUCCESS)
            return module;
    }
    fail("scoll/%s is not available; check that `--mca scoll` does not exclude it",
         scoll_name(scoll));
}

/* As Open MPI would: the component's entries replace those beneath it. */
static void put_on_top(scoll_t scoll)
{
    mca_scoll_base_module_t *module = enable_module(scoll);
    mca_scoll_base_group_scoll_t *table = &oshmem_group_all->g_scoll;

#define TAKE(slot)                                                                                 \
    if (module->scoll_##slot) {                                                                    \
        table->scoll_##slot = module->scoll_##slot;                                                \
        table->scoll_##slot##_module = module;                                                     \
    }
    TAKE(barrier)
    TAKE(broadcast)
    TAKE(collect)
    TAKE(reduce)
    TAKE(alltoall)
#undef TAKE
    tables[scoll] = *table;
}

void scolls_open(void)
{
    const int on = 1;

    /* newscoll has switched scoll/mpi off, since it outranks it. */
    mca_base_var_set_value(mca_base_var_find("oshmem", "scoll", "mpi", "enable"), &on, sizeof on,
                           MCA_BASE_VAR_SOURCE_SET, NULL);
    tables[SCOLL_NEWSCOLL] = oshmem_group_all->g_scoll;
    put_on_top(SCOLL_BASIC);
    put_on_top(SCOLL_MPI);
    scoll_use(SCOLL_NEWSCOLL);
}

void scoll_use(scoll_t scoll)
{
    oshmem_group_all->g_scoll = tables[scoll];
}
