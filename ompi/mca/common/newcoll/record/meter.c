#include "ompi/mca/common/newcoll/record/meter.h"

#include <pthread.h>

#include "core/base/clock.h"
#include "ompi/mca/common/newcoll/openmpi/communicators.h"
#include "ompi/mca/common/newcoll/openmpi/process.h"
#include "ompi/mca/common/newcoll/record/callers.h"

/* Times are in nanoseconds. A sample takes a few hundred, and holds up the other ranks too. */
enum { BETWEEN_SAMPLES = 250000, LONG_VISIT = 8000 };

/* A pace's first visits are all timed. Later, a running job's counts lack a 16th at most. */
enum { ALL_TIMED = 1000, MOST_UNTIMED = 4096, VISITS_PER_UNTIMED = 32 };

/* Open MPI's progress notices a visit each time that it runs. Below the first count, a rank with a
 * core of its own has not waited long. At the second, the visit is worth showing while it lasts. */
enum { NOTICES_OF_A_SHORT_VISIT = 4, NOTICES_BEFORE_LISTING = 128 };

enum { BYTES_OF_A_LONG_VISIT = 65536 };

metering_t metering;
_Thread_local visit_t *visit_of_thread;

/* The lock also guards the sites, and what is not atomic in the meters. */
static struct {
    pthread_mutex_t lock;
    visit_t *long_visits; /* the latest first */
    uint64_t clock_cost, random;
    stored_subject_t freed_call; /* the last, if its meter has been freed */
    uint64_t freed_position;
} shared = {.lock = PTHREAD_MUTEX_INITIALIZER};

void metering_start(void)
{
    enum { TRIALS = 16 };

    shared.clock_cost = UINT64_MAX;
    for (int i = 0; i < TRIALS; i++) {
        uint64_t began = clock_nanoseconds();

        shared.clock_cost = min_size(shared.clock_cost, clock_nanoseconds() - began);
    }
    shared.freed_position = 0;
    sites_clear();
    metering.is_on = true;
    opal_progress_register(visit_notice);
}

void metering_stop(void)
{
    opal_progress_unregister(visit_notice);
    metering.is_on = false;
}

static void store_text(char *field, size_t room, const char *text)
{
    memset(field, 0, room);
    memcpy(field, text, strnlen(text, room - 1));
}

static operation_t operation_at(uint64_t position)
{
    return (operation_t)(position % (1 << POSITION_FORM));
}

/* All that a position tells of its call. */
static stored_subject_t subject_at(const meter_t *meter, uint64_t position)
{
    stored_subject_t subject = {.communicator = meter->last_timed.communicator,
                                .form = (uint8_t)(position % POSITION_INSIDE >> POSITION_FORM),
                                .object = NO_OBJECT};

    store_text(subject.operation, sizeof subject.operation, operation_name(operation_at(position)));
    return subject;
}

/* Fills in the subject, and returns the bytes of a block. */
static size_t describe_and_lock(visit_t *visit)
{
    const meter_t *meter = visit->meter;
    caller_t caller = callers_find(visit->frame, visit->position % POSITION_INSIDE);
    size_t bytes = visit->call ? block_size(visit->call, &meter->ranks) : visit->bytes;
    kind_t kind = kind_of(operation_at(visit->position), meter->ranks.remote_size > 0);
    stored_subject_t *subject = &visit->subject;

    pthread_mutex_lock(&shared.lock);
    *subject = subject_at(meter, visit->position);
    subject->size_class = kind_is_sized(kind) ? (uint8_t)(min_int(ceil_log2(bytes), 63) + 1) : 0;
    subject->object = caller.object;
    subject->address = caller.address;
    if (meter->comm)
        store_text(subject->communicator.name, sizeof subject->communicator.name,
                   comm_chosen_name(meter->comm));
    return bytes;
}

static void start_timing(visit_t *visit, bool is_sample)
{
    visit->is_sample = is_sample;
    visit->may_be_long = is_sample || cores_are_shared();
    visit->began = clock_nanoseconds();
}

__attribute__((noinline)) void visit_begin_sample(visit_t *visit)
{
    start_timing(visit, true);
}

__attribute__((noinline)) int visit_notice(void)
{
    visit_t *visit = *present_visit();

    if (!visit || visit->notices == NOTICES_BEFORE_LISTING)
        return 0;
    /* The first notice may only be the turn that Open MPI's progress gets after every few calls. */
    if (!visit->began && (visit->notices > 0 || cores_are_shared()))
        start_timing(visit, false);
    if (++visit->notices < NOTICES_BEFORE_LISTING)
        return 0;
    describe_and_lock(visit);
    visit->next_long = shared.long_visits;
    shared.long_visits = visit;
    pthread_mutex_unlock(&shared.lock);
    return 0;
}

__attribute__((noinline)) void visit_notice_size(size_t bytes)
{
    visit_t *visit = *present_visit();

    if (!visit || bytes < BYTES_OF_A_LONG_VISIT)
        return;
    if (!visit->began)
        start_timing(visit, false);
    visit->may_be_long = true;
}

static void unlist(const visit_t *visit)
{
    visit_t **at = &shared.long_visits;

    while (*at != visit)
        at = &(*at)->next_long;
    *at = visit->next_long;
}

static int untimed_so_far(const pace_t *pace)
{
    return (int)(pace->due_at_first - RELAXED_LOAD(&pace->due));
}

/* Adds the untimed visits, each as long as the sample before them, or as there was time for. */
static void settle(const pace_t *pace, visit_kind_t kind, size_t visits, uint64_t now)
{
    uint64_t room = now > pace->ended ? now - pace->ended : 0;

    if (visits > 0)
        sites_add(pace->site,
                  (stored_total_t){kind == VISIT_WAIT ? 0 : visits,
                                   min_size(visits * pace->nanoseconds, room)},
                  pace->bytes);
}

/* It is drawn at random, so that it does not fall into step with the program's loops. A pause just
 * before the sample has left the caches cold, and a few calls in a row are no tight loop yet. */
static int choose_untimed(const pace_t *pace, uint64_t last_period)
{
    uint64_t period = max_size(last_period, pace->period);

    if (pace->visits < ALL_TIMED || pace->nanoseconds >= LONG_VISIT)
        return 0;

    size_t mean = min_size(min_size(BETWEEN_SAMPLES / max_size(period, 1), MOST_UNTIMED / 2),
                           pace->visits / VISITS_PER_UNTIMED);

    shared.random = shared.random * UINT64_C(6364136223846793005) + 1;
    return (int)((shared.random >> 32) % (2 * mean + 1));
}

static void end_sample(pace_t *pace, const visit_t *visit, visit_kind_t kind, const pace_t *sample)
{
    size_t untimed = (size_t)max_int(untimed_so_far(pace) - 1, 0);
    uint64_t period = (sample->ended - pace->ended) / (untimed + 1);

    settle(pace, kind, untimed, visit->began);
    pace->site = sample->site;
    pace->nanoseconds = sample->nanoseconds;
    pace->ended = sample->ended;
    pace->bytes = sample->bytes;
    pace->visits += untimed + 1;
    pace->period = (3 * pace->period + min_size(period, 4 * (size_t)BETWEEN_SAMPLES)) / 4;
    pace->due_at_first = RELAXED_LOAD(&metering.floor) + choose_untimed(pace, period);
    RELAXED_STORE(&pace->due, pace->due_at_first);
}

__attribute__((noinline)) void visit_end_timed(visit_t *visit, visit_kind_t kind)
{
    meter_t *meter = visit->meter;
    pace_t *pace = &meter->paces[operation_at(visit->position)][kind];
    bool is_listed = visit->notices == NOTICES_BEFORE_LISTING;

    if (!visit->may_be_long && visit->notices < NOTICES_OF_A_SHORT_VISIT)
        return;

    uint64_t ended = clock_nanoseconds(), spent = ended - visit->began;
    if (!visit->is_sample && !is_listed && spent < LONG_VISIT)
        return;
    spent -= min_size(spent / 2, shared.clock_cost);

    size_t bytes = describe_and_lock(visit);
    site_handle_t site = sites_find(&visit->subject);

    if (is_listed)
        unlist(visit);
    sites_add(site, (stored_total_t){kind != VISIT_WAIT, spent}, bytes);
    if (visit->is_sample)
        end_sample(pace, visit, kind,
                   &(pace_t){.site = site, .nanoseconds = spent, .ended = ended, .bytes = bytes});
    else
        pace->due_at_first--;
    meter->last_timed = visit->subject;
    meter->last_timed_position = visit->position;
    pthread_mutex_unlock(&shared.lock);
}

meter_t *meter_new(const stored_communicator_t *described, const ompi_communicator_t *comm,
                   call_t ranks)
{
    meter_t *meter = calloc(1, sizeof *meter);

    if (!meter)
        return NULL;
    meter->ranks = ranks;
    meter->comm = comm;
    meter->last_timed.communicator = *described;
    return meter;
}

static stored_subject_t last_call(const meter_t *meter, uint64_t position)
{
    return position == meter->last_timed_position ? meter->last_timed : subject_at(meter, position);
}

void meter_free(meter_t *meter)
{
    uint64_t now = clock_nanoseconds();
    meter_t *expected = meter;

    pthread_mutex_lock(&shared.lock);
    for (operation_t operation = 0; operation < OP_COUNT; operation++) {
        for (visit_kind_t kind = 0; kind < VISIT_KINDS; kind++) {
            const pace_t *pace = &meter->paces[operation][kind];

            settle(pace, kind, (size_t)max_int(untimed_so_far(pace), 0), now);
        }
    }
    if (atomic_compare_exchange_strong(&metering.last_visited, &expected, NULL)) {
        shared.freed_position = meter->position;
        shared.freed_call = last_call(meter, meter->position);
    }
    pthread_mutex_unlock(&shared.lock);
    free(meter);
}

/* Of several threads, the one that has waited longest speaks for the rank. */
static void note_last_call(snapshot_head_t *head)
{
    const meter_t *meter = metering.last_visited;
    const visit_t *visit = shared.long_visits;
    uint64_t position = meter ? meter->position : shared.freed_position;

    while (visit && visit->next_long)
        visit = visit->next_long;
    if (visit)
        position = visit->position | POSITION_INSIDE;
    head->state = !position                    ? RANK_BEFORE_CALLS
                  : position & POSITION_INSIDE ? RANK_IN_CALL
                                               : RANK_LEFT_CALL;
    head->call = !position ? (stored_subject_t){.object = NO_OBJECT}
                 : visit   ? visit->subject
                 : meter   ? last_call(meter, position)
                           : shared.freed_call;
    head->call_number = position >> POSITION_NUMBER;
    head->call_elapsed = visit ? clock_nanoseconds() - visit->began : 0;
}

void metering_take_snapshot(snapshot_t *snapshot)
{
    pthread_mutex_lock(&shared.lock);
    snapshot->head.objects = callers_list_objects(snapshot_objects(snapshot));
    snapshot->head.sites = sites_list(snapshot_sites(snapshot));
    note_last_call(&snapshot->head);
    pthread_mutex_unlock(&shared.lock);
    metering.floor += MOST_UNTIMED;
}
