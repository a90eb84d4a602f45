#include "oshmem/mca/scoll/newscoll/group.h"

#include <stdlib.h>
#include <string.h>

#include "oshmem/proc/proc.h"

#include "oshmem/mca/memheap/base/base.h"

#include "core/base/numbers.h"
#include "oshmem/mca/scoll/newscoll/types.h"

/* One for each active set and each live team of a PE. Their state would take gigabytes. */
enum { MOST_TAGS = 1 << 22 };

newcoll_set_t group_reserve_set(ompi_communicator_t *comm, char *(*map_heap)(int rank))
{
    int count = min_int(MOST_TAGS, mca_pml.pml_max_tag / 2);

    return (newcoll_set_t){.world = comm,
                           .tags = ompi_coll_base_nbc_reserve_tags(comm, count),
                           .tag_count = count,
                           .stride = 1,
                           .size = ompi_comm_size(comm),
                           .map_heap = map_heap};
}

static heap_t own_heap(void)
{
    const map_base_segment_t *segment = &memheap_find_seg(HEAP_SEG_INDEX)->super;

    return (heap_t){segment->va_base, (size_t)((char *)segment->va_end - (char *)segment->va_base)};
}

char *group_map_heap(int pe)
{
    return shmem_ptr(own_heap().base, pe);
}

bool group_open(group_t *group)
{
    group->set.heap = own_heap();
    group->run = newcoll_choose_run();
    group->engine = newcoll_team_of_set(&group->set);
    return group->engine != NULL;
}

void group_close(group_t *group)
{
    newcoll_team_free(group->engine);
    free(group->starts);
    type_free(&group->source_type);
    type_free(&group->target_type);
    *group = (group_t){0};
}

_Noreturn void group_stop(const group_t *group, const char *routine, const char *cause)
{
    const newcoll_set_t *set = &group->set;

    if (set->id)
        newcoll_say("%s failed on PE %d, which is number %d in a team of %d: %s", routine,
                    oshmem_my_proc_id(), group->index, set->size, cause);
    else
        newcoll_say("%s failed on PE %d of the active set with start %d, stride %d and size %d: %s",
                    routine, oshmem_my_proc_id(), set->first, set->stride, set->size, cause);
    shmem_global_exit(EXIT_FAILURE);
    abort();
}

static _Noreturn void fail(const group_t *group, const char *routine, int status)
{
    char cause[MPI_MAX_ERROR_STRING];
    int length;

    PMPI_Error_string(status, cause, &length);
    group_stop(group, routine, cause);
}

void group_run(const group_t *group, const newcoll_call_t *call, const char *routine)
{
    int status = group->run(group->engine, call);

    if (status != MPI_SUCCESS)
        fail(group, routine, status);
}

static bool overlap(const void *a, size_t a_bytes, const void *b, size_t b_bytes)
{
    return (uintptr_t)a - (uintptr_t)b < b_bytes || (uintptr_t)b - (uintptr_t)a < a_bytes;
}

void group_sync(const group_t *group)
{
    static const newcoll_call_t call = {.operation = OP_BARRIER};

    group_run(group, &call, "shmem_barrier");
}

void group_broadcast(const group_t *group, void *target, const void *source, size_t bytes, int root)
{
    newcoll_call_t call = {.operation = OP_BCAST,
                           .root = root,
                           .receive = bytes_at(root == group->index ? source : target, bytes)};

    group_run(group, &call, "shmem_broadcast");
}

static newcoll_call_t gather_in_place(operation_t operation, void *target, size_t block_bytes)
{
    return (newcoll_call_t){.operation = operation,
                            .send = bytes_at(MPI_IN_PLACE, 0),
                            .receive = bytes_at(target, block_bytes)};
}

static const size_t *exchange_starts(group_t *group, size_t own_bytes)
{
    if (!group->starts)
        group->starts = calloc((size_t)group->set.size + 1, sizeof *group->starts);
    if (!group->starts)
        fail(group, "shmem_collect", MPI_ERR_NO_MEM);

    size_t *ends = group->starts + 1;
    newcoll_call_t call = gather_in_place(OP_ALLGATHER, ends, sizeof *ends);

    call.auxiliary = true;
    ends[group->index] = own_bytes;
    group_run(group, &call, "shmem_collect");
    for (int i = 1; i < group->set.size; i++)
        ends[i] += ends[i - 1];
    return group->starts;
}

/* A source in the heap is sent from where it lies: a peer that read the PE's own block of the
 * target would make the next call's copy to it slow. Any other moves to that block first, from
 * where it can be copied once, and where others cannot arrive on top of it. */
static void place_own_block(const group_t *group, newcoll_call_t *call, const void *source,
                            size_t bytes, size_t offset, size_t total)
{
    char *target = (char *)call->receive.base;

    if (overlap(source, 1, group->set.heap.base, group->set.heap.bytes) &&
        !overlap(source, bytes, target, total))
        call->send = bytes_at(source, bytes);
    else if (bytes)
        memmove(target + offset, source, bytes);
}

void group_collect(group_t *group, void *target, const void *source, size_t bytes)
{
    newcoll_call_t call = gather_in_place(OP_ALLGATHERV, target, 0);

    call.receive.starts = exchange_starts(group, bytes);
    place_own_block(group, &call, source, bytes, call.receive.starts[group->index],
                    call.receive.starts[group->set.size]);
    group_run(group, &call, "shmem_collect");
}

void group_fcollect(const group_t *group, void *target, const void *source, size_t bytes)
{
    newcoll_call_t call = gather_in_place(OP_ALLGATHER, target, bytes);

    place_own_block(group, &call, source, bytes, (size_t)group->index * bytes,
                    (size_t)group->set.size * bytes);
    group_run(group, &call, "shmem_fcollect");
}

void group_reduce(const group_t *group, void *target, const void *source, reduction_t reduction)
{
    size_t bytes = reduction.count * reduction.type->super.size;
    newcoll_buffer_t vector = {.base = target, .count = reduction.count, .type = reduction.type};
    newcoll_call_t call = {
        .operation = OP_ALLREDUCE, .op = reduction.op, .send = vector, .receive = vector};

    call.send.base = overlap(source, bytes, target, bytes) ? MPI_IN_PLACE : source;
    if (call.send.base == MPI_IN_PLACE && source != target)
        memmove(target, source, bytes);
    group_run(group, &call, "shmem_reduce");
}

/* The bytes from an alltoall's first element to the end of its last. False if they are too many. */
static bool find_span(const group_t *group, exchange_t exchange, ptrdiff_t stride, size_t *span)
{
    ptrdiff_t step, bytes;

    if (__builtin_mul_overflow(stride, exchange.element, &step) ||
        __builtin_mul_overflow(step, exchange.count, &bytes) ||
        __builtin_mul_overflow(bytes, group->set.size, &bytes))
        return false;
    *span = (size_t)(bytes - step) + exchange.element;
    return true;
}

static newcoll_buffer_t describe(const group_t *group, const void *base, exchange_t exchange,
                                 ptrdiff_t stride, ompi_datatype_t **kept)
{
    if (stride == 1 || exchange.count == 0)
        return bytes_at(base, exchange.count * exchange.element);

    int status = type_with_stride(kept, exchange.element, stride);
    if (status != MPI_SUCCESS)
        fail(group, "shmem_alltoall", status);
    return (newcoll_buffer_t){.base = base, .count = exchange.count, .type = *kept};
}

const char *group_alltoall(group_t *group, void *target, const void *source, exchange_t exchange)
{
    size_t source_span = 0, target_span = 0;
    char *copy = NULL;

    if (exchange.count > 0) {
        if (exchange.source_stride < 1 || exchange.target_stride < 1)
            return "a stride is less than 1";
        if (!find_span(group, exchange, exchange.source_stride, &source_span) ||
            !find_span(group, exchange, exchange.target_stride, &target_span))
            return "nelems and a stride make a buffer larger than any memory";
    }
    if (source_span > 0 && overlap(source, source_span, target, target_span)) {
        if (!(copy = malloc(source_span)))
            fail(group, "shmem_alltoall", MPI_ERR_NO_MEM);
        source = memcpy(copy, source, source_span);
    }

    newcoll_call_t call = {
        .operation = OP_ALLTOALL,
        .send = describe(group, source, exchange, exchange.source_stride, &group->source_type),
        .receive = describe(group, target, exchange, exchange.target_stride, &group->target_type)};
    group_run(group, &call, "shmem_alltoall");
    free(copy);
    return NULL;
}
