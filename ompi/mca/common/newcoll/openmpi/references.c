#include "ompi/mca/common/newcoll/openmpi/references.h"

references_t references_take(ompi_communicator_t *comm)
{
    if (!OMPI_COMM_IS_INTER(comm)) {
        OBJ_RETAIN(comm);
        return (references_t){comm, NULL};
    }

    /* MPI_Comm_free releases a communicator that has this flag until it is gone, whoever else
     * holds it, so the first request takes the flag's reference over. The sub-communicators of
     * coll/han can have the flag too, and need it in MPI_Finalize; no request outlives those. */
    if (OMPI_COMM_IS_EXTRA_RETAIN(comm))
        comm->c_flags &= ~(uint32_t)OMPI_COMM_EXTRA_RETAIN;
    else
        OBJ_RETAIN(comm);
    /* MPI_Comm_free lets go of it even while the inter-communicator lives on. */
    OBJ_RETAIN(comm->c_local_comm);
    return (references_t){comm, comm->c_local_comm};
}

void references_release(references_t references)
{
    OBJ_RELEASE(references.comm);
    if (references.local)
        OBJ_RELEASE(references.local);
}
