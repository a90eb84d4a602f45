/* Linked into the random test, this breaks the call that TEST_FAULT names: the test must notice. */
#include "tools/util/counters.h"

#include <mpi.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static bool broken(const char *name)
{
    const char *fault = getenv("TEST_FAULT");

    return fault && strcmp(fault, name) == 0;
}

int MPI_Barrier(MPI_Comm comm)
{
    return broken("barrier") ? MPI_SUCCESS : PMPI_Barrier(comm);
}

/* Combines in the reverse order of the ranks. */
int MPI_Allreduce(const void *send, void *receive, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm)
{
    MPI_Comm reversed;
    int rank;

    if (!broken("order"))
        return PMPI_Allreduce(send, receive, count, type, op, comm);
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_split(comm, 0, -rank, &reversed);
    PMPI_Allreduce(send, receive, count, type, op, reversed);
    return MPI_Comm_free(&reversed);
}

#if MPI_VERSION >= 4
int MPI_Allreduce_c(const void *send, void *receive, MPI_Count count, MPI_Datatype type, MPI_Op op,
                    MPI_Comm comm)
{
    return MPI_Allreduce(send, receive, (int)count, type, op, comm);
}
#endif

/* Where newcoll served the call, the root loses the first byte that it got. */
int MPI_Gatherv(const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
                const int *recvcounts, const int *displs, MPI_Datatype recvtype, int root,
                MPI_Comm comm)
{
    unsigned long long served = counter("gatherv_calls");
    int rank, status = PMPI_Gatherv(sendbuf, sendcount, sendtype, recvbuf, recvcounts, displs,
                                    recvtype, root, comm);

    MPI_Comm_rank(comm, &rank);
    if (broken("newcoll") && counter("gatherv_calls") > served && rank == root && *recvcounts > 0)
        *(char *)recvbuf ^= 1;
    return status;
}
