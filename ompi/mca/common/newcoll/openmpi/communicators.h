/* The fields of Open MPI's communicators that the engine reads. */
#ifndef NEWCOLL_ENGINE_OPENMPI_COMMUNICATORS_H
#define NEWCOLL_ENGINE_OPENMPI_COMMUNICATORS_H

#include "ompi/mca/common/newcoll/openmpi/counts.h"

#include "core/plan/call.h"

/* The communicator itself, or that of an inter-communicator's own group. */
static inline ompi_communicator_t *comm_of_own_group(ompi_communicator_t *comm)
{
    return OMPI_COMM_IS_INTER(comm) ? comm->c_local_comm : comm;
}

static inline opal_process_name_t comm_own_process(const ompi_communicator_t *comm, int rank)
{
    return ompi_group_get_proc_name(comm->c_local_group, rank);
}

static inline opal_process_name_t comm_remote_process(const ompi_communicator_t *comm, int rank)
{
    return ompi_group_get_proc_name(comm->c_remote_group, rank);
}

static inline const char *comm_name(const ompi_communicator_t *comm)
{
    const char *name = comm->c_name;

    return name && *name ? name : "a communicator without a name";
}

/* Empty unless the program or the standard has named it. */
static inline const char *comm_chosen_name(const ompi_communicator_t *comm)
{
    return comm->c_flags & OMPI_COMM_NAMEISSET ? comm->c_name : "";
}

/* Its blocking allgather of so many bytes a rank, whichever component serves that. */
static inline int comm_allgather(const void *own, void *all, native_count_t bytes,
                                 ompi_communicator_t *comm)
{
    const mca_coll_base_comm_coll_t *table = comm->c_coll;

    return table->coll_allgather(own, bytes, MPI_BYTE, all, bytes, MPI_BYTE, comm,
                                 table->coll_allgather_module);
}

/* This rank's edges in the topology. They point into the communicator; a grid has only their
 * numbers, and comm_grid_neighbours gives the two ranks beside this one in a dimension. */
neighbours_t comm_edges(const ompi_communicator_t *comm, int rank);
void comm_grid_neighbours(ompi_communicator_t *comm, int dimension, int ranks[2]);

#endif
