#include "ompi/mca/common/newcoll/openmpi/references.h"

#include "ompi/mca/common/newcoll/openmpi/process.h"

/* Up to Open MPI 5, MPI_Comm_free releases a communicator that has this flag until it is gone,
 * whoever else holds it, so the first request takes the flag's reference over. The
 * sub-communicators of coll/han can have the flag too, and need it in MPI_Finalize; no request
 * outlives those. */
static bool takes_over_reference(ompi_communicator_t *inter)
{
#if OMPI_MAJOR_VERSION < 6
    if (OMPI_COMM_IS_EXTRA_RETAIN(inter)) {
        inter->c_flags &= ~(uint32_t)OMPI_COMM_EXTRA_RETAIN;
        return true;
    }
#endif
    (void)inter;
    return false;
}

references_t references_take(ompi_communicator_t *comm)
{
    process_count_references(OMPI_COMM_IS_INTER(comm) ? 2 : 1);
    if (!OMPI_COMM_IS_INTER(comm)) {
        OBJ_RETAIN(comm);
        return (references_t){comm, NULL};
    }
    if (!takes_over_reference(comm))
        OBJ_RETAIN(comm);
    /* MPI_Comm_free lets go of it even while the inter-communicator lives on. */
    OBJ_RETAIN(comm->c_local_comm);
    return (references_t){comm, comm->c_local_comm};
}

void references_release(references_t references)
{
    process_count_references(references.local ? -2 : -1);
    OBJ_RELEASE(references.comm);
    if (references.local)
        OBJ_RELEASE(references.local);
}
