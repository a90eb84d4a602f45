/* What newcoll costs outside the collectives. perf/overhead-compare runs this. */
#include "tools/measure/candidate.h"
#include "tools/measure/rounds.h"
#include "tools/util/errors.h"
#include "tools/util/footprint.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 400, DUPLICATES = 20, COMMUNICATORS = 2000, CALLS = 8 };

static void time_init(void)
{
    double start = seconds_now();

    MPI_Init(NULL, NULL);

    double seconds = seconds_now() - start;

    MPI_Barrier(MPI_COMM_WORLD);
    printf("MPI_Init, ms: %.3f\n", 1e3 * seconds);
    MPI_Finalize();
}

/* Ends the job unless a duplicate made now goes to this provider. */
static void prove_duplicate(const job_t *job, provider_t provider)
{
    buffers_t buffers = buffers_create(&(traffic_t){workload_at(0), job->size, 8}, job->rank);
    MPI_Comm comm;

    job_admit_newcoll(job, provider == PROVIDER_NEWCOLL);
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    caller_t caller = caller_create(&buffers, comm, BLOCKING);
    candidate_prove(job, &(candidate_t){.provider = provider}, &caller);
    caller_free(&caller);
    buffers_free(&buffers);
    MPI_Comm_free(&comm);
}

static double time_duplicates(void *context, int side)
{
    const job_t *job = context;
    bool with_newcoll = side == SUBJECT;
    /* Making a communicator runs reductions on its parent. */
    MPI_Comm parent = with_newcoll ? MPI_COMM_WORLD : job->comm;

    job_admit_newcoll(job, with_newcoll);
    MPI_Barrier(job->comm);

    double start = seconds_now();
    for (int i = 0; i < DUPLICATES; i++) {
        MPI_Comm comm;

        MPI_Comm_dup(parent, &comm);
        MPI_Comm_free(&comm);
    }
    return job_max(job, seconds_now() - start) / DUPLICATES;
}

/* Prints microseconds with newcoll and without it, and the speed-up with its interval. */
static void compare_duplicates(void)
{
    job_t job = job_start(MPI_THREAD_SINGLE);

    provider_require(&job, PROVIDER_NEWCOLL);
    prove_duplicate(&job, PROVIDER_NEWCOLL);
    prove_duplicate(&job, PROVIDER_STOCK);

    comparison_t result = rounds_run(&(rounds_t){MOST_SIDES, ROUNDS, time_duplicates, NULL, &job});
    if (job.rank == 0)
        printf("%.3f %.3f %.3f %.3f %.3f\n", 1e6 * result.medians[SUBJECT],
               1e6 * result.medians[PEER], result.speedup, result.low, result.high);
    job_stop(&job);
}

/* Enough calls, in every form, for the communicator to take whatever it ever takes. */
static void use(MPI_Comm comm, const buffers_t *buffers)
{
    for (form_t form = 0; form < FORM_COUNT; form++) {
        caller_t caller = caller_create(buffers, comm, form);

        for (int call = 0; call < CALLS; call++)
            caller_call(&caller, call % buffers->turns);
        caller_free(&caller);
    }
}

/* For every workload that a duplicate of MPI_COMM_WORLD can run; returns how many. */
static size_t make_buffers(const job_t *job, buffers_t buffers[MOST_WORKLOADS])
{
    const workload_t *workload;
    size_t count = 0;

    for (size_t i = 0; (workload = workload_at(i)); i++) {
        traffic_t traffic = {workload, job->size, workload_block(workload, 16 * KIB)};

        if (!kind_is_inter(workload->kind) &&
            workload_row(workload)->partners != PARTNERS_NEIGHBOURS)
            buffers[count++] = buffers_create(&traffic, job->rank);
    }
    return count;
}

/* Prints the largest growth of a rank's resident memory. */
static void measure_memory(void)
{
    static MPI_Comm comms[COMMUNICATORS];
    static buffers_t buffers[MOST_WORKLOADS];
    job_t job = job_start(MPI_THREAD_SINGLE);
    size_t kinds = make_buffers(&job, buffers);

    job_admit_newcoll(&job, true);

    double before = (double)resident_bytes();
    for (size_t i = 0, kind = 0; i < COMMUNICATORS; i++, kind = kind + 1 < kinds ? kind + 1 : 0) {
        MPI_Comm_dup(MPI_COMM_WORLD, &comms[i]);
        use(comms[i], &buffers[kind]);
    }

    double growth = job_max(&job, (double)resident_bytes() - before);
    if (job.rank == 0)
        printf("2,000 communicators in use, MiB more resident: %.1f\n", growth / (double)MIB);
    for (size_t i = 0; i < COMMUNICATORS; i++)
        MPI_Comm_free(&comms[i]);
    while (kinds > 0)
        buffers_free(&buffers[--kinds]);
    job_stop(&job);
}

int main(int argc, char **argv)
{
    const char *mode = argc == 2 ? argv[1] : "";

    errors_set_command("perf/overhead-compare", true);
    if (strcmp(mode, "init") == 0)
        time_init();
    else if (strcmp(mode, "dup") == 0)
        compare_duplicates();
    else if (strcmp(mode, "memory") == 0)
        measure_memory();
    else
        usage_error("give one of init, dup and memory");
    return EXIT_SUCCESS;
}
