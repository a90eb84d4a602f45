#include "ompi/mca/common/newcoll/runtime/directory.h"

#include <unistd.h>

#include "opal/class/opal_hash_table.h"

#include "ompi/mca/common/newcoll/openmpi/communicators.h"
#include "ompi/mca/common/newcoll/openmpi/early_allgather.h"
#include "ompi/mca/common/newcoll/runtime/binding.h"
#include "ompi/mca/common/newcoll/runtime/say.h"
#include "ompi/mca/common/newcoll/runtime/settings.h"

#define RECORD_KEY "newcoll.record"

enum { SPEAKER_WAIT_SECONDS = 10 };

static struct {
    opal_mutex_t lock;
    record_t own;
    uint64_t job_number;
    record_t *gathered;         /* of the whole job, unless they are with PMIx */
    summary_t *summaries;       /* of this job */
    opal_hash_table_t *foreign; /* from the name of a rank in another job to its summary */
} directory = {.lock = OPAL_MUTEX_STATIC_INIT};

static void describe_self(ticket_t ticket)
{
    const char *host = ompi_process_info.nodename;
    record_t *own = memset(&directory.own, 0, sizeof *own);

    own->statement = settings.fault[0] ? STATEMENT_FAULTY : settings_digest() | 2;
    own->location = binding_find();
    own->location.node = hash_bytes(HASH_SEED, host, strlen(host)) | 1;
    own->ticket = ticket;
    own->job_number = directory.job_number;
    own->device = settings.stages_device_memory ? 0 : device_find_sign();
}

void directory_publish(ticket_t ticket)
{
    int error;

    describe_self(ticket);
    OPAL_MODEX_SEND_STRING(error, OPAL_PMIX_GLOBAL, RECORD_KEY, &directory.own, sizeof(record_t));
    (void)error; /* the others then find this rank absent */
}

void directory_gather(ticket_t ticket, ompi_communicator_t *everyone)
{
    describe_self(ticket);
    directory.gathered = calloc((size_t)ompi_comm_size(everyone), sizeof(record_t));
    if (!directory.gathered || comm_allgather(&directory.own, directory.gathered, sizeof(record_t),
                                              everyone) != MPI_SUCCESS)
        ompi_rte_abort(EXIT_FAILURE, "newcoll: cannot compare the ranks' settings");
}

static summary_t summary_of(const record_t *record)
{
    return (summary_t){record->statement, record->location, record->device};
}

void directory_exchange(ompi_communicator_t *everyone)
{
    size_t ranks = (size_t)ompi_comm_size(everyone);

    if (ranks == (size_t)ompi_process_info.num_local_peers + 1)
        return;

    summary_t *all = calloc(ranks, sizeof *all);
    if (all)
        all[ompi_comm_rank(everyone)] = summary_of(&directory.own);
    if (!all || !early_allgather(all, sizeof *all, everyone)) {
        directory_let_another_speak();
        newcoll_say("rank %d cannot learn where the other ranks run: it lacks memory, or messages "
                    "fail",
                    ompi_comm_rank(everyone));
        ompi_rte_abort(EXIT_FAILURE, NULL);
    }
    OPAL_THREAD_LOCK(&directory.lock);
    free(directory.summaries);
    directory.summaries = all;
    OPAL_THREAD_UNLOCK(&directory.lock);
}

static void free_foreign(void)
{
    summary_t *summary;
    uint64_t key;

    OPAL_HASH_TABLE_FOREACH (key, uint64, summary, directory.foreign)
        free(summary);
    OBJ_RELEASE(directory.foreign);
}

void directory_free(void)
{
    if (directory.foreign)
        free_foreign();
    free(directory.gathered);
    free(directory.summaries);
    directory.gathered = NULL;
    directory.summaries = NULL;
    directory.foreign = NULL;
}

static bool is_in_this_job(opal_process_name_t name)
{
    return name.jobid == OMPI_PROC_MY_NAME->jobid;
}

static bool fetch(opal_process_name_t name, record_t *record, bool waits)
{
    if (is_in_this_job(name) && name.vpid == OMPI_PROC_MY_NAME->vpid)
        *record = directory.own;
    else if (is_in_this_job(name) && directory.gathered)
        *record = directory.gathered[name.vpid];
    else
        return compat_read_key(&name, RECORD_KEY, record, sizeof *record, waits);
    return true;
}

static summary_t *foreign_place(opal_process_name_t name)
{
    enum { FIRST_CAPACITY = 64 };
    uint64_t key = (uint64_t)name.jobid << 32 | name.vpid;
    void *place = NULL;

    if (!directory.foreign && (directory.foreign = OBJ_NEW(opal_hash_table_t)) &&
        opal_hash_table_init(directory.foreign, FIRST_CAPACITY) != OPAL_SUCCESS) {
        OBJ_RELEASE(directory.foreign);
        directory.foreign = NULL;
    }
    if (!directory.foreign ||
        opal_hash_table_get_value_uint64(directory.foreign, key, &place) == OPAL_SUCCESS)
        return place;
    place = calloc(1, sizeof(summary_t));
    if (place && opal_hash_table_set_value_uint64(directory.foreign, key, place) == OPAL_SUCCESS)
        return place;
    free(place);
    return NULL;
}

/* Under the lock. NULL when memory is exhausted, and the record is then read each time. */
static summary_t *place_of(opal_process_name_t name)
{
    if (!is_in_this_job(name))
        return foreign_place(name);
    if (!directory.summaries)
        directory.summaries = calloc(ompi_process_info.num_procs, sizeof(summary_t));
    return directory.summaries ? &directory.summaries[name.vpid] : NULL;
}

/* Returns the summary as it is kept, after keeping that of any record that is given. */
static summary_t keep(opal_process_name_t name, const record_t *record)
{
    OPAL_THREAD_LOCK(&directory.lock);
    summary_t *place = place_of(name);

    if (place && record)
        *place = summary_of(record);

    summary_t kept = place ? *place : (summary_t){0};
    OPAL_THREAD_UNLOCK(&directory.lock);
    return kept;
}

bool directory_read(opal_process_name_t name, record_t *record)
{
    bool found = fetch(name, record, true);

    if (found)
        keep(name, record);
    return found;
}

bool directory_summary(opal_process_name_t name, summary_t *summary)
{
    record_t record;

    *summary = keep(name, NULL);
    if (summary->statement == STATEMENT_ABSENT && directory_read(name, &record))
        *summary = summary_of(&record);
    return summary->statement != STATEMENT_ABSENT;
}

bool directory_glance(opal_process_name_t name, record_t *record)
{
    return fetch(name, record, false);
}

void directory_number_job(uint64_t number)
{
    directory.job_number = number;
}

uint64_t directory_job_number(void)
{
    record_t first;

    return fetch((opal_process_name_t){OMPI_PROC_MY_NAME->jobid, 0}, &first, true)
               ? first.job_number
               : 0;
}

void directory_let_another_speak(void)
{
    sleep(SPEAKER_WAIT_SECONDS);
}

location_t directory_locate(opal_process_name_t name)
{
    summary_t summary;

    if (directory_summary(name, &summary))
        return summary.location;
    directory_let_another_speak();
    newcoll_say(
        "rank %u runs newcoll and rank %u does not; install and enable it on every node, or "
        "on none",
        (unsigned)OMPI_PROC_MY_NAME->vpid, (unsigned)name.vpid);
    ompi_rte_abort(EXIT_FAILURE, NULL);
}
