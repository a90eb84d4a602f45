#include "tools/measure/candidate.h"

#include "tools/util/counters.h"
#include "tools/util/errors.h"

static const struct {
    const char *name, *preference;
} providers[] = {[PROVIDER_STOCK] = {"stock", "^newcoll"},
                 [PROVIDER_SM] = {"sm", "sm,^newcoll"},
                 [PROVIDER_HAN] = {"han", "han,^newcoll"},
                 [PROVIDER_NEWCOLL] = {"newcoll", "newcoll"},
                 [PROVIDER_ANY] = {"mpi", NULL}};

static const char *const links[] = {"ring", "single_copy", "pml"};

enum { MOST_ALGORITHMS = 64 };

/* Only counters, so that MPI can sum it as an array. */
typedef struct {
    unsigned long long calls, link_bytes[COUNT_OF(links)], algorithm_calls[MOST_ALGORITHMS];
} tally_t;

enum { TALLY_LENGTH = sizeof(tally_t) / sizeof(unsigned long long) };

const char *provider_name(provider_t provider)
{
    return providers[provider].name;
}

static void require_component(const job_t *job, const char *name)
{
    char parameter[32];
    int priority = -1;

    snprintf(parameter, sizeof parameter, "coll_%s_priority", name);
    parameter_read(parameter, &priority);
    if (job_max(job, priority < 0) > 0)
        fail_together("coll/%s is not available; check that `ompi_info` lists it, and that neither "
                      "`--mca coll` nor a negative %s excludes it",
                      name, parameter);
}

void provider_require(const job_t *job, provider_t provider)
{
    if (provider == PROVIDER_NEWCOLL && job_max(job, job->priority < 0) > 0)
        fail_together("coll/newcoll is not loaded on every rank, or coll_newcoll_priority is "
                      "negative; apply the settings that `newcoll env` prints, or ask `newcoll "
                      "doctor`");
    if (provider == PROVIDER_SM && job->layout.nodes > 1)
        fail_together("coll/sm needs all ranks on one host; these are on %d", job->layout.nodes);
    if (provider == PROVIDER_HAN && (job->layout.nodes == 1 || job->layout.widest == 1))
        fail_together("coll/han needs several hosts with several ranks each");
    if (provider == PROVIDER_SM || provider == PROVIDER_HAN)
        require_component(job, provider_name(provider));
}

static MPI_Comm join_halves(const job_t *job)
{
    int lower = lower_half(job->size);
    MPI_Comm half, halves;

    MPI_Comm_split(job->comm, job->rank >= lower, 0, &half);
    MPI_Intercomm_create(half, 0, job->comm, job->rank < lower ? lower : 0, 0, &halves);
    MPI_Comm_free(&half);
    return halves;
}

/* A communicator of the shape that such calls need, without newcoll. */
static MPI_Comm shape_for(const job_t *job, kind_t kind)
{
    MPI_Comm ring;

    if (kind_is_inter(kind))
        return join_halves(job);
    if (operations[kind_operation(kind)].partners != PARTNERS_NEIGHBOURS)
        return job->comm;
    MPI_Cart_create(job->comm, 1, &job->size, (int[]){true}, false, &ring);
    return ring;
}

MPI_Comm candidate_communicator(const job_t *job, const candidate_t *candidate, kind_t kind)
{
    provider_t provider = candidate->provider;
    MPI_Comm base = shape_for(job, kind), comm;
    MPI_Info info;

    MPI_Info_create(&info);
    if (providers[provider].preference)
        MPI_Info_set(info, "ompi_comm_coll_preference", providers[provider].preference);
    if (candidate->rules)
        MPI_Info_set(info, "coll_newcoll_algorithm", candidate->rules);
    job_admit_newcoll(job, provider == PROVIDER_NEWCOLL || provider == PROVIDER_ANY);
    MPI_Comm_dup_with_info(base, info, &comm);
    job_admit_newcoll(job, false);
    MPI_Info_free(&info);
    if (base != job->comm)
        MPI_Comm_free(&base);
    return comm;
}

/* Calls of every operation count, since a stock algorithm may be built on other collectives. */
static tally_t tally_since(const tally_t *before, kind_t kind)
{
    tally_t tally = {0};

    for (form_t form = 0; form < FORM_COUNT; form++)
        tally.calls += counter("%s_calls", form_name(form));
    tally.calls -= before->calls;
    for (size_t i = 0; i < COUNT_OF(links); i++)
        tally.link_bytes[i] = counter("%s_bytes", links[i]) - before->link_bytes[i];
    for (size_t i = 0; i < MOST_ALGORITHMS && choosable_for(kind, i); i++)
        tally.algorithm_calls[i] =
            counter("%s_%s_calls", kind_name(kind), choosable_for(kind, i)->name) -
            before->algorithm_calls[i];
    return tally;
}

static tally_t count_one_call(const job_t *job, const caller_t *caller)
{
    kind_t kind = caller->buffers->traffic.workload->kind;
    tally_t tally = {0};
    bool loaded = counters_open();

    if (loaded)
        tally = tally_since(&tally, kind);
    caller_call(caller, 0);
    if (loaded)
        tally = tally_since(&tally, kind);
    counters_close();
    MPI_Allreduce(MPI_IN_PLACE, &tally, TALLY_LENGTH, MPI_UNSIGNED_LONG_LONG, MPI_SUM, job->comm);
    return tally;
}

service_t candidate_prove(const job_t *job, const candidate_t *candidate, const caller_t *caller)
{
    const workload_t *workload = caller->buffers->traffic.workload;
    provider_t provider = candidate->provider;
    tally_t tally = count_one_call(job, caller);
    service_t service = {0};

    for (size_t i = 0; i < MOST_ALGORITHMS; i++)
        if (tally.algorithm_calls[i])
            service.algorithm = choosable_for(workload->kind, i);
    for (size_t i = 0; i < COUNT_OF(links); i++)
        if (tally.link_bytes[i])
            name_list_add(&service.links, links[i]);
    if (provider == PROVIDER_NEWCOLL && !service.algorithm)
        fail_together("newcoll did not serve the %s %s; check that neither `--mca coll` nor "
                      "coll_newcoll_operations excludes it, or ask `newcoll doctor`",
                      form_name(caller->form), workload->name);
    if (provider != PROVIDER_NEWCOLL && provider != PROVIDER_ANY && tally.calls)
        fail_together("newcoll took part in the %s side's %s %s, so the times would not compare",
                      provider_name(provider), form_name(caller->form), workload->name);
    return service;
}
