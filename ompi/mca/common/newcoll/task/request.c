#include "ompi/mca/common/newcoll/task/request.h"

#include "ompi/mca/common/newcoll/task/waiting.h"
#include "ompi/mca/common/newcoll/task/forms.h"
#include "ompi/mca/common/newcoll/task/stall.h"

static OBJ_CLASS_INSTANCE(request_t, ompi_coll_base_nbc_request_t, NULL, NULL);

/* Like Open MPI's own requests, these stay until the end. */
static struct {
    opal_mutex_t lock;
    request_t *first;
} idle = {.lock = OPAL_MUTEX_STATIC_INIT};

static request_t *take_request(void)
{
    OPAL_THREAD_LOCK(&idle.lock);
    request_t *request = idle.first;
    if (request)
        idle.first = request->next;
    OPAL_THREAD_UNLOCK(&idle.lock);
    if (!request && (request = calloc(1, sizeof *request)))
        OBJ_CONSTRUCT(request, request_t);
    return request;
}

static void return_request(request_t *request)
{
    OPAL_THREAD_LOCK(&idle.lock);
    request->next = idle.first;
    idle.first = request;
    OPAL_THREAD_UNLOCK(&idle.lock);
}

void requests_free(void)
{
    while (idle.first) {
        request_t *request = take_request();

        region_free(&request->kept.tables);
        OBJ_DESTRUCT(request);
        free(request);
    }
}

static void discard(request_t *request)
{
    ompi_request_t *base = &request->super.super;
    references_t references = request->references;

    if (request->task)
        task_close(request->task);
    if (request->small.call)
        small_close(&request->small);
    if (request->lane == &request->own.lane)
        team_free_lane(&request->own);
    arguments_release(&request->kept);
    OMPI_REQUEST_FINI(base);
    return_request(request);
    references_release(references);
}

static int free_request(ompi_request_t **handle)
{
    if (!REQUEST_COMPLETE(*handle))
        return MPI_ERR_REQUEST;
    discard((request_t *)*handle);
    *handle = MPI_REQUEST_NULL;
    return MPI_SUCCESS;
}

static int refuse_to_cancel(ompi_request_t *request, int complete)
{
    (void)request, (void)complete;
    return MPI_ERR_REQUEST;
}

static void activate(request_t *request)
{
    ompi_request_t *base = &request->super.super;

    base->req_state = OMPI_REQUEST_ACTIVE;
    base->req_complete = REQUEST_PENDING;
    base->req_status.MPI_ERROR = MPI_SUCCESS;
    request->begun = false;
    progress_submit(request);
    progress_now_and_then();
}

static int start_requests(size_t count, ompi_request_t **handles)
{
    for (size_t i = 0; i < count; i++) {
        if (!REQUEST_COMPLETE(handles[i]))
            return MPI_ERR_REQUEST;
        activate((request_t *)handles[i]);
    }
    return MPI_SUCCESS;
}

/* Returns an error class. The request has no lane yet. */
static int new_request(team_t *team, const newcoll_call_t *call, bool persistent, request_t **made)
{
    arguments_t arguments;
    request_t *request = *made = take_request();

    if (!request)
        return MPI_ERR_NO_MEM;

    int error = small_read(&request->small, team, call, &arguments);
    if (error || !arguments_keep(&request->kept, &arguments)) {
        if (!error && request->small.call)
            small_close(&request->small);
        return_request(request);
        return error ? error : MPI_ERR_NO_MEM;
    }

    ompi_request_t *base = &request->super.super;
    OMPI_REQUEST_INIT(base, persistent);
    base->req_type = OMPI_REQUEST_COLL;
    base->req_status = ompi_request_empty.req_status;
    base->req_start = start_requests;
    base->req_free = free_request;
    base->req_cancel = refuse_to_cancel;
    base->req_mpi_object.comm = team_comm(team);
    memset(&request->super.cb, 0, sizeof request->super.cb);
    memset(&request->super.data, 0, sizeof request->super.data);
    request->references = references_take(team_comm(team));
    request->policy = team_policy(team, call);
    request->task = NULL;
    return MPI_SUCCESS;
}

static form_t form_of(const request_t *request)
{
    return request->super.super.req_persistent ? FORM_PERSISTENT : FORM_NONBLOCKING;
}

static bool open_task(request_t *request)
{
    if (!request->task)
        request->task =
            task_open(request->lane, form_of(request), request->policy, &request->kept.arguments);
    return request->task;
}

/* A void call has no messages, and must not use up a lane. It passes through one of its own. */
static bool is_void(request_t *request, team_t *team)
{
    if (!arguments_are_void(&request->kept.arguments, team->remote_size > 0))
        return false;
    request->own = (own_lane_t){.lane.team = team, .own_tag = NO_TAG};
    request->lane = &request->own.lane;
    return true;
}

int newcoll_start(team_t *team, const newcoll_call_t *call, ompi_request_t **handle)
{
    request_t *request;
    int error = new_request(team, call, false, &request);

    if (error)
        return error;
    *handle = &request->super.super;
    if (!is_void(request, team))
        request->lane = team_next_lane(team, call);
    activate(request);
    return MPI_SUCCESS;
}

static int prepare(request_t *request, team_t *team, const newcoll_call_t *call)
{
    int error = team_make_lane(team, call, &request->own);

    request->lane = &request->own.lane;
    if (request->small.call && !(request->own.tells_tags && small_uses_pml(&request->small)))
        return error;
    if (!open_task(request))
        return MPI_ERR_NO_MEM;
    task_prepare(request->task, request->own.tells_tags);
    return error ? error : request->task->error;
}

int newcoll_prepare(team_t *team, const newcoll_call_t *call, ompi_request_t **handle)
{
    request_t *request;
    int error = new_request(team, call, true, &request);

    if (error)
        return error;
    if (!is_void(request, team) && (error = prepare(request, team, call)))
        discard(request);
    else
        *handle = &request->super.super;
    return error;
}

static void begin(request_t *request)
{
    request->begun = true;
    if (stalls_are_watched())
        stall_enter(request->lane, &request->kept.arguments);
    request->runs_small =
        request->small.call &&
        small_start(&request->small, request->lane, form_of(request), &request->kept.arguments);
    if (!request->runs_small && open_task(request) && form_of(request) == FORM_PERSISTENT)
        task_restart(request->task);
}

progress_t request_advance(request_t *request)
{
    if (!request->begun)
        begin(request);
    if (!request->runs_small)
        return request->task ? task_advance(request->task) : PROGRESS_DONE;

    progress_t progress = small_advance(&request->small);
    if (stalls_are_watched())
        stall_watch(request->lane, progress, &request->small.run, NULL);
    return progress;
}

/* The bindings release an alltoallw's types through the caller's arrays, which Fortran's have
 * freed by then. With a topology they count the entries wrongly, and our copies may be too short.
 */
static void lend_types_to_bindings(request_t *request)
{
    const newcoll_call_t *call = &request->kept.call;
    bool on_edges = operations[call->operation].partners == PARTNERS_NEIGHBOURS;

    if (!call->receive.types || !COMPAT_RETAINED_TYPES(&request->super).rtypes ||
        (OMPI_COMM_IS_TOPO(request->super.super.req_mpi_object.comm) && !on_edges))
        return;
    COMPAT_RETAINED_TYPES(&request->super).stypes = call->send.types;
    COMPAT_RETAINED_TYPES(&request->super).rtypes = call->receive.types;
}

void request_complete(request_t *request)
{
    ompi_request_t *base = &request->super.super;

    base->req_status.MPI_ERROR = request->runs_small ? request->small.run.error
                                 : request->task     ? request->task->error
                                                     : MPI_ERR_NO_MEM;
    if (request->task && !base->req_persistent) {
        task_close(request->task);
        request->task = NULL;
    }
    lend_types_to_bindings(request);
    ompi_request_complete(base, true);
}
