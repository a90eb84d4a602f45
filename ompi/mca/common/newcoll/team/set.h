/* The members of an OpenSHMEM collective. */
#ifndef NEWCOLL_ENGINE_TEAM_SET_H
#define NEWCOLL_ENGINE_TEAM_SET_H

#include "core/shm/channel.h"
#include "ompi/mca/common/newcoll/openmpi/compat.h"

/* An active set or a team: ranks first, first + stride, ... of `world`. */
typedef struct {
    ompi_communicator_t *world;
    int tags, tag_count; /* reserved on `world` for all sets together, counting down */
    int first, stride, size;
    /* 0 for an active set. A team's is below 2^60, and no other team with a PE in common has ever
     * had it. Its stride may be negative. */
    uint64_t id;
    heap_t heap;
    char *(*map_heap)(int pe); /* where this process has that PE's heap, or NULL */
} newcoll_set_t;

#endif
