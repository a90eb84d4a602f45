/* Jobs whose waiting is known, for record.tap: recorded SCENARIO [ENDING].
 *
 * Each rank times its own collectives, and adds that to ./truth, so that a busy machine changes the
 * expected figures along with the report's.
 */
#include "tools/util/persistent.h"

#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The report must find these by name. */
#define CALLER __attribute__((noinline, used))

enum { ROUNDS = 200, LATE_RANK = 2, LATENESS_US = 5000, WORK_US = 1000, MOST_RANKS = 4 };

static int rank, size;
static _Atomic long inside_ns;

static void add_time_since(double began)
{
    inside_ns += (long)(1e9 * (MPI_Wtime() - began));
}

static void work(bool is_late)
{
    usleep(WORK_US + (is_late ? LATENESS_US : 0));
}

static CALLER void sum_residuals(MPI_Comm comm)
{
    double value = 1, sum, began = MPI_Wtime();

    MPI_Allreduce(&value, &sum, 1, MPI_DOUBLE, MPI_SUM, comm);
    add_time_since(began);
}

static CALLER void end_step(MPI_Comm comm)
{
    double began = MPI_Wtime();

    MPI_Barrier(comm);
    add_time_since(began);
}

static void *late_on(void *comm)
{
    for (int round = 0; round < ROUNDS; round++) {
        work(rank == LATE_RANK);
        sum_residuals(comm);
    }
    return NULL;
}

static void late(void)
{
    late_on(MPI_COMM_WORLD);
}

/* All follow one timetable, so that none falls behind however busy the machine is. */
static void even(void)
{
    enum { STEPS = 10, STEP_US = 200000 };
    double began = MPI_Wtime();

    for (int step = 1; step <= STEPS; step++) {
        double left = step * STEP_US - 1e6 * (MPI_Wtime() - began);

        usleep(left > 0 ? (useconds_t)left : 0);
        sum_residuals(MPI_COMM_WORLD);
    }
}

static void by_turns(void)
{
    for (int round = 0; round < ROUNDS / 4; round++) {
        usleep(round % size == rank ? 4 * LATENESS_US : 0);
        sum_residuals(MPI_COMM_WORLD);
    }
}

/* The late rank holds up its row, and that the columns. */
static void grid(void)
{
    MPI_Comm row, column;

    MPI_Comm_split(MPI_COMM_WORLD, rank / 2, rank, &row);
    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &column);
    MPI_Comm_set_name(row, "row");
    for (int round = 0; round < ROUNDS / 10; round++) {
        usleep(rank == LATE_RANK ? 10 * LATENESS_US : 0);
        sum_residuals(row);
        end_step(column);
    }
    MPI_Comm_free(&row);
    MPI_Comm_free(&column);
}

static CALLER void sum_in_background(MPI_Request *persistent)
{
    double value = 1, began = MPI_Wtime();
    MPI_Request request;

    if (persistent)
        MPI_Start(persistent);
    else
        MPI_Iallreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD, &request);
    MPI_Wait(persistent ? persistent : &request, MPI_STATUS_IGNORE);
    add_time_since(began);
}

static void requests(void)
{
    static int values[4];
    MPI_Request persistent;

    PERSISTENT(Allreduce)
    (MPI_IN_PLACE, values, 4, MPI_INT, MPI_SUM, MPI_COMM_WORLD, MPI_INFO_NULL, &persistent);
    for (int round = 0; round < ROUNDS; round++) {
        work(rank == LATE_RANK);
        sum_in_background(round % 2 ? &persistent : NULL);
    }
    MPI_Request_free(&persistent);
}

static void threads(void)
{
    MPI_Comm other;
    pthread_t thread;

    MPI_Comm_dup(MPI_COMM_WORLD, &other);
    MPI_Comm_set_name(other, "other");
    pthread_create(&thread, NULL, late_on, other);
    late();
    pthread_join(thread, NULL);
    MPI_Comm_free(&other);
}

/* Most of these calls go untimed. The one that is long must not. */
static void tight(void)
{
    enum { CALLS = 50000, PAUSE_US = 1000000 };

    for (int call = 0; call < CALLS; call++) {
        if (call == CALLS / 2 && rank == 1)
            usleep(PAUSE_US);
        sum_residuals(MPI_COMM_WORLD);
    }
}

/* More subjects than a rank has sites, with the costly one last. */
static void crowded(void)
{
    enum { SUBJECTS = 1000 };
    char name[MPI_MAX_OBJECT_NAME];

    for (int i = 0; i < SUBJECTS; i++) {
        snprintf(name, sizeof name, "phase %d", i);
        MPI_Comm_set_name(MPI_COMM_WORLD, name);
        usleep(WORK_US / 10);
        end_step(MPI_COMM_WORLD);
    }
    usleep(rank == 1 ? 100 * LATENESS_US : 0);
    sum_residuals(MPI_COMM_WORLD);
}

/* Each call has blocks of 40 bytes on average. What MPI says to ignore is left invalid. */
static void sizes(void)
{
    enum { N = 10 };
    static int in[MOST_RANKS * 2 * N], out[MOST_RANKS * 2 * N];
    const int equal[] = {N, N}, unequal[] = {N / 2, 3 * N / 2}, places[] = {0, 2 * N};
    const MPI_Datatype types[] = {MPI_INT, MPI_FLOAT}, own[] = {types[rank], types[rank]};
    MPI_Comm world = MPI_COMM_WORLD, pair, between;
    MPI_Datatype none = MPI_DATATYPE_NULL;

    MPI_Bcast(out, N, MPI_INT, 1, world);
    MPI_Gather(rank ? in : MPI_IN_PLACE, N, rank ? MPI_INT : none, out, N, rank ? none : MPI_INT, 0,
               world);
    MPI_Scatter(in, N, rank ? none : MPI_INT, rank ? out : MPI_IN_PLACE, N, rank ? MPI_INT : none,
                0, world);
    MPI_Gatherv(in, N, MPI_INT, out, rank ? NULL : equal, places, rank ? none : MPI_INT, 0, world);
    MPI_Allgatherv(MPI_IN_PLACE, 0, none, out, unequal, places, MPI_INT, world);
    MPI_Alltoall(MPI_IN_PLACE, 0, none, out, N, MPI_INT, world);
    MPI_Alltoallw(in, equal, places, types, out, equal, (int[]){0, 8 * N}, own, world);
    MPI_Reduce(rank ? in : MPI_IN_PLACE, rank ? NULL : out, N, MPI_INT, MPI_SUM, 0, world);
    MPI_Reduce_scatter(MPI_IN_PLACE, out, unequal, MPI_INT, MPI_SUM, world);
    MPI_Reduce_scatter_block(in, out, N, MPI_INT, MPI_SUM, world);
    MPI_Exscan(in, out, N, MPI_INT, MPI_SUM, world);
    MPI_Cart_create(world, 1, &size, (int[]){1}, 0, &pair);
    MPI_Neighbor_alltoall(in, N, MPI_INT, out, N, MPI_INT, pair);
    MPI_Intercomm_create(MPI_COMM_SELF, 0, world, 1 - rank, 0, &between);
    MPI_Allgather(in, unequal[rank], MPI_INT, out, unequal[1 - rank], MPI_INT, between);
    MPI_Comm_free(&between);
    MPI_Comm_free(&pair);
}

static void spawning(void)
{
    char self[4096] = "";
    MPI_Comm other;

    MPI_Comm_get_parent(&other);
    if (other != MPI_COMM_NULL)
        sum_residuals(MPI_COMM_WORLD);
    else if (readlink("/proc/self/exe", self, sizeof self - 1) > 0)
        MPI_Comm_spawn(getenv("WITH_NEWCOLL"), (char *[]){self, "spawning", NULL}, 1, MPI_INFO_NULL,
                       0, MPI_COMM_WORLD, &other, MPI_ERRCODES_IGNORE);
    sum_residuals(other);
    MPI_Comm_disconnect(&other);
}

static void once(void)
{
    sum_residuals(MPI_COMM_WORLD);
}

/* Until the test has made the file, the late rank stays away from a barrier. */
static void hang(void)
{
    while (rank == LATE_RANK && access("release", F_OK) != 0)
        usleep(10 * WORK_US);
    end_step(MPI_COMM_WORLD);
}

/* No rank dies before all have written their times. */
static void die(void)
{
    end_step(MPI_COMM_WORLD);
    raise(SIGKILL);
}

typedef struct {
    const char *name;
    void (*run)(void);
} scenario_t;

static void run(const char *name)
{
    static const scenario_t scenarios[] = {
        {"late", late},         {"even", even},       {"by_turns", by_turns}, {"grid", grid},
        {"requests", requests}, {"threads", threads}, {"tight", tight},       {"crowded", crowded},
        {"sizes", sizes},       {"once", once},       {"spawning", spawning}, {"hang", hang},
        {"die", die},           {NULL, NULL}};
    const scenario_t *scenario = scenarios;

    while (scenario->name && strcmp(scenario->name, name) != 0)
        scenario++;
    if (scenario->name)
        scenario->run();
    else
        MPI_Abort(MPI_COMM_WORLD, 2);
}

int main(int argc, char **argv)
{
    const char *scenario = argc > 1 ? argv[1] : "";
    int provided;

    MPI_Init_thread(NULL, NULL,
                    strcmp(scenario, "threads") ? MPI_THREAD_SINGLE : MPI_THREAD_MULTIPLE,
                    &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    run(scenario);

    FILE *truth = fopen("truth", "a");
    if (!truth)
        MPI_Abort(MPI_COMM_WORLD, 2);
    fprintf(truth, "{\"rank\": %d, \"seconds\": %f}\n", rank, (double)inside_ns / 1e9);
    fclose(truth);
    if (argc > 2)
        run(argv[2]);
    return MPI_Finalize();
}
