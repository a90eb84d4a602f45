#include "ompi/mca/common/newcoll/task/request.h"

#include "core/base/memory.h"
#include "ompi/mca/common/newcoll/openmpi/references.h"
#include "ompi/mca/common/newcoll/openmpi/requests.h"
#include "ompi/mca/common/newcoll/openmpi/waits.h"
#include "ompi/mca/common/newcoll/task/argument_check.h"
#include "ompi/mca/common/newcoll/task/forms.h"
#include "ompi/mca/common/newcoll/task/progress.h"
#include "ompi/mca/common/newcoll/task/progress_thread.h"
#include "ompi/mca/common/newcoll/task/waiting.h"

typedef struct request {
    request_head_t head;
    job_t job;
    lane_t lane;
    references_t references;
    kept_t kept;
    uint64_t digest;   /* of the input at the last start, for coll_newcoll_check */
    size_t block_size; /* for the record */
    struct request *next_idle;
    task_t task;
} request_t;

static OBJ_CLASS_INSTANCE(request_t, ompi_coll_base_nbc_request_t, NULL, NULL);

/* Like Open MPI's own requests, these stay until the end. */
static struct {
    opal_mutex_t lock;
    request_t *first;
} idle = {.lock = OPAL_MUTEX_STATIC_INIT};

static atomic_bool has_taken_over_waits;

/* Any thread may complete the request. */
static void await(ompi_request_t *request)
{
    patience_t patience = {0};

    if (((opal_object_t *)request)->obj_class != OBJ_CLASS(request_t))
        return;
    progress_thread_stand_back(true);
    for (unsigned seen = progress_moves();; seen = progress_moves()) {
        bool for_pml = progress_awaits_pml();

        if (!for_pml)
            progress_run();
        if (!head_is_complete((request_head_t *)request))
            wait_a_little(&patience, for_pml);
        if (head_is_complete((request_head_t *)request))
            break;
        if (progress_moves() != seen)
            patience = (patience_t){0};
    }
    progress_thread_stand_back(false);
}

static inline __attribute__((always_inline)) visit_t **
begin_visit(visit_t *visit, visit_kind_t kind, const request_t *request)
{
    const task_t *task = &request->task;

    visit->meter = task->team->meter;
    visit->call = NULL;
    visit->bytes = request->block_size;
    return visit_begin(visit, kind, task->arguments.operation,
                       task->form == FORM_PERSISTENT ? RECORDED_PERSISTENT : RECORDED_NONBLOCKING);
}

static void await_recorded(ompi_request_t *request)
{
    visit_t visit;

    if (((opal_object_t *)request)->obj_class != OBJ_CLASS(request_t))
        return;

    visit_t **present = begin_visit(&visit, VISIT_WAIT, (const request_t *)request);
    await(request);
    visit_end(&visit, VISIT_WAIT, present);
}

static request_t *take_request(void)
{
    OPAL_THREAD_LOCK(&idle.lock);
    request_t *request = idle.first;
    if (request)
        idle.first = request->next_idle;
    OPAL_THREAD_UNLOCK(&idle.lock);
    if (request || !(request = memory_calloc(sizeof *request)))
        return request;
    OBJ_CONSTRUCT(request, request_t);
    if (!atomic_exchange(&has_taken_over_waits, true))
        waits_take_over(metering.is_on ? await_recorded : await);
    return request;
}

static void return_request(request_t *request)
{
    OPAL_THREAD_LOCK(&idle.lock);
    request->next_idle = idle.first;
    idle.first = request;
    OPAL_THREAD_UNLOCK(&idle.lock);
}

void requests_free(void)
{
    if (atomic_exchange(&has_taken_over_waits, false))
        waits_give_back();
    while (idle.first) {
        request_t *request = take_request();

        region_free(&request->kept.tables);
        OBJ_DESTRUCT(request);
        free(request);
    }
}

static bool is_checked(const request_t *request)
{
    return settings.check && request->task.execution;
}

static void discard(request_t *request)
{
    references_t references = request->references;

    if (is_checked(request) && !head_is_persistent(&request->head))
        check_input_is_unchanged(request->task.execution, request->digest);
    task_close(&request->task);
    if (request->lane.noted)
        lane_free(&request->lane);
    head_close(&request->head);
    return_request(request);
    references_release(references);
}

static __attribute__((flatten)) int free_request(ompi_request_t **handle)
{
    if (!head_is_complete((request_head_t *)*handle))
        return MPI_ERR_REQUEST;
    discard((request_t *)*handle);
    *handle = MPI_REQUEST_NULL;
    return MPI_SUCCESS;
}

static __attribute__((noinline, flatten)) void complete(job_t *job)
{
    request_t *request = (request_t *)((char *)job - offsetof(request_t, job));
    const newcoll_call_t *call = &request->kept.call;
    int error = task_finish(&request->task);

    if (is_checked(request) && head_is_persistent(&request->head))
        check_input_is_unchanged(request->task.execution, request->digest);
    else if (!is_checked(request) && !head_is_persistent(&request->head))
        task_retire(&request->task);
    if (request->task.is_kept)
        head_lend_types(&request->head, call->send.types, call->receive.types,
                        operations[call->operation].partners == PARTNERS_NEIGHBOURS);
    head_complete(&request->head, error);
    if (opal_using_threads() && node.channel)
        channel_wake_self(node.channel);
}

static void activate(request_t *request)
{
    head_activate(&request->head);
    if (is_checked(request))
        request->digest = check_digest_input(request->task.execution);
    progress_thread_stand_back(true);
    task_start(&request->task, &request->lane);

    /* A long message that has already come is only answered from Open MPI's progress. */
    bool is_long_on_pml = request->task.execution && !request->task.team->on_channel;
    if (task_is_void(&request->task))
        complete(&request->job);
    else
        progress_submit(&request->job);
    if (is_long_on_pml && !head_is_complete(&request->head))
        opal_progress();
    progress_thread_stand_back(false);
    if (!head_is_complete(&request->head))
        progress_thread_rouse();
    progress_now_and_then();
}

static __attribute__((flatten)) int start_requests(size_t count, ompi_request_t **handles)
{
    for (size_t i = 0; i < count; i++) {
        if (!head_is_complete((request_head_t *)handles[i]))
            return MPI_ERR_REQUEST;
        activate((request_t *)handles[i]);
    }
    return MPI_SUCCESS;
}

static int start_requests_recorded(size_t count, ompi_request_t **handles)
{
    int error = MPI_SUCCESS;

    for (size_t i = 0; i < count && !error; i++) {
        visit_t visit, **present = begin_visit(&visit, VISIT_START, (const request_t *)handles[i]);

        error = start_requests(1, &handles[i]);
        visit_end(&visit, VISIT_START, present);
    }
    return error;
}

/* Returns an error class. The request has no lane yet, and a void call never takes one. */
static int new_request(team_t *team, const newcoll_call_t *call, form_t form, request_t **made)
{
    request_t *request = *made = team ? take_request() : NULL;

    if (!request)
        return team ? team_fall_out_of_step(team, MPI_ERR_NO_MEM) : MPI_ERR_NO_MEM;

    int error = task_open(&request->task, team, call, form, &request->kept);
    if (error) {
        return_request(request);
        return error;
    }

    head_open(&request->head, team_comm(team), form == FORM_PERSISTENT, start_requests,
              free_request);
    request->references = references_take(team_comm(team));
    request->job.task = &request->task;
    request->job.complete = complete;
    request->lane.noted = NULL;
    return MPI_SUCCESS;
}

__attribute__((flatten)) int newcoll_start(team_t *team, const newcoll_call_t *call,
                                           ompi_request_t **handle)
{
    request_t *request;
    int error = new_request(team, call, FORM_NONBLOCKING, &request);

    if (error)
        return error;
    *handle = head_handle(&request->head);
    if (!task_is_void(&request->task))
        request->lane = lane_next(team, call);
    activate(request);
    return MPI_SUCCESS;
}

static int start_recorded(team_t *team, const newcoll_call_t *call, ompi_request_t **handle)
{
    visit_t visit;

    if (!team || !team->meter)
        return newcoll_start(team, call, handle);
    visit.meter = team->meter;
    visit.call = call;

    visit_t **present = visit_begin(&visit, VISIT_START, call->operation, RECORDED_NONBLOCKING);
    int error = newcoll_start(team, call, handle);

    if (!error && !head_is_complete((request_head_t *)*handle))
        ((request_t *)*handle)->block_size = block_size(call, &team->meter->ranks);
    visit_end(&visit, VISIT_START, present);
    return error;
}

newcoll_start_t *newcoll_choose_start(void)
{
    return metering.is_on ? start_recorded : newcoll_start;
}

/* Only the check waits for other ranks. */
static int prepare(request_t *request, team_t *team, const newcoll_call_t *call)
{
    int error = lane_make(&request->lane, team, call);

    if (error)
        return error == MPI_ERR_NO_MEM ? team_fall_out_of_step(team, error) : error;
    if (!settings.check)
        return MPI_SUCCESS;
    task_start_check(&request->task, &team->blocking);
    return task_wait(&request->task);
}

int newcoll_prepare(team_t *team, const newcoll_call_t *call, ompi_request_t **handle)
{
    request_t *request;
    int error = new_request(team, call, FORM_PERSISTENT, &request);

    if (error)
        return error;
    if (team->meter) {
        request->block_size = block_size(call, &team->meter->ranks);
        head_set_start(&request->head, start_requests_recorded);
    }
    if (!task_is_void(&request->task) && (error = prepare(request, team, call)))
        discard(request);
    else
        *handle = head_handle(&request->head);
    return error;
}
