#include "oshmem/mca/scoll/newscoll/domain.h"

#include <stdlib.h>

#include "oshmem/proc/proc.h"
#include "oshmem/runtime/runtime.h"

static int *pes, count;
static ompi_communicator_t *comm;

domain_t domain_find(void)
{
    for (int pe = 0; pe < oshmem_num_procs(); pe++)
        count += group_map_heap(pe) != NULL;
    pes = calloc((size_t)count + 1, sizeof *pes);
    if (!pes) {
        newcoll_say("out of memory for SHMEM_TEAM_SHARED");
        shmem_global_exit(EXIT_FAILURE);
        abort();
    }
    for (int pe = 0, found = 0; found < count; pe++)
        if (group_map_heap(pe))
            pes[found++] = pe;

    domain_t domain = {pes, count, count > 1 ? pes[1] - pes[0] : 1};
    for (int i = 2; i < count; i++)
        if (pes[i] - pes[i - 1] != domain.stride)
            domain.stride = 0;
    return domain;
}

static char *map_heap(int rank)
{
    return group_map_heap(pes[rank]);
}

bool domain_join(newcoll_set_t *set)
{
    MPI_Group members;

    if (PMPI_Group_incl(oshmem_comm_world->c_local_group, count, pes, &members) != MPI_SUCCESS)
        return false;

    int status = PMPI_Comm_create_group(oshmem_comm_world, members, 0, &comm);
    PMPI_Group_free(&members);
    if (status != MPI_SUCCESS)
        return false;

    newcoll_set_t joined = group_reserve_set(comm, map_heap);
    set->world = joined.world;
    set->tags = joined.tags;
    set->tag_count = joined.tag_count;
    set->map_heap = joined.map_heap;
    return true;
}

void domain_forget(void)
{
    if (comm)
        PMPI_Comm_free(&comm);
    free(pes);
}
