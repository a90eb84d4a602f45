#include "ompi/mca/common/newcoll/task/request.h"

#include "core/base/memory.h"
#include "ompi/mca/common/newcoll/openmpi/references.h"
#include "ompi/mca/common/newcoll/task/argument_check.h"
#include "ompi/mca/common/newcoll/task/forms.h"
#include "ompi/mca/common/newcoll/task/progress.h"
#include "ompi/mca/common/newcoll/task/waiting.h"

typedef struct request {
    ompi_coll_base_nbc_request_t super;
    job_t job;
    lane_t lane;
    references_t references;
    kept_t kept;
    uint64_t digest; /* of the input at the last start, for coll_newcoll_check */
    struct request *next_idle;
    task_t task;
} request_t;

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
        idle.first = request->next_idle;
    OPAL_THREAD_UNLOCK(&idle.lock);
    if (!request && (request = memory_calloc(sizeof *request)))
        OBJ_CONSTRUCT(request, request_t);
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
    ompi_request_t *base = &request->super.super;
    references_t references = request->references;

    if (is_checked(request) && !base->req_persistent)
        check_input_is_unchanged(request->task.execution, request->digest);
    task_close(&request->task);
    lane_free(&request->lane);
    arguments_release(&request->task.arguments);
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

static void complete(job_t *job)
{
    request_t *request = (request_t *)((char *)job - offsetof(request_t, job));
    ompi_request_t *base = &request->super.super;

    base->req_status.MPI_ERROR = task_finish(&request->task);
    if (is_checked(request) && base->req_persistent)
        check_input_is_unchanged(request->task.execution, request->digest);
    else if (!is_checked(request) && !base->req_persistent)
        task_retire(&request->task);
    lend_types_to_bindings(request);
    ompi_request_complete(base, true);
}

static void activate(request_t *request)
{
    ompi_request_t *base = &request->super.super;

    base->req_state = OMPI_REQUEST_ACTIVE;
    base->req_complete = REQUEST_PENDING;
    base->req_status.MPI_ERROR = MPI_SUCCESS;
    if (is_checked(request))
        request->digest = check_digest_input(request->task.execution);
    task_start(&request->task, &request->lane);
    if (task_is_void(&request->task))
        complete(&request->job);
    else
        progress_submit(&request->job);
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

static int open_task(request_t *request, team_t *team, const newcoll_call_t *call, form_t form)
{
    task_t *task = &request->task;
    int error = task_read(task, team, call, form);

    if (error)
        return error;
    if (!arguments_keep(&task->arguments, &request->kept))
        return team_fall_out_of_step(team, MPI_ERR_NO_MEM);
    if ((error = task_open(task)))
        arguments_release(&task->arguments);
    return error;
}

/* Returns an error class. The request has no lane yet, and a void call never takes one. */
static int new_request(team_t *team, const newcoll_call_t *call, form_t form, request_t **made)
{
    request_t *request = *made = team ? take_request() : NULL;

    if (!request)
        return team ? team_fall_out_of_step(team, MPI_ERR_NO_MEM) : MPI_ERR_NO_MEM;

    int error = open_task(request, team, call, form);
    if (error) {
        return_request(request);
        return error;
    }

    ompi_request_t *base = &request->super.super;
    OMPI_REQUEST_INIT(base, form == FORM_PERSISTENT);
    base->req_type = OMPI_REQUEST_COLL;
    base->req_status = ompi_request_empty.req_status;
    base->req_start = start_requests;
    base->req_free = free_request;
    base->req_cancel = refuse_to_cancel;
    base->req_mpi_object.comm = team_comm(team);
    memset(&request->super.cb, 0, sizeof request->super.cb);
    memset(&request->super.data, 0, sizeof request->super.data);
    request->references = references_take(team_comm(team));
    request->job.task = &request->task;
    request->job.complete = complete;
    request->lane.noted = NULL;
    return MPI_SUCCESS;
}

int newcoll_start(team_t *team, const newcoll_call_t *call, ompi_request_t **handle)
{
    request_t *request;
    int error = new_request(team, call, FORM_NONBLOCKING, &request);

    if (error)
        return error;
    *handle = &request->super.super;
    if (!task_is_void(&request->task))
        request->lane = lane_next(team, call);
    activate(request);
    return MPI_SUCCESS;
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
    if (!task_is_void(&request->task) && (error = prepare(request, team, call)))
        discard(request);
    else
        *handle = &request->super.super;
    return error;
}
