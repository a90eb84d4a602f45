/* Which communicators newcoll takes. All ranks of one come to the same answer from the directory.
 */
#include "ompi/mca/common/newcoll/runtime/admission.h"
#include "ompi/mca/common/newcoll/openmpi/communicators.h"
#include "ompi/mca/common/newcoll/runtime/counters.h"
#include "ompi/mca/common/newcoll/runtime/directory.h"
#include "ompi/mca/common/newcoll/runtime/say.h"
#include "ompi/mca/common/newcoll/runtime/settings.h"

static void note_sign(const summary_t *summary, opal_process_name_t name)
{
    if (counters.totals[COUNTER_FALLBACK_DEVICE]++ > 0)
        return;
    snprintf(counters.device_reason, sizeof counters.device_reason, "rank %u%s %s",
             (unsigned)name.vpid, name.jobid == OMPI_PROC_MY_NAME->jobid ? "" : " of another job",
             device_describe(summary->device).text);
    newcoll_verbose(VERBOSE_START_UP, "standing aside, since %s", counters.device_reason);
}

/* A rank without a record is the agreement's to report. */
static bool find_device_in_job(void)
{
    opal_process_name_t name = {OMPI_PROC_MY_NAME->jobid, 0};
    summary_t summary;

    for (; name.vpid < ompi_process_info.num_procs && directory_summary(name, &summary);
         name.vpid++) {
        if (device_sign_counts(summary.device)) {
            note_sign(&summary, name);
            return true;
        }
    }
    return false;
}

bool newcoll_stands_aside(void)
{
    static _Atomic enum { UNKNOWN, NO, YES } answer;

    if (answer == UNKNOWN)
        answer = !settings.stages_device_memory && find_device_in_job() ? YES : NO;
    return answer == YES;
}

bool newcoll_serves(operation_t operation)
{
    return !settings.left_out[operation];
}

bool newcoll_serves_all(void)
{
    return !memchr(settings.left_out, true, sizeof settings.left_out);
}

bool newcoll_names_stock(void)
{
    for (kind_t kind = 0; kind < KIND_COUNT; kind = kind_next(kind))
        if (policy_names_stock(&settings.policy, kind))
            return true;
    return false;
}

static size_t ranks_of(ompi_communicator_t *comm)
{
    return (size_t)ompi_comm_size(comm) + (size_t)ompi_comm_remote_size(comm);
}

static opal_process_name_t name_in(ompi_communicator_t *comm, size_t index)
{
    int own = ompi_comm_size(comm);

    return index < (size_t)own ? comm_own_process(comm, (int)index)
                               : comm_remote_process(comm, (int)index - own);
}

static _Noreturn void stop(ompi_communicator_t *comm, size_t other, const char *trouble)
{
    if (ompi_comm_rank(comm) > 0)
        directory_let_another_speak();
    newcoll_say("this job is joined to one that %s", trouble);
    compat_kill_job_of(name_in(comm, other));
    ompi_rte_abort(EXIT_FAILURE, NULL);
}

/* The other job knows only the records of ours, not what we have made of them. */
static bool admits_joined_jobs(ompi_communicator_t *comm)
{
    summary_t own, summary;
    bool admits = true;

    directory_summary(*OMPI_PROC_MY_NAME, &own);
    for (size_t i = 0; i < ranks_of(comm); i++) {
        if (!directory_summary(name_in(comm, i), &summary))
            stop(comm, i, "does not run newcoll; install and enable it in both, or in neither");
        if (summary.statement != own.statement)
            stop(comm, i,
                 "has different settings or rules; give both the same coll_newcoll "
                 "parameters, rules file and version of newcoll");
        if (admits && device_sign_counts(summary.device)) {
            note_sign(&summary, name_in(comm, i));
            admits = false;
        }
    }
    return admits;
}

bool newcoll_admits(ompi_communicator_t *comm)
{
    for (size_t i = 0; i < ranks_of(comm); i++)
        if (name_in(comm, i).jobid != OMPI_PROC_MY_NAME->jobid)
            return admits_joined_jobs(comm);
    return !newcoll_stands_aside();
}
