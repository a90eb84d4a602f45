/* A rank's edges in its communicator's topology. */
#include "ompi/mca/common/newcoll/team/team.h"

#include "core/base/memory.h"

static int neighbour(int rank)
{
    return rank == MPI_PROC_NULL ? NO_NEIGHBOUR : rank;
}

__attribute__((noinline)) bool team_find_neighbours(team_t *team)
{
    ompi_communicator_t *comm = team->own.comm;
    neighbours_t edges = comm_edges(comm, team->rank);
    int *ranks = memory_malloc((size_t)(edges.in_count + edges.out_count + 1) * sizeof *ranks);

    if (!ranks)
        return false;
    if (edges.grid) {
        for (int edge = 0; edge < edges.in_count; edge += 2)
            comm_grid_neighbours(comm, edge / 2, &ranks[edge]);
        edges.sources = edges.destinations = ranks;
    }
    for (int i = 0; i < edges.in_count; i++)
        ranks[i] = neighbour(edges.sources[i]);
    for (int i = 0; i < edges.out_count; i++)
        ranks[edges.in_count + i] = neighbour(edges.destinations[i]);
    edges.sources = ranks;
    edges.destinations = ranks + edges.in_count;
    team->neighbours = edges;
    return true;
}
