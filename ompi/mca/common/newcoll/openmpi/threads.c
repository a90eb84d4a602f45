#include "ompi/mca/common/newcoll/openmpi/threads.h"

#include "ompi/mca/hook/base/base.h"
#include "ompi/runtime/mpiruntime.h"
#include "opal/mca/btl/base/base.h"

/* Up to Open MPI 5, MPI_T_init_thread overwrites ompi_mpi_thread_multiple. What counts is its value
 * when the PML was selected. */
static bool has_locks, is_imposed;

/* Open MPI 6's btl/sm numbers the messages of a fast box outside its lock (btl_sm_fbox.h), so two
 * threads that send to one peer can stop that box for good. A threshold of 0 makes no box. Returns
 * the index of that variable, or a negative number where there is no such danger. */
static int fast_box_threshold(void)
{
    return OMPI_MAJOR_VERSION >= 6 ? mca_base_var_find("opal", "btl", "sm", "fbox_threshold") : -1;
}

static void turn_fast_boxes_off(void)
{
    const unsigned never = 0;

    if (fast_box_threshold() >= 0)
        mca_base_var_set_value(fast_box_threshold(), &never, sizeof never, MCA_BASE_VAR_SOURCE_SET,
                               NULL);
}

static bool uses_ob1(void)
{
    return strcmp(mca_pml_base_selected_component.pmlm_version.mca_component_name, "ob1") == 0;
}

static bool may_use_fast_boxes(void)
{
    const unsigned *threshold;

    return uses_ob1() && ompi_process_info.num_local_peers > 0 && fast_box_threshold() >= 0 &&
           mca_base_var_get_value(fast_box_threshold(), (void *)&threshold, NULL, NULL) ==
               OPAL_SUCCESS &&
           *threshold > 0;
}

bool threads_prepare(bool impose)
{
    bool has_pml = mca_pml_base_selected_component.pmlm_version.mca_component_name[0];

    if (impose && !has_pml)
        turn_fast_boxes_off();

    if (impose && !ompi_mpi_thread_multiple && !has_pml) {
        is_imposed = ompi_mpi_thread_multiple = true;
        opal_set_using_threads(true);
    }
    has_locks = ompi_mpi_thread_multiple && opal_using_threads();
    return has_locks;
}

/* Open MPI 4 starts its BTLs before it opens coll. These three look at the flags only as they run.
 */
static bool btls_take_locks(void)
{
    mca_btl_base_selected_module_t *btl;
    bool all = true;

    if (OMPI_MAJOR_VERSION >= 5 || !is_imposed || !uses_ob1())
        return true;
    OPAL_LIST_FOREACH (btl, &mca_btl_base_modules_initialized, mca_btl_base_selected_module_t) {
        const char *name = btl->btl_component->btl_version.mca_component_name;

        all &= strcmp(name, "self") == 0 || strcmp(name, "vader") == 0 || strcmp(name, "tcp") == 0;
    }
    return all;
}

const char *threads_obstacle(void)
{
    if (!has_locks)
        return "Open MPI had chosen its PML before newcoll could ask for locks";
    if (!btls_take_locks())
        return "Open MPI has started a BTL without locks; call MPI_Init_thread for "
               "MPI_THREAD_MULTIPLE";
    if (may_use_fast_boxes())
        return "the fast boxes of btl/sm are not safe for threads; set btl_sm_fbox_threshold to 0";
    return NULL;
}

bool threads_call_before_finalize(void (*function)(void))
{
    static ompi_hook_base_component_t hooks;

    hooks.hookm_mpi_finalize_top = function;
    return ompi_mpi_state == OMPI_MPI_STATE_INIT_COMPLETED &&
           ompi_hook_base_register_callbacks(&hooks) == OMPI_SUCCESS;
}
