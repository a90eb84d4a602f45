/* The entries climb a binary tree whose subtrees are runs of ranks, and the table comes down again.
 * The first rank of a run is its root, and the others are cut in two:
 *
 *     0 -- 1 -- 2, 3
 *       \- 4 -- 5, 6
 */
#include "ompi/mca/common/newcoll/openmpi/early_allgather.h"

#include "ompi/mca/coll/base/coll_tags.h"

/* A rank without newcoll has gone on to the program's calls, of which this is the least likely. */
enum { TAG = MCA_COLL_BASE_TAG_ALLTOALLW };

typedef struct {
    int first, end;
} run_t;

/* Empty if there is none. */
static run_t child_of(run_t run, int index)
{
    int middle = run.first + 1 + (run.end - run.first) / 2;

    return index == 0 ? (run_t){run.first + 1, middle} : (run_t){middle, run.end};
}

static bool send_run(const char *table, size_t bytes, run_t run, int to, ompi_communicator_t *comm)
{
    return MCA_PML_CALL(send(table + (size_t)run.first * bytes,
                             (size_t)(run.end - run.first) * bytes, MPI_BYTE, to, TAG,
                             MCA_PML_BASE_SEND_STANDARD, comm)) == OMPI_SUCCESS;
}

static bool receive_run(char *table, size_t bytes, run_t run, int from, ompi_communicator_t *comm)
{
    return MCA_PML_CALL(recv(table + (size_t)run.first * bytes,
                             (size_t)(run.end - run.first) * bytes, MPI_BYTE, from, TAG, comm,
                             MPI_STATUS_IGNORE)) == OMPI_SUCCESS;
}

bool early_allgather(void *table, size_t bytes, ompi_communicator_t *comm)
{
    const run_t all = {0, ompi_comm_size(comm)};
    int rank = ompi_comm_rank(comm), parent = 0;
    run_t own = all;
    bool works = true;

    while (own.first != rank) {
        parent = own.first;
        own = child_of(own, rank >= child_of(own, 1).first);
    }

    const run_t children[] = {child_of(own, 0), child_of(own, 1)};
    for (int i = 0; works && i < 2 && children[i].first < children[i].end; i++)
        works = receive_run(table, bytes, children[i], children[i].first, comm);
    if (rank > 0)
        works = works && send_run(table, bytes, own, parent, comm) &&
                receive_run(table, bytes, all, parent, comm);
    for (int i = 0; works && i < 2 && children[i].first < children[i].end; i++)
        works = send_run(table, bytes, all, children[i].first, comm);
    return works;
}
