#include "tools/measure/job.h"

#include "tools/util/counters.h"
#include "tools/util/errors.h"

#include <stdlib.h>

static const char priority_name[] = "coll_newcoll_priority";

static void find_hosts(job_t *job)
{
    MPI_Comm host;
    uint64_t lowest = (uint64_t)job->rank;

    MPI_Comm_split_type(job->comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    MPI_Allreduce(MPI_IN_PLACE, &lowest, 1, MPI_UINT64_T, MPI_MIN, host);
    MPI_Comm_free(&host);
    job->hosts = allocated(calloc((size_t)job->size, sizeof *job->hosts));
    MPI_Allgather(&lowest, 1, MPI_UINT64_T, job->hosts, 1, MPI_UINT64_T, job->comm);
    if (!layout_from_keys(&job->layout, job->hosts, job->size))
        fail("out of memory");
}

/* MPI_Comm_dup would run reductions on MPI_COMM_WORLD, which newcoll serves. */
static MPI_Comm copy_world(void)
{
    MPI_Group group;
    MPI_Comm comm;

    MPI_Comm_group(MPI_COMM_WORLD, &group);
    MPI_Comm_create_group(MPI_COMM_WORLD, group, 0, &comm);
    MPI_Group_free(&group);
    return comm;
}

job_t job_start(int thread_level)
{
    job_t job = {.priority = -1};

    MPI_Init_thread(NULL, NULL, thread_level, &(int){0});
    MPI_Comm_rank(MPI_COMM_WORLD, &job.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &job.size);
    if (job.size < 2)
        usage_error("this needs at least 2 ranks; start it with `mpirun -n N`");
    parameter_read(priority_name, &job.priority);
    job_admit_newcoll(&job, false);
    job.comm = copy_world();
    find_hosts(&job);
    job.epoch = seconds_now();
    return job;
}

void job_stop(job_t *job)
{
    layout_free(&job->layout);
    free(job->hosts);
    MPI_Comm_free(&job->comm);
    MPI_Finalize();
}

job_t job_open_part(const job_t *job, bool takes_part)
{
    job_t part = {.priority = job->priority, .epoch = job->epoch};

    MPI_Comm_split(job->comm, takes_part ? 0 : MPI_UNDEFINED, job->rank, &part.comm);
    if (!takes_part)
        return part;
    MPI_Comm_rank(part.comm, &part.rank);
    MPI_Comm_size(part.comm, &part.size);
    find_hosts(&part);
    errors_set_parallel(part.size == job->size);
    return part;
}

void job_close_part(const job_t *job, job_t *part)
{
    MPI_Request request;

    if (part->comm != MPI_COMM_NULL) {
        layout_free(&part->layout);
        free(part->hosts);
        MPI_Comm_free(&part->comm);
    }
    errors_set_parallel(true);
    MPI_Ibarrier(job->comm, &request);
    for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE), !done;)
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
}

/* The preference key alone would not keep newcoll out of a stock communicator: Open MPI does not
 * hand it on to those it makes underneath, for an inter-communicator's group or han's levels. */
void job_admit_newcoll(const job_t *job, bool admit)
{
    if (job->priority >= 0 && !parameter_write(priority_name, admit ? job->priority : -1))
        fail("cannot change %s through MPI_T; unset it in openmpi-mca-params-override.conf",
             priority_name);
}

void job_require(const job_t *job, const char *problem)
{
    if (job_max(job, job->rank == 0 && problem) > 0)
        fail_together("%s", problem ? problem : "");
}

double job_max(const job_t *job, double value)
{
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, job->comm);
    return value;
}

double job_elapsed(const job_t *job)
{
    return job_max(job, seconds_now() - job->epoch);
}
