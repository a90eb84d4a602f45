#include "ompi/mca/common/newcoll/openmpi/communicators.h"

#include "ompi/mca/topo/topo.h"

neighbours_t comm_edges(const ompi_communicator_t *comm, int rank)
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

void comm_grid_neighbours(ompi_communicator_t *comm, int dimension, int ranks[2])
{
    comm->c_topo->topo.cart.cart_shift(comm, dimension, 1, &ranks[0], &ranks[1]);
}
