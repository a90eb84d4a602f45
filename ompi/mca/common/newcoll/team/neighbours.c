/* A rank's edges in its communicator's topology. */
#include "ompi/mca/common/newcoll/team/team.h"

#include "ompi/mca/topo/topo.h"

#include "core/base/memory.h"

static int neighbour(int rank)
{
    return rank == MPI_PROC_NULL ? NO_NEIGHBOUR : rank;
}

/* Without its ranks, for a grid. */
static neighbours_t edges_of(const ompi_communicator_t *comm, int rank)
{
    const mca_topo_base_comm_cgd_union_2_2_0_t *topology = &comm->c_topo->mtc;

    if (OMPI_COMM_IS_CART(comm))
        return (neighbours_t){2 * topology->cart->ndims, 2 * topology->cart->ndims, .grid = true};
    if (OMPI_COMM_IS_DIST_GRAPH(comm))
        return (neighbours_t){topology->dist_graph->indegree, topology->dist_graph->outdegree,
                              topology->dist_graph->in, topology->dist_graph->out, false};

    int first = rank ? topology->graph->index[rank - 1] : 0;
    int count = topology->graph->index[rank] - first;
    const int *edges = count ? topology->graph->edges + first : NULL;
    return (neighbours_t){count, count, edges, edges, false};
}

bool team_find_neighbours(team_t *team)
{
    ompi_communicator_t *comm = team->own.comm;
    neighbours_t edges = edges_of(comm, team->rank);
    int *ranks = memory_malloc((size_t)(edges.in_count + edges.out_count + 1) * sizeof *ranks);

    if (!ranks)
        return false;
    if (edges.grid) {
        for (int edge = 0; edge < edges.in_count; edge += 2)
            comm->c_topo->topo.cart.cart_shift(comm, edge / 2, 1, &ranks[edge], &ranks[edge + 1]);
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
