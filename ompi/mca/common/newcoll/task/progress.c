#include "ompi/mca/common/newcoll/task/progress.h"

#include <assert.h>

#include "ompi/mca/common/newcoll/openmpi/process.h"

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
    atomic_uint passes, moves; /* threads may lose a count, as long as they change */
    atomic_int on_pml;         /* written under the lock: the listed jobs that wait for the PML */
} jobs = {.lock = OPAL_MUTEX_STATIC_INIT};

/* Only with threads, since a library's thread-local storage costs a call. */
static _Thread_local bool is_progress_thread;

static bool in_background(void)
{
    return opal_using_threads() && is_progress_thread;
}

#define COUNT(counter, change)                                                                     \
    atomic_store_explicit(&(counter),                                                              \
                          atomic_load_explicit(&(counter), memory_order_relaxed) + (change),       \
                          memory_order_relaxed)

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
    COUNT(list->count, 1);
    COUNT(jobs.on_pml, job->on_pml);
}

static void delist(job_t *job)
{
    job_list_t *list = &jobs.lists[job->state];

    *(job->previous ? &job->previous->next : &list->first) = job->next;
    *(job->next ? &job->next->previous : &list->last) = job->previous;
    COUNT(list->count, -1);
    COUNT(jobs.on_pml, -job->on_pml);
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
    job->on_pml = task_waits_for_pml(job->task);
    job->idle_polls = moved ? 0 : job->idle_polls + (job->idle_polls < POLLS_BEFORE_DORMANT);
    OPAL_THREAD_LOCK(&jobs.lock);
    enlist(job, job->idle_polls < POLLS_BEFORE_DORMANT ? JOB_ACTIVE : JOB_DORMANT);
    OPAL_THREAD_UNLOCK(&jobs.lock);
}

/* A reduction's bits must not depend on which thread happens to run it. */
static __attribute__((noinline, flatten)) progress_t advance(job_t *job)
{
    const reducer_t *reducer = &job->task->arguments.reducer;

    if (reducer->op && in_background()) {
        if (!reducer->kernel)
            return PROGRESS_NONE;
        fesetmode(&job->mode);
    }
    return task_advance(job->task);
}

/* Returns the next job of its lane. */
static job_t *end_job(job_t *job)
{
    bool completes = !in_background();

    job->on_pml = false;
    OPAL_THREAD_LOCK(&jobs.lock);
    job_t *next = (job_t *)queues_remove(&jobs.lanes, &job->in_lane);
    if (!completes)
        enlist(job, JOB_DONE);
    OPAL_THREAD_UNLOCK(&jobs.lock);
    if (completes)
        job->complete(job);
    else if (node.channel)
        channel_wake_self(node.channel);
    return next;
}

/* Runs the first job of a lane, and those behind it as each is done. Returns whether any moved. */
static __attribute__((noinline)) bool work_on(job_t *job)
{
    bool moved = false;

    for (job_t *next; job; job = next, moved = true) {
        progress_t progress = advance(job);

        if (progress != PROGRESS_DONE) {
            moved |= progress == PROGRESS_SOME;
            park(job, moved);
            break;
        }
        next = end_job(job);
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
    moved += poll(JOB_ACTIVE, ACTIVE_POLLS);
    if (opal_using_threads() && !is_progress_thread) {
        for (job_t *job; (job = take_first(JOB_DONE)); moved++)
            job->complete(job);
        COUNT(jobs.passes, 1);
    }
    if (moved)
        COUNT(jobs.moves, 1);
    return moved;
}

bool progress_run_in_background(void)
{
    unsigned before = progress_moves();

    is_progress_thread = true;
    return process_progress() || progress_moves() != before;
}

bool progress_has_jobs(void)
{
    OPAL_THREAD_LOCK(&jobs.lock);
    bool any = jobs.lanes.count > 0;
    OPAL_THREAD_UNLOCK(&jobs.lock);
    return any;
}

unsigned progress_passes(void)
{
    return atomic_load_explicit(&jobs.passes, memory_order_relaxed);
}

unsigned progress_moves(void)
{
    return atomic_load_explicit(&jobs.moves, memory_order_relaxed);
}

bool progress_awaits_pml(void)
{
    return atomic_load_explicit(&jobs.on_pml, memory_order_relaxed) > 0;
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
    if (opal_using_threads() && job->task->arguments.reducer.op)
        fegetmode(&job->mode);

    /* Without threads nobody else can take a free lane, and many calls end at once. */
    uint64_t key = job->task->lane->key;
    bool is_tried = !opal_using_threads() && !queues_first(&jobs.lanes, key);
    if (is_tried && advance(job) == PROGRESS_DONE) {
        job->complete(job);
        return;
    }
    OPAL_THREAD_LOCK(&jobs.lock);
    bool is_first = queues_append(&jobs.lanes, &job->in_lane, key);
    OPAL_THREAD_UNLOCK(&jobs.lock);
    if (is_tried)
        park(job, true);
    else if (is_first)
        work_on(job);
}

void progress_stop(void)
{
    if (atomic_exchange(&jobs.registered, false))
        opal_progress_unregister(progress_run);
    queues_free(&jobs.lanes, NULL);
    memset(jobs.lists, 0, sizeof jobs.lists);
}
