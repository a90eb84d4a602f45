#include "tools/record/record.h"

#include "tools/record/files.h"
#include "tools/record/waiting.h"
#include "tools/util/errors.h"
#include "tools/util/text.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

typedef char host_t[sizeof(snapshot_head_t){0}.host];

/* A subject as it is stored, but for what differs between ranks or like communicators. */
typedef struct {
    stored_subject_t stored;
    const stored_object_t *object;
} subject_key_t;

/* Until the end, the cost has sums. */
typedef struct {
    subject_key_t key;
    cost_t cost;
    bool is_decoded;
    size_t last_caller; /* the index of a rank, plus 1 */
} subject_entry_t;

typedef struct {
    record_t *record;
    waiting_t waiting;
    table_t ranks_seen;
    const stored_object_t *objects[MOST_OBJECTS]; /* of the rank that is being read */
    uint64_t last_written;
} reading_t;

static subject_t decode(const subject_key_t *key)
{
    const stored_subject_t *stored = &key->stored;
    const stored_communicator_t *communicator = &stored->communicator;
    char operation[sizeof stored->operation];
    subject_t subject = {.form = stored->form,
                         .size_class = stored->size_class,
                         .ranks = communicator->ranks,
                         .remote_ranks = communicator->remote_ranks,
                         .nodes = communicator->nodes,
                         .most_on_a_node = communicator->most_on_a_node,
                         .object = key->object,
                         .address = stored->address};

    text_copy_safely(operation, sizeof operation, stored->operation);
    text_copy_safely(subject.communicator, sizeof subject.communicator, communicator->name);
    subject.kind = kind_find(operation);
    if (subject.kind != KIND_NONE && subject.remote_ranks > 0)
        subject.kind = kind_of(kind_operation(subject.kind), true);
    return subject;
}

static subject_entry_t *subject_entry(reading_t *reading, const stored_subject_t *stored)
{
    subject_key_t key = {*stored,
                         stored->object == NO_OBJECT ? NULL : reading->objects[stored->object]};

    key.stored.communicator.id = 0;
    key.stored.object = 0;

    subject_entry_t *entry = table_entry(&reading->record->subjects, &key);
    if (!entry->is_decoded)
        entry->cost.subject = decode(&key);
    entry->is_decoded = true;
    return entry;
}

static void add_site(reading_t *reading, rank_t *rank, const stored_site_t *site)
{
    subject_entry_t *entry = subject_entry(reading, &site->subject);
    double seconds = (double)site->all.nanoseconds / 1e9;
    size_t caller = (size_t)(rank - reading->record->ranks) + 1;

    entry->cost.callers += entry->last_caller != caller;
    entry->last_caller = caller;
    entry->cost.calls += (double)site->all.calls;
    entry->cost.bytes += (double)site->bytes;
    entry->cost.seconds += seconds;
    rank->collective_seconds += seconds;
    waiting_add(&reading->waiting, site, &entry->cost);
}

/* False for a rank that contradicts those before it. */
static bool admit(reading_t *reading, const snapshot_head_t *head)
{
    record_t *record = reading->record;

    if (record->rank_count == 0)
        record->job_ranks = head->ranks;
    if (head->ranks != record->job_ranks)
        return false;
    table_entry(&reading->ranks_seen, &(uint64_t){head->rank});
    if (reading->ranks_seen.count == record->rank_count)
        return false;
    if (record->rank_count == 0 || head->rank == 0)
        text_copy_safely(record->program, sizeof record->program, head->program);
    return true;
}

static void add_rank(snapshot_t *snapshot, void *context)
{
    reading_t *reading = context;
    record_t *record = reading->record;
    const snapshot_head_t *head = &snapshot->head;
    host_t host;

    if (!admit(reading, head)) {
        record->damaged++;
        return;
    }
    for (size_t i = 0; i < head->objects; i++)
        reading->objects[i] = table_entry(&record->objects, &snapshot_objects(snapshot)[i]);
    text_copy_safely(host, sizeof host, head->host);
    record->ranks = with_room_for_one_more(record->ranks, record->rank_count, sizeof(rank_t));

    rank_t *rank = &record->ranks[record->rank_count];
    *rank = (rank_t){.rank = head->rank,
                     .host = table_entry(&record->host_names, host),
                     .run_seconds = (double)head->elapsed / 1e9,
                     .state = head->state,
                     .call_number = head->call_number,
                     .call_seconds = (double)head->call_elapsed / 1e9};
    if (head->state == RANK_IN_CALL || head->state == RANK_LEFT_CALL)
        rank->call = &subject_entry(reading, &head->call)->cost.subject;
    for (size_t i = 0; i < head->sites; i++)
        add_site(reading, rank, &snapshot_sites(snapshot)[i]);
    if (head->call_elapsed > 0)
        add_site(reading, rank, &(stored_site_t){head->call, .all = {0, head->call_elapsed}});
    waiting_end_rank(&reading->waiting, record->rank_count++);
    if (head->written > reading->last_written)
        reading->last_written = head->written;
}

static uint64_t choose_job(const record_t *record, const char *directory, uint64_t wanted)
{
    for (size_t i = 0; i < record->job_count; i++)
        if (wanted == LATEST_JOB ? !(record->jobs[i] & JOB_WAS_SPAWNED) : record->jobs[i] == wanted)
            return record->jobs[i];
    if (wanted != LATEST_JOB)
        fail("%s holds no record of job %016" PRIx64, directory, wanted);
    return record->jobs[0];
}

static _Noreturn void explain_emptiness(const record_t *record, const char *directory,
                                        losses_t losses)
{
    if (losses.other_version)
        fail("the record in %s has format %" PRIu32 ", and this newcoll reads format %d; use the "
             "release that wrote it",
             directory, losses.other_version, RECORD_VERSION);
    fail("no rank of job %016" PRIx64 " can be read from %s: %s", record->job, directory,
         losses.error     ? strerror(losses.error)
         : losses.damaged ? "its files are damaged"
                          : "its files are empty");
}

static int by_rank(const void *left, const void *right)
{
    unsigned a = ((const rank_t *)left)->rank, b = ((const rank_t *)right)->rank;

    return (a > b) - (a < b);
}

static int costliest_first(const void *left, const void *right)
{
    double a = ((const cost_t *)left)->seconds, b = ((const cost_t *)right)->seconds;

    return (a < b) - (a > b);
}

static void list_costs(record_t *record)
{
    record->costs = allocated(calloc(record->subjects.count + 1, sizeof(cost_t)));
    for (size_t i = 0; i < record->subjects.count; i++) {
        cost_t cost = ((const subject_entry_t *)record->subjects.entries[i])->cost;

        if (cost.callers == 0)
            continue;
        cost.bytes = cost.calls > 0 ? cost.bytes / cost.calls
                                    : floor(ldexp(1, (int)cost.subject.size_class - 1));
        cost.calls /= (double)cost.callers;
        cost.seconds /= (double)record->rank_count;
        cost.wait_seconds = fmin(cost.wait_seconds / (double)record->rank_count, cost.seconds);
        record->costs[record->cost_count++] = cost;
        record->collective_seconds += cost.seconds;
        record->wait_seconds += cost.wait_seconds;
    }
    qsort(record->costs, record->cost_count, sizeof(cost_t), costliest_first);
}

static double seconds_since(uint64_t nanoseconds)
{
    struct timespec now;

    clock_gettime(CLOCK_REALTIME, &now);
    return fmax((double)now.tv_sec + ((double)now.tv_nsec - (double)nanoseconds) / 1e9, 0);
}

record_t record_read(const char *directory, uint64_t job)
{
    record_t record = {.objects = TABLE_OF(stored_object_t, stored_object_t),
                       .subjects = TABLE_OF(subject_key_t, subject_entry_t),
                       .host_names = TABLE_OF(host_t, host_t),
                       .has_ended = true};
    reading_t reading = {.record = &record, .ranks_seen = TABLE_OF(uint64_t, uint64_t)};

    record.jobs = files_list_jobs(directory, &record.job_count);
    record.job = choose_job(&record, directory, job);

    losses_t losses = files_read_job(directory, record.job, add_rank, &reading);
    if (record.rank_count == 0)
        explain_emptiness(&record, directory, losses);
    table_free(&reading.ranks_seen);
    record.damaged += losses.damaged;
    record.hosts = record.host_names.count;
    record.age_seconds = seconds_since(reading.last_written);
    for (size_t i = 0; i < record.rank_count; i++) {
        record.run_seconds += record.ranks[i].run_seconds / (double)record.rank_count;
        record.has_ended &= record.ranks[i].state == RANK_ENDED;
    }
    waiting_conclude(&reading.waiting, &record);
    list_costs(&record);
    qsort(record.ranks, record.rank_count, sizeof(rank_t), by_rank);
    return record;
}

void record_free(record_t *record)
{
    free(record->jobs);
    free(record->ranks);
    free(record->costs);
    table_free(&record->objects);
    table_free(&record->subjects);
    table_free(&record->host_names);
}
