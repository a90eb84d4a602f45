/* Open MPI's internal headers, and all that differs between its releases 4.1, 5.0 and 6.0. */
#ifndef NEWCOLL_ENGINE_OPENMPI_COMPAT_H
#define NEWCOLL_ENGINE_OPENMPI_COMPAT_H

#include "ompi_config.h"

#include <string.h>

#include "ompi/communicator/communicator.h"
#include "ompi/datatype/ompi_datatype.h"
#include "ompi/errhandler/errcode-internal.h"
#include "ompi/mca/coll/base/coll_base_util.h"
#include "ompi/mca/coll/coll.h"
#include "ompi/mca/pml/base/base.h"
#include "ompi/mca/pml/pml.h"
#include "ompi/proc/proc.h"
#include "ompi/request/request.h"
#include "opal/runtime/opal_progress.h"
#include "opal/util/info_subscriber.h"

#if OMPI_MAJOR_VERSION >= 5

#include "ompi/runtime/ompi_rte.h"
#include "ompi/runtime/params.h"
#include "opal/mca/accelerator/accelerator.h"
#include "opal/mca/accelerator/base/base.h"
#include "opal/mca/pmix/pmix-internal.h"

#define OPAL_PMIX_GLOBAL PMIX_GLOBAL

#if OMPI_MAJOR_VERSION >= 6
#define COMPAT_COLL_VERSION MCA_COLL_BASE_VERSION_3_0_0
typedef mca_coll_base_component_3_0_0_t compat_coll_component_t;
#else
#define COMPAT_COLL_VERSION MCA_COLL_BASE_VERSION_2_4_0
typedef mca_coll_base_component_2_4_0_t compat_coll_component_t;
#endif
#define COMPAT_NUMBERED_COMMUNICATOR OMPI_COMM_GLOBAL_INDEX
typedef const char compat_info_char_t;
#define COMPAT_KNOWS_DEVICES 1
#define COMPAT_TEXT PMIX_STRING
#define COMPAT_HOST PMIX_HOSTNAME
#define COMPAT_LOCAL_PEERS PMIX_LOCAL_PEERS
#define COMPAT_LOCALITY PMIX_LOCALITY_STRING

/* Where the bindings note the arrays of types that they retain for a request. */
#define COMPAT_RETAINED_TYPES(request) ((request)->data.refcounted.vecs)

/* Whether all that the ranks have published is at hand in init_query. By Open MPI 6's default it
 * is only at the end of MPI_Init. */
static inline bool compat_has_fenced(void)
{
    return opal_pmix_collect_all_data && !opal_pmix_base_async_modex;
}

/* NULL if there is none. `option` is a flag, such as PMIX_IMMEDIATE, or NULL. */
static inline pmix_value_t *compat_get(const pmix_proc_t *rank, const char *key, const char *option)
{
    pmix_value_t *found = NULL;
    pmix_info_t flag;

    if (option)
        PMIX_INFO_LOAD(&flag, option, NULL, PMIX_BOOL);
    return PMIx_Get(rank, key, option ? &flag : NULL, option ? 1 : 0, &found) == PMIX_SUCCESS
               ? found
               : NULL;
}

/* This PMIx would wait for ever for a key on another node. */
static inline pmix_value_t *compat_get_or_give_up(const pmix_proc_t *rank, const char *key)
{
    const int seconds = 2;
    pmix_value_t *found = NULL;
    pmix_info_t limit;

    PMIX_INFO_LOAD(&limit, PMIX_TIMEOUT, &seconds, PMIX_INT);
    return PMIx_Get(rank, key, &limit, 1, &found) == PMIX_SUCCESS ? found : NULL;
}

static inline bool compat_node_number(const pmix_proc_t *rank, uint32_t *number)
{
    pmix_value_t *found = compat_get(rank, PMIX_NODEID, PMIX_OPTIONAL);

    if (!found)
        return false;
    *number = found->data.uint32;
    PMIX_VALUE_RELEASE(found);
    return true;
}

static inline bool compat_is_on_another_node(const pmix_proc_t *rank)
{
    uint32_t own, other;

    return compat_node_number(&opal_process_info.myprocid, &own) &&
           compat_node_number(rank, &other) && own != other;
}

/* Waits for whatever the rank publishes, however late. On another node only a refresh does that.
 * Within a node a refresh does harm: it puts what the rank published for other nodes in place of
 * what it published for this one (pmix_server_refresh_cache), and UCX then finds no shared memory.
 */
static inline pmix_value_t *compat_await_key(const pmix_proc_t *rank, const char *key)
{
    return compat_get(rank, key, compat_is_on_another_node(rank) ? PMIX_GET_REFRESH_CACHE : NULL);
}

/* False unless the rank has published so many bytes under the key. Call it only after the fence, if
 * the job has one. */
static inline bool compat_read_key(const opal_process_name_t *name, const char *key, void *value,
                                   size_t bytes, bool waits)
{
    pmix_value_t *found = NULL;
    pmix_proc_t rank;

    OPAL_PMIX_CONVERT_NAME(&rank, name);
    if (waits && !opal_pmix_collect_all_data)
        found = compat_await_key(&rank, key);
    if (!found)
        found = waits ? compat_get_or_give_up(&rank, key) : compat_get(&rank, key, PMIX_IMMEDIATE);
    if (!found)
        return false;

    bool fits = found->data.bo.size == bytes;
    if (fits)
        memcpy(value, found->data.bo.bytes, bytes);
    PMIX_VALUE_RELEASE(found);
    return fits;
}

/* An abort ends only the caller's own job, and mpirun would wait for the other for ever. */
static inline void compat_kill_job_of(opal_process_name_t name)
{
    pmix_info_t order;
    pmix_proc_t job;

    OPAL_PMIX_CONVERT_NAME(&job, &name);
    job.rank = PMIX_RANK_WILDCARD;
    PMIX_INFO_LOAD(&order, PMIX_JOB_CTRL_KILL, NULL, PMIX_BOOL);
    PMIx_Job_control(&job, 1, &order, 1, NULL, NULL);
}

/* What all ranks of a communicator know it by: a small number, or else 128 bits. */
static inline bool compat_context_number(const ompi_communicator_t *comm, uint64_t context[2])
{
    context[0] = OMPI_COMM_IS_GLOBAL_INDEX(comm) ? comm->c_index : comm->c_contextid.cid_base;
    context[1] = comm->c_contextid.cid_sub.u64;
    return OMPI_COMM_IS_GLOBAL_INDEX(comm);
}

/* Whether the site has turned Open MPI's own use of process_vm_readv off. */
static inline bool compat_single_copy_is_off(void)
{
    char *const *selection;

    if (mca_base_var_get_value(mca_base_var_find("opal", "smsc", NULL, NULL), &selection, NULL,
                               NULL) != OPAL_SUCCESS ||
        !*selection || !**selection)
        return false;
    return (**selection == '^') == (strstr(*selection, "cma") != NULL);
}

/* `family` is "cuda", "rocm" or "ze". */
static inline bool compat_knows_device_memory(const char *family)
{
    return strcmp(opal_accelerator_base_selected_component.base_version.mca_component_name,
                  family) == 0;
}

static inline bool compat_is_device_memory(const void *address)
{
    int device;
    uint64_t flags;

    return opal_accelerator.check_addr(address, &device, &flags) > 0;
}

/* Calls back with the key's present value, or `initial`, and then with each new one. */
static inline void compat_follow_info(ompi_communicator_t *comm, const char *key,
                                      const char *initial, opal_key_interest_callback_t *callback)
{
    opal_infosubscribe_subscribe(&comm->super, key, initial, callback);
}

#else

#include "ompi/mca/rte/rte.h"
#include "opal/mca/pmix/pmix.h"
#include "opal/runtime/opal_params.h"
#if OPAL_CUDA_SUPPORT
#include "opal/datatype/opal_datatype_cuda.h"
/* So that a library without CUDA loads the plugin far enough to be told that it does not fit. */
#pragma weak opal_cuda_check_bufs
#endif

#define COMPAT_COLL_VERSION MCA_COLL_BASE_VERSION_2_0_0
typedef mca_coll_base_component_2_0_0_t compat_coll_component_t;
#define COMPAT_NUMBERED_COMMUNICATOR 0
typedef char compat_info_char_t;
#define COMPAT_KNOWS_DEVICES OPAL_CUDA_SUPPORT
#define COMPAT_TEXT OPAL_STRING
#define COMPAT_HOST OPAL_PMIX_HOSTNAME
#define COMPAT_LOCAL_PEERS OPAL_PMIX_LOCAL_PEERS
#define COMPAT_LOCALITY OPAL_PMIX_LOCALITY_STRING

#define COMPAT_RETAINED_TYPES(request) ((request)->data.vecs)

static inline bool compat_has_fenced(void)
{
    return opal_pmix_collect_all_data && !opal_pmix_base_async_modex;
}

static inline bool compat_read_key(const opal_process_name_t *name, const char *key, void *value,
                                   size_t bytes, bool waits)
{
    opal_byte_object_t *found = NULL;
    int error;

    if (waits) {
        OPAL_MODEX_RECV_VALUE(error, key, name, &found, OPAL_BYTE_OBJECT);
    } else {
        OPAL_MODEX_RECV_VALUE_IMMEDIATE(error, key, name, &found, OPAL_BYTE_OBJECT);
    }
    if (error != OPAL_SUCCESS)
        return false;

    bool fits = (size_t)found->size == bytes;
    if (fits)
        memcpy(value, found->bytes, bytes);
    free(found->bytes);
    free(found);
    return fits;
}

/* Here an abort ends all the jobs of an mpirun. */
static inline void compat_kill_job_of(opal_process_name_t name)
{
    (void)name;
}

static inline bool compat_context_number(const ompi_communicator_t *comm, uint64_t context[2])
{
    context[0] = comm->c_contextid;
    context[1] = 0;
    return true;
}

static inline bool compat_single_copy_is_off(void)
{
    int index = mca_base_var_find("opal", "btl", "vader", "single_copy_mechanism");
    const mca_base_var_t *variable;
    const int *value;
    char *name = NULL;

    if (mca_base_var_get(index, &variable) == OPAL_SUCCESS &&
        mca_base_var_get_value(index, &value, NULL, NULL) == OPAL_SUCCESS)
        variable->mbv_enumerator->string_from_value(variable->mbv_enumerator, *value, &name);

    bool off = name && (strcmp(name, "none") == 0 || strcmp(name, "emulated") == 0);
    free(name);
    return off;
}

/* A build for CUDA recognises nothing while opal_cuda_support is off. */
static inline bool compat_knows_device_memory(const char *family)
{
    return OPAL_CUDA_SUPPORT && opal_cuda_support && strcmp(family, "cuda") == 0;
}

static inline bool compat_is_device_memory(const void *address)
{
#if OPAL_CUDA_SUPPORT
    return opal_cuda_check_bufs((char *)address, NULL);
#else
    (void)address;
    return false;
#endif
}

/* MPI_Comm_set_info files a key that nobody follows yet under another name. */
static inline void compat_follow_info(ompi_communicator_t *comm, char *key, char *initial,
                                      opal_key_interest_callback_t *callback)
{
    char filed[OPAL_MAX_INFO_KEY], value[OPAL_MAX_INFO_VAL + 1];
    int found = 0;

    snprintf(filed, sizeof filed, OPAL_INFO_SAVE_PREFIX "%s", key);
    if (comm->super.s_info)
        opal_info_get(comm->super.s_info, filed, OPAL_MAX_INFO_VAL, value, &found);
    opal_infosubscribe_subscribe(&comm->super, key, found ? value : initial, callback);
}

#endif

/* "Open MPI v5.0.7", as MPI_Get_library_version begins. */
#define COMPAT_RELEASE                                                                             \
    COMPAT_RELEASE_OF(OMPI_MAJOR_VERSION, OMPI_MINOR_VERSION, OMPI_RELEASE_VERSION)
#define COMPAT_RELEASE_OF(major, minor, release) COMPAT_RELEASE_TEXT(major, minor, release)
#define COMPAT_RELEASE_TEXT(major, minor, release) "Open MPI v" #major "." #minor "." #release

/* Whether a communicator forgets an info key that nobody follows yet. */
#define COMPAT_DROPS_UNFOLLOWED_INFO                                                               \
    (OMPI_MAJOR_VERSION == 5 && OMPI_MINOR_VERSION == 0 && OMPI_RELEASE_VERSION < 4)

/* What the launcher says of a rank or a job, for the caller to free; NULL if nothing. */
static inline char *compat_launcher_text(const opal_process_name_t *name, const char *key)
{
    char *text = NULL;
    int error;

    OPAL_MODEX_RECV_VALUE_OPTIONAL(error, key, name, &text, COMPAT_TEXT);
    return error == OPAL_SUCCESS ? text : NULL;
}

/* Once the PML is chosen. */
static inline const char *compat_pml_name(void)
{
    return mca_pml_base_selected_component.pmlm_version.mca_component_name;
}

/* Whether the job is meant to outlive a rank (mpirun --with-ft). A wait on shared memory would hear
 * of neither a death nor a revoked communicator. */
static inline bool compat_tolerates_faults(void)
{
#if OMPI_MAJOR_VERSION >= 5 && OPAL_ENABLE_FT_MPI
    return ompi_ftmpi_enabled;
#else
    return false;
#endif
}

/* Whether the PML may reorder even a collective's messages. */
static inline bool compat_may_overtake(const ompi_communicator_t *comm)
{
    return OMPI_MAJOR_VERSION < 5 && OMPI_COMM_CHECK_ASSERT_ALLOW_OVERTAKE(comm);
}

#endif
