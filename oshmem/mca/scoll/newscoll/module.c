#include "oshmem/mca/scoll/newscoll/module.h"

#include "oshmem/op/op.h"
#include "oshmem/proc/proc.h"

#include "oshmem/mca/scoll/newscoll/group.h"
#include "oshmem/mca/scoll/newscoll/types.h"

typedef struct {
    mca_scoll_base_module_t super;
    /* Opened at the first call: the set of all PEs gets a module before the symmetric heap
     * exists. */
    group_t group;
} module_t;

static int index_of(const group_t *group, int pe)
{
    return (pe - group->set.first) / group->set.stride;
}

static void open_group(group_t *group, oshmem_group_t *members)
{
    newcoll_set_t *set = &group->set;

    set->first = oshmem_proc_pe_vpid(members, 0);
    set->size = members->proc_count;
    set->stride = set->size > 1 ? oshmem_proc_pe_vpid(members, 1) - set->first : 1;
    group->index = index_of(group, members->my_pe);
    if (!group_open(group))
        group_stop(group, "set-up", "out of memory");
}

static group_t *ready(mca_scoll_base_module_t *module, oshmem_group_t *members)
{
    group_t *group = &((module_t *)module)->group;

    if (!group->engine)
        open_group(group, members);
    return group;
}

/* The bindings complete the PE's puts, unless Open MPI was built with --disable-oshmem-compat. */
static int barrier(oshmem_group_t *members, long *sync, int algorithm)
{
    (void)sync, (void)algorithm;
#if !OSHMEM_SPEC_COMPAT
    shmem_quiet();
#endif
    group_sync(ready(members->g_scoll.scoll_barrier_module, members));
    return OSHMEM_SUCCESS;
}

/* Unless `all_know_bytes`, only the root's `bytes` means anything. */
static int broadcast(oshmem_group_t *members, int root_pe, void *target, const void *source,
                     size_t bytes, long *sync, bool all_know_bytes, int algorithm)
{
    const group_t *group = ready(members->g_scoll.scoll_broadcast_module, members);
    int root = index_of(group, root_pe);

    (void)sync, (void)algorithm;
    if (!all_know_bytes) {
        newcoll_call_t length = {.operation = OP_BCAST,
                                 .root = root,
                                 .auxiliary = true,
                                 .receive = bytes_at(&bytes, sizeof bytes)};

        group_run(group, &length, "shmem_broadcast");
    }
    group_broadcast(group, target, source, bytes, root);
    return OSHMEM_SUCCESS;
}

static int collect(oshmem_group_t *members, void *target, const void *source, size_t bytes,
                   long *sync, bool equal_blocks, int algorithm)
{
    group_t *group = ready(members->g_scoll.scoll_collect_module, members);

    (void)sync, (void)algorithm;
    if (equal_blocks)
        group_fcollect(group, target, source, bytes);
    else
        group_collect(group, target, source, bytes);
    return OSHMEM_SUCCESS;
}

/* The calls on active sets return nothing, so after bad arguments a wrong target would go
 * unnoticed unless the job stopped. */
static int reduce(oshmem_group_t *members, oshmem_op_t *op, void *target, const void *source,
                  size_t bytes, long *sync, void *work, int algorithm)
{
    const group_t *group = ready(members->g_scoll.scoll_reduce_module, members);
    reduction_t reduction = {bytes / op->dt_size, type_of(op), operation_of(op->op)};

    (void)sync, (void)work, (void)algorithm;
    if (bytes > PTRDIFF_MAX)
        group_stop(group, "shmem_reduce", "nreduce is negative");
    if (!reduction.op || !reduction.type)
        group_stop(group, "shmem_reduce", "MPI has no such operation or type");
    group_reduce(group, target, source, reduction);
    return OSHMEM_SUCCESS;
}

static int alltoall(oshmem_group_t *members, void *target, const void *source,
                    ptrdiff_t target_stride, ptrdiff_t source_stride, size_t count, size_t element,
                    long *sync, int algorithm)
{
    group_t *group = ready(members->g_scoll.scoll_alltoall_module, members);
    const char *refusal = group_alltoall(
        group, target, source, (exchange_t){count, element, target_stride, source_stride});

    (void)sync, (void)algorithm;
    if (refusal)
        group_stop(group, "shmem_alltoall", refusal);
    return OSHMEM_SUCCESS;
}

static int enable(mca_scoll_base_module_t *module, oshmem_group_t *group)
{
    (void)module, (void)group;
    return OSHMEM_SUCCESS;
}

/* The two share a slot. */
static bool serves_collects(void)
{
    return newcoll_serves(OP_ALLGATHER) && newcoll_serves(OP_ALLGATHERV);
}

bool newscoll_serves_all(void)
{
    return newcoll_serves(OP_BARRIER) && newcoll_serves(OP_BCAST) && serves_collects() &&
           newcoll_serves(OP_ALLREDUCE) && newcoll_serves(OP_ALLTOALL);
}

static void construct(module_t *module)
{
    *module = (module_t){.super = module->super};
    module->super.scoll_module_enable = enable;
    module->super.scoll_barrier = newcoll_serves(OP_BARRIER) ? barrier : NULL;
    module->super.scoll_broadcast = newcoll_serves(OP_BCAST) ? broadcast : NULL;
    module->super.scoll_collect = serves_collects() ? collect : NULL;
    module->super.scoll_reduce = newcoll_serves(OP_ALLREDUCE) ? reduce : NULL;
    module->super.scoll_alltoall = newcoll_serves(OP_ALLTOALL) ? alltoall : NULL;
}

static void destruct(module_t *module)
{
    group_close(&module->group);
}

/* The Fortran library knows the class by this name. */
typedef module_t newscoll_module_t;
static OBJ_CLASS_INSTANCE(newscoll_module_t, mca_scoll_base_module_t, construct, destruct);

mca_scoll_base_module_t *newscoll_module_new(const newcoll_set_t *all_pes)
{
    module_t *module = OBJ_NEW(newscoll_module_t);

    if (!module)
        return NULL;
    module->group.set = *all_pes;
    return &module->super;
}
