/* The members of an OpenSHMEM collective. */
#ifndef NEWCOLL_ENGINE_TEAM_SET_H
#define NEWCOLL_ENGINE_TEAM_SET_H

#include "core/shm/channel.h"
#include "ompi/mca/common/newcoll/openmpi/compat.h"

/* An OpenSHMEM active set: ranks first, first + stride, ... of `world`. */
typedef struct {
    ompi_communicator_t *world;
    int tags, tag_count; /* reserved on `world` for all sets together, counting down */
    int first, stride, size;
    heap_t heap;
    char *(*map_heap)(int pe); /* where this process has that PE's heap, or NULL */
} newcoll_set_t;

#endif
