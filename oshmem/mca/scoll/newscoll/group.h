/* The PEs of an active set or of a team, and their collectives as calls of the engine.
 *
 * A group belongs to its module or team, and one thread at a time calls on it. A call that fails
 * under way stops the job, since the other members would wait for ever.
 */
#ifndef NEWCOLL_NEWSCOLL_GROUP_H
#define NEWCOLL_NEWSCOLL_GROUP_H

#include "oshmem_config.h"

#include "ompi/mca/common/newcoll/newcoll.h"

typedef struct {
    newcoll_set_t set; /* its heap is filled in when the group is opened */
    int index;         /* of this PE */
    newcoll_team_t *engine;
    newcoll_run_t *run;
    size_t *starts; /* of a collect's blocks in the target, then their total */
    ompi_datatype_t *source_type, *target_type; /* of the last alltoall with strides */
} group_t;

/* The set of all ranks of `comm`, with tags reserved for it and for all its subsets. `map_heap`
 * takes a rank of `comm`. */
newcoll_set_t group_reserve_set(ompi_communicator_t *comm, char *(*map_heap)(int rank));

/* Where this process has a PE's symmetric heap, or NULL. */
char *group_map_heap(int pe);

/* Makes the engine's state, with no communication. The symmetric heap must exist. False when
 * memory or tags are exhausted. */
bool group_open(group_t *group);

/* Also for a group that was never opened. */
void group_close(group_t *group);

_Noreturn void group_stop(const group_t *group, const char *routine, const char *cause);

/* Any call of the engine, for which the functions below do not provide. */
void group_run(const group_t *group, const newcoll_call_t *call, const char *routine);

static inline newcoll_buffer_t bytes_at(const void *base, size_t bytes)
{
    return (newcoll_buffer_t){.base = base, .count = bytes, .type = MPI_BYTE};
}

/* In all of these, the source may lie anywhere in the target. */
void group_sync(const group_t *group);

/* Leaves the root's target as it is. */
void group_broadcast(const group_t *group, void *target, const void *source, size_t bytes,
                     int root);

void group_collect(group_t *group, void *target, const void *source, size_t bytes);
void group_fcollect(const group_t *group, void *target, const void *source, size_t bytes);

typedef struct {
    size_t count;
    MPI_Datatype type;
    MPI_Op op;
} reduction_t;

void group_reduce(const group_t *group, void *target, const void *source, reduction_t reduction);

typedef struct {
    size_t count, element;                  /* the elements of a block, and the bytes of one */
    ptrdiff_t target_stride, source_stride; /* in elements */
} exchange_t;

/* NULL, or what is wrong with the arguments, in which case nothing was done. */
const char *group_alltoall(group_t *group, void *target, const void *source, exchange_t exchange);

#endif
