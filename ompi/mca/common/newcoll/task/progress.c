#include "ompi/mca/common/newcoll/task/progress.h"

#include <assert.h>

/* In one pass, so many polls of active and of dormant jobs may come to nothing. */
enum { ACTIVE_POLLS = 32, DORMANT_POLLS = 16, POLLS_BEFORE_DORMANT = 64 };

typedef struct {
    job_t *first, *last;
    atomic_int count; /* written under the lock */
} job_list_t;

static struct {
    opal_mutex_t lock;
    queues_t lanes;
    job_list_t lists[JOB_RUNNING];
    atomic_bool registered;
} jobs = {.lock = OPAL_MUTEX_STATIC_INIT};

static int count_of(job_state_t state)
{
    return atomic_load_explicit(&jobs.lists[state].count, memory_order_relaxed);
}

static void enlist(job_t *job, job_state_t state)
{
    job_list_t *list = &jobs.lists[state];

    assert(job->state == JOB_RUNNING);
    job->state = state;
    job->previous = list->last;
    job->next = NULL;
    *(list->last ? &list->last->next : &list->first) = job;
    list->last = job;
    atomic_store_explicit(&list->count, count_of(state) + 1, memory_order_relaxed);
}

static void delist(job_t *job)
{
    job_list_t *list = &jobs.lists[job->state];

    *(job->previous ? &job->previous->next : &list->first) = job->next;
    *(job->next ? &job->next->previous : &list->last) = job->previous;
    atomic_store_explicit(&list->count, count_of(job->state) - 1, memory_order_relaxed);
    job->state = JOB_RUNNING;
}

static job_t *take_first(job_state_t state)
{
    if (count_of(state) == 0)
        return NULL;
    OPAL_THREAD_LOCK(&jobs.lock);
    job_t *job = jobs.lists[state].first;
    if (job)
        delist(job);
    OPAL_THREAD_UNLOCK(&jobs.lock);
    return job;
}

static void park(job_t *job, bool moved)
{
    job->idle_polls = moved ? 0 : job->idle_polls + (job->idle_polls < POLLS_BEFORE_DORMANT);
    OPAL_THREAD_LOCK(&jobs.lock);
    enlist(job, job->idle_polls < POLLS_BEFORE_DORMANT ? JOB_ACTIVE : JOB_DORMANT);
    OPAL_THREAD_UNLOCK(&jobs.lock);
}

/* Runs the first job of a lane, and those behind it as each is done. Returns whether any moved. */
static bool work_on(job_t *job)
{
    bool moved = false;

    for (job_t *next; job; job = next, moved = true) {
        progress_t progress = task_advance(job->task);

        if (progress != PROGRESS_DONE) {
            moved |= progress == PROGRESS_SOME;
            park(job, moved);
            break;
        }
        OPAL_THREAD_LOCK(&jobs.lock);
        next = (job_t *)queues_remove(&jobs.lanes, &job->in_lane);
        OPAL_THREAD_UNLOCK(&jobs.lock);
        job->complete(job);
    }
    return moved;
}

static bool wake(message_key_t key, bool fresh)
{
    OPAL_THREAD_LOCK(&jobs.lock);
    job_t *job = (job_t *)queues_first(&jobs.lanes, key);
    if (job && fresh && (job->state == JOB_ACTIVE || job->state == JOB_DORMANT)) {
        delist(job);
        enlist(job, JOB_READY);
    }

    bool ready = job && job->state == JOB_READY;
    OPAL_THREAD_UNLOCK(&jobs.lock);
    return ready;
}

static int run_ready(void)
{
    int moved = 0;

    for (job_t *job; (job = take_first(JOB_READY));)
        moved += work_on(job);
    return moved;
}

/* Each job once at most, until so many polls have found nothing. A poll may wake other jobs. */
static int poll(job_state_t state, int fruitless)
{
    int moved = 0;
    job_t *job;

    for (int left = count_of(state); left > 0 && fruitless > 0 && (job = take_first(state));
         left--) {
        int moved_now = work_on(job);

        moved_now += run_ready();
        moved += moved_now;
        fruitless -= moved_now == 0;
    }
    return moved;
}

int progress_run(void)
{
    int moved = run_ready();

    moved += poll(JOB_DORMANT, DORMANT_POLLS);
    return moved + poll(JOB_ACTIVE, ACTIVE_POLLS);
}

bool progress_is_due(void)
{
    return count_of(JOB_READY) > 0;
}

static __attribute__((noinline)) void register_once(void)
{
    if (atomic_exchange(&jobs.registered, true))
        return;
    opal_progress_register(progress_run);
    if (node.channel)
        channel_on_arrival(node.channel, wake);
}

void progress_submit(job_t *job)
{
    if (!atomic_load_explicit(&jobs.registered, memory_order_relaxed))
        register_once();
    job->state = JOB_RUNNING;
    job->idle_polls = 0;
    OPAL_THREAD_LOCK(&jobs.lock);
    bool is_first = queues_append(&jobs.lanes, &job->in_lane, job->task->lane->key);
    OPAL_THREAD_UNLOCK(&jobs.lock);
    if (is_first)
        work_on(job);
}

void progress_stop(void)
{
    if (atomic_exchange(&jobs.registered, false))
        opal_progress_unregister(progress_run);
    queues_free(&jobs.lanes, NULL);
    memset(jobs.lists, 0, sizeof jobs.lists);
}
