/* late MODE: a short program whose last rank is prompt, late or astray, or that spawns itself.
 * A late or astray rank holds back until a file `release` appears in the current directory.
 * Exits with 0 if its results were right, which they are on any component.
 */
#include <fcntl.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tools/util/persistent.h"

enum { MANY = 1 << 16 };

static void await_file(const char *name)
{
    while (access(name, F_OK) != 0)
        usleep(10000);
}

/* Returns when the first `ranks` ranks have entered their calls. It makes no MPI call, in which a
 * rank could report one of them as late. */
static void await_entries(int ranks)
{
    char name[32];
    int rank;

    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    snprintf(name, sizeof name, "entered.%d", rank);
    close(creat(name, 0600));
    for (int other = 0; other < ranks; other++) {
        snprintf(name, sizeof name, "entered.%d", other);
        await_file(name);
    }
}

/* The call is nonblocking if it has `entries` to await. */
static int sums_are_wrong(MPI_Comm comm, int count, int entries)
{
    static int ones[MANY], sums[MANY];
    MPI_Request request = MPI_REQUEST_NULL;
    int size;

    MPI_Comm_size(comm, &size);
    for (int i = 0; i < count; i++)
        ones[i] = 1;
    if (entries > 0) {
        MPI_Iallreduce(ones, sums, count, MPI_INT, MPI_SUM, comm, &request);
        await_entries(entries);
    } else {
        MPI_Allreduce(ones, sums, count, MPI_INT, MPI_SUM, comm);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    return sums[0] != size || sums[count - 1] != size;
}

static int broadcasts_are_wrong(int rank)
{
    int words[] = {rank, rank, rank};
    MPI_Request requests[2];

    MPI_Bcast(&words[0], 1, MPI_INT, 1, MPI_COMM_WORLD);
    MPI_Ibcast(&words[1], 1, MPI_INT, 1, MPI_COMM_WORLD, &requests[0]);
    PERSISTENT(Bcast)(&words[2], 1, MPI_INT, 1, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[1]);
    MPI_Start(&requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    MPI_Request_free(&requests[1]);
    return words[0] != 1 || words[1] != 1 || words[2] != 1;
}

/* The child's environment gets `setting`. */
static int spawn(char *program, char *setting)
{
    MPI_Comm other, both;

    MPI_Comm_get_parent(&other);
    if (other == MPI_COMM_NULL)
        MPI_Comm_spawn("env",
                       (char *[]){setting, getenv("WITH_NEWCOLL"), program, "spawn", "", NULL}, 1,
                       MPI_INFO_NULL, 0, MPI_COMM_WORLD, &other, MPI_ERRCODES_IGNORE);
    MPI_Intercomm_merge(other, 0, &both);

    int wrong = sums_are_wrong(both, 1, 0);
    MPI_Comm_free(&both);
    MPI_Comm_disconnect(&other);
    return wrong;
}

static void go_astray(int rank, int size)
{
    MPI_Request unmatched;

    if (rank < size - 1) {
        sums_are_wrong(MPI_COMM_WORLD, 1, size);
        /* An abort while a rank waits in MPI_Finalize can hang or crash mpirun. */
        pause();
    } else {
        MPI_Igather(&rank, 1, MPI_INT, NULL, 0, MPI_INT, 1, MPI_COMM_WORLD, &unmatched);
        await_entries(size);
        await_file("release");
    }
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
}

int main(int argc, char **argv)
{
    int rank, size, wrong = 0;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (strcmp(argv[1], "spawn") == 0) {
        wrong = sums_are_wrong(MPI_COMM_WORLD, 1, 0);
        wrong |= spawn(argv[0], argv[2]);
    } else if (strcmp(argv[1], "prompt") == 0) {
        wrong = sums_are_wrong(MPI_COMM_WORLD, 1, 0);
        wrong |= broadcasts_are_wrong(rank);
    } else if (strcmp(argv[1], "astray") == 0) {
        go_astray(rank, size);
    } else {
        if (rank == size - 1)
            await_file("release");
        wrong = strcmp(argv[1], "large") == 0 ? sums_are_wrong(MPI_COMM_WORLD, MANY, size - 1)
                                              : sums_are_wrong(MPI_COMM_WORLD, 1, 0);
    }
    MPI_Finalize();
    return wrong;
}
