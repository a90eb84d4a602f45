#include "oshmem/mca/scoll/newscoll/team_calls.h"

#include <shmem.h>

#ifdef SHMEM_TEAM_WORLD

#include <string.h>

#include "oshmem/mca/scoll/base/base.h"
#include "oshmem/mca/spml/base/base.h"
#include "oshmem/proc/proc.h"

#include "core/base/numbers.h"
#include "oshmem/mca/scoll/newscoll/context.h"
#include "oshmem/mca/scoll/newscoll/team.h"
#include "oshmem/mca/scoll/newscoll/types.h"

static mca_spml_base_module_t stock;
static bool taken;

/* The bindings report a failure as an "Internal error", and do not know its cause. */
static int refuse(const char *routine, const char *cause)
{
    newcoll_say("%s did nothing on PE %d: %s", routine, oshmem_my_proc_id(), cause);
    return OSHMEM_ERR_BAD_PARAM;
}

static int own_number(shmem_team_t handle)
{
    const shmem_team_state_t *team = team_of(handle);

    return team ? team->group.index : NO_PE;
}

static int size_of(shmem_team_t handle)
{
    const shmem_team_state_t *team = team_of(handle);

    return team ? team->group.set.size : NO_PE;
}

static int translate_pe(shmem_team_t from, int number, shmem_team_t to)
{
    if (from == SHMEM_TEAM_INVALID || to == SHMEM_TEAM_INVALID)
        return NO_PE;
    return team_number_of(team_of(to), team_pe_of(team_of(from), number));
}

static int get_config(shmem_team_t handle, long mask, shmem_team_config_t *config)
{
    const shmem_team_state_t *team = team_of(handle);

    if (!team)
        return OSHMEM_ERR_BAD_PARAM;
    if (!(mask & SHMEM_TEAM_NUM_CONTEXTS))
        return OSHMEM_SUCCESS;
    if (!config)
        return refuse("shmem_team_get_config", "config is NULL");
    config->num_contexts = team->num_contexts;
    return OSHMEM_SUCCESS;
}

static int contexts_asked_for(const shmem_team_config_t *config, long mask)
{
    return config && mask & SHMEM_TEAM_NUM_CONTEXTS ? config->num_contexts : 0;
}

static int split(const char *routine, shmem_team_state_t *parent, const split_t *splits,
                 size_t count)
{
    return team_split(parent, splits, count)
               ? OSHMEM_SUCCESS
               : refuse(routine, "a member is out of memory or message tags; destroy some teams");
}

static int split_strided(shmem_team_t parent_handle, int start, int stride, int size,
                         const shmem_team_config_t *config, long mask, shmem_team_t *handle)
{
    static const char routine[] = "shmem_team_split_strided";
    shmem_team_state_t *parent = team_for_collective(parent_handle);

    *handle = SHMEM_TEAM_INVALID;
    if (!parent)
        return OSHMEM_ERR_BAD_PARAM;

    int pes = parent->group.set.size;
    int64_t last = start + (int64_t)stride * ((int64_t)size - 1);
    if (size < 1 || (size > 1 && stride == 0) || start < 0 || start >= pes || last < 0 ||
        last >= pes) {
        char cause[128];

        snprintf(cause, sizeof cause, "start %d, stride %d and size %d name no part of %d PEs",
                 start, stride, size, pes);
        return refuse(routine, cause);
    }
    return split(routine, parent,
                 &(split_t){start, stride, size, contexts_asked_for(config, mask), handle}, 1);
}

/* The last row may be short, and so the last columns. */
static int split_2d(shmem_team_t parent_handle, int xrange, const shmem_team_config_t *row_config,
                    long row_mask, shmem_team_t *row, const shmem_team_config_t *column_config,
                    long column_mask, shmem_team_t *column)
{
    static const char routine[] = "shmem_team_split_2d";
    shmem_team_state_t *parent = team_for_collective(parent_handle);

    *row = *column = SHMEM_TEAM_INVALID;
    if (!parent)
        return OSHMEM_ERR_BAD_PARAM;
    if (xrange < 1)
        return refuse(routine, "xrange is less than 1");

    int pes = parent->group.set.size, width = min_int(xrange, pes);
    int x = parent->group.index % width, row_start = parent->group.index - x;
    const split_t splits[] = {{.start = row_start,
                               .stride = 1,
                               .size = min_int(width, pes - row_start),
                               .num_contexts = contexts_asked_for(row_config, row_mask),
                               .handle = row},
                              {.start = x,
                               .stride = width,
                               .size = (pes - 1 - x) / width + 1,
                               .num_contexts = contexts_asked_for(column_config, column_mask),
                               .handle = column}};
    return split(routine, parent, splits, COUNT_OF(splits));
}

static int destroy(shmem_team_t handle)
{
    if (handle == SHMEM_TEAM_INVALID)
        return OSHMEM_SUCCESS;
    if (handle == SHMEM_TEAM_WORLD || handle == SHMEM_TEAM_SHARED)
        return refuse("shmem_team_destroy", "the team is predefined");
    contexts_destroy_of(team_of(handle));
    team_destroy(team_of(handle));
    return OSHMEM_SUCCESS;
}

static const char invalid_team[] = "the team is SHMEM_TEAM_INVALID";

static int sync_team(shmem_team_t handle)
{
    /* The standard makes this the same as shmem_sync_all, so other PEs may be calling that. */
    if (handle == SHMEM_TEAM_WORLD)
        return oshmem_group_all->g_scoll.scoll_barrier(oshmem_group_all, mca_scoll_sync_array,
                                                       SCOLL_DEFAULT_ALG);
    if (handle == SHMEM_TEAM_INVALID)
        return refuse("shmem_team_sync", invalid_team);
    group_sync(&team_for_collective(handle)->group);
    return OSHMEM_SUCCESS;
}

/* What all calls with data have in common. */
typedef struct {
    group_t *group;
    MPI_Datatype type;
    size_t bytes;
} operands_t;

/* False, after a message, if the call cannot be made. */
static inline bool read_operands(operands_t *operands, const char *routine, shmem_team_t handle,
                                 size_t count, int type_code)
{
    shmem_team_state_t *team = team_for_collective(handle);
    MPI_Datatype type = type_of_code(type_code);
    ptrdiff_t bytes;

    if (!team)
        refuse(routine, invalid_team);
    else if (!type)
        refuse(routine, "newscoll does not know the type");
    else if (__builtin_mul_overflow(count, type->super.size, &bytes))
        refuse(routine, "the number of elements makes a buffer larger than any memory");
    else {
        *operands = (operands_t){&team->group, type, (size_t)bytes};
        return true;
    }
    return false;
}

static int broadcast(shmem_team_t handle, void *target, const void *source, size_t count, int root,
                     int type_code)
{
    operands_t operands;

    if (!read_operands(&operands, "shmem_broadcast", handle, count, type_code))
        return OSHMEM_ERR_BAD_PARAM;
    if (root < 0 || root >= operands.group->set.size)
        return refuse("shmem_broadcast", "PE_root is not a number of the team");
    group_broadcast(operands.group, target, source, operands.bytes, root);
    if (root == operands.group->index && target != source && operands.bytes > 0)
        memmove(target, source, operands.bytes);
    return OSHMEM_SUCCESS;
}

static int collect(shmem_team_t handle, void *target, const void *source, size_t count,
                   int type_code)
{
    operands_t operands;

    if (!read_operands(&operands, "shmem_collect", handle, count, type_code))
        return OSHMEM_ERR_BAD_PARAM;
    group_collect(operands.group, target, source, operands.bytes);
    return OSHMEM_SUCCESS;
}

static int fcollect(shmem_team_t handle, void *target, const void *source, size_t count,
                    int type_code)
{
    operands_t operands;

    if (!read_operands(&operands, "shmem_fcollect", handle, count, type_code))
        return OSHMEM_ERR_BAD_PARAM;
    group_fcollect(operands.group, target, source, operands.bytes);
    return OSHMEM_SUCCESS;
}

static int reduce(shmem_team_t handle, void *target, const void *source, size_t count,
                  int operation, int type_code)
{
    MPI_Op op = operation_of(operation);
    operands_t operands;

    if (!read_operands(&operands, "shmem_reduce", handle, count, type_code))
        return OSHMEM_ERR_BAD_PARAM;
    if (!op)
        return refuse("shmem_reduce", "newscoll does not know the operation");
    group_reduce(operands.group, target, source, (reduction_t){count, operands.type, op});
    return OSHMEM_SUCCESS;
}

static int alltoalls(shmem_team_t handle, void *target, const void *source, ptrdiff_t target_stride,
                     ptrdiff_t source_stride, size_t count, int type_code)
{
    operands_t operands;

    if (!read_operands(&operands, "shmem_alltoall", handle, count, type_code))
        return OSHMEM_ERR_BAD_PARAM;

    exchange_t exchange = {count, operands.type->super.size, target_stride, source_stride};
    const char *refusal = group_alltoall(operands.group, target, source, exchange);
    return refusal ? refuse("shmem_alltoall", refusal) : OSHMEM_SUCCESS;
}

static int alltoall(shmem_team_t handle, void *target, const void *source, size_t count,
                    int type_code)
{
    return alltoalls(handle, target, source, 1, 1, count, type_code);
}

/* 0 for an SPML that has no such parameter. */
static int spml_priority(void)
{
    const char *name = mca_spml_base_selected_component.spmlm_version.mca_component_name;
    int index = mca_base_var_find("oshmem", "spml", name, "priority");
    const int *priority;

    return index >= 0 &&
                   mca_base_var_get_value(index, (void *)&priority, NULL, NULL) == OPAL_SUCCESS
               ? *priority
               : 0;
}

void team_calls_take(const newcoll_set_t *all_pes, int priority)
{
    if (taken || priority <= spml_priority())
        return;
    taken = true;
    stock = mca_spml;
    teams_open(all_pes);
    contexts_open();
    mca_spml.spml_team_my_pe = own_number;
    mca_spml.spml_team_n_pes = size_of;
    mca_spml.spml_team_translate_pe = translate_pe;
    mca_spml.spml_team_get_config = get_config;
    mca_spml.spml_team_split_strided = split_strided;
    mca_spml.spml_team_split_2d = split_2d;
    mca_spml.spml_team_destroy = destroy;
    mca_spml.spml_team_create_ctx = context_create;
    mca_spml.spml_team_get = context_get_team;
    mca_spml.spml_team_sync = sync_team;
    mca_spml.spml_team_broadcast = broadcast;
    mca_spml.spml_team_collect = collect;
    mca_spml.spml_team_fcollect = fcollect;
    mca_spml.spml_team_reduce = reduce;
    mca_spml.spml_team_alltoall = alltoall;
    mca_spml.spml_team_alltoalls = alltoalls;
}

void team_calls_return(void)
{
    if (!taken)
        return;
    taken = false;
    contexts_close();
    teams_close();
    mca_spml = stock;
}

#else

void team_calls_take(const newcoll_set_t *all_pes, int priority)
{
    (void)all_pes, (void)priority;
}

void team_calls_return(void)
{
}

#endif
