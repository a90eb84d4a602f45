#include "ompi/mca/common/newcoll/runtime/directory.h"

#include <unistd.h>

#include "ompi/mca/common/newcoll/runtime/say.h"
#include "ompi/mca/common/newcoll/runtime/settings.h"

#define RECORD_KEY "newcoll.record"

enum { SPEAKER_WAIT_SECONDS = 10 };

static struct {
    opal_mutex_t lock;
    record_t own;
    record_t *gathered;    /* of the whole job, unless they are with PMIx */
    location_t *locations; /* in this job; a node of 0 until read */
} directory = {.lock = OPAL_MUTEX_STATIC_INIT};

/* A locality reads "SK0:L30:L24-5:NM0": for each level, the domains that the rank may run in. */
static int16_t domain_in(const char *locality, const char *level)
{
    for (const char *at = locality; at; at = strchr(at, ':')) {
        char *end;

        at += *at == ':';
        if (strncmp(at, level, strlen(level)) != 0)
            continue;

        long domain = strtol(at + strlen(level), &end, 10);
        return (int16_t)(*end && *end != ':' ? -1 : domain);
    }
    return -1;
}

static void describe_self(ticket_t ticket)
{
    const char *host = ompi_process_info.nodename;
    char *locality = compat_launcher_text(OMPI_PROC_MY_NAME, COMPAT_LOCALITY);
    record_t *own = memset(&directory.own, 0, sizeof *own);

    own->statement = settings.fault[0] ? STATEMENT_FAULTY : settings_digest() | 2;
    own->location.node = hash_bytes(HASH_SEED, host, strlen(host)) | 1;
    own->location.socket = domain_in(locality, "SK");
    own->location.numa = domain_in(locality, "NM");
    own->location.cache = domain_in(locality, "L3");
    own->ticket = ticket;
    own->device = settings.stages_device_memory ? 0 : device_find_sign();
    free(locality);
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
    if (!directory.gathered ||
        everyone->c_coll->coll_allgather(&directory.own, sizeof(record_t), MPI_BYTE,
                                         directory.gathered, sizeof(record_t), MPI_BYTE, everyone,
                                         everyone->c_coll->coll_allgather_module) != MPI_SUCCESS)
        ompi_rte_abort(EXIT_FAILURE, "newcoll: cannot compare the ranks' settings");
}

void directory_free(void)
{
    free(directory.gathered);
    free(directory.locations);
    directory.gathered = NULL;
    directory.locations = NULL;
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

/* Returns the location of a process in this job as it is kept, after keeping any that is given. */
static location_t keep_location(opal_vpid_t rank, const location_t *location)
{
    OPAL_THREAD_LOCK(&directory.lock);
    if (!directory.locations)
        directory.locations = calloc(ompi_process_info.num_procs, sizeof(location_t));
    if (directory.locations && location)
        directory.locations[rank] = *location;

    location_t kept = directory.locations ? directory.locations[rank] : (location_t){0};
    OPAL_THREAD_UNLOCK(&directory.lock);
    return kept;
}

bool directory_read(opal_process_name_t name, record_t *record)
{
    bool found = fetch(name, record, true);

    if (found && is_in_this_job(name))
        keep_location(name.vpid, &record->location);
    return found;
}

bool directory_glance(opal_process_name_t name, record_t *record)
{
    return fetch(name, record, false);
}

void directory_let_another_speak(void)
{
    sleep(SPEAKER_WAIT_SECONDS);
}

location_t directory_locate(opal_process_name_t name)
{
    record_t record = {.location =
                           is_in_this_job(name) ? keep_location(name.vpid, NULL) : (location_t){0}};

    if (record.location.node || directory_read(name, &record))
        return record.location;
    directory_let_another_speak();
    newcoll_say(
        "rank %u runs newcoll and rank %u does not; install and enable it on every node, or "
        "on none",
        (unsigned)OMPI_PROC_MY_NAME->vpid, (unsigned)name.vpid);
    ompi_rte_abort(EXIT_FAILURE, NULL);
}
