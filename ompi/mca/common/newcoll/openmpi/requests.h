/* The part of a nonblocking or persistent call's request that Open MPI reads and writes.
 *
 * The bindings treat every collective's request as one of coll/base's, and keep in it the
 * datatypes, operations and arrays that they hold for the call.
 */
#ifndef NEWCOLL_ENGINE_OPENMPI_REQUESTS_H
#define NEWCOLL_ENGINE_OPENMPI_REQUESTS_H

#include "ompi/mca/common/newcoll/openmpi/compat.h"

typedef ompi_coll_base_nbc_request_t request_head_t;

static inline ompi_request_t *head_handle(request_head_t *head)
{
    return &head->super;
}

static inline int head_refuse_to_cancel(ompi_request_t *request, int complete)
{
    (void)request, (void)complete;
    return MPI_ERR_REQUEST;
}

/* A persistent request starts out as complete. */
static inline void head_open(request_head_t *head, ompi_communicator_t *comm, bool persistent,
                             ompi_request_start_fn_t start, ompi_request_free_fn_t release)
{
    ompi_request_t *base = &head->super;

    OMPI_REQUEST_INIT(base, persistent);
    base->req_type = OMPI_REQUEST_COLL;
    base->req_status = ompi_request_empty.req_status;
    base->req_start = start;
    base->req_free = release;
    base->req_cancel = head_refuse_to_cancel;
    base->req_mpi_object.comm = comm;
    memset(&head->cb, 0, sizeof head->cb);
    memset(&head->data, 0, sizeof head->data);
}

static inline void head_set_start(request_head_t *head, ompi_request_start_fn_t start)
{
    head->super.req_start = start;
}

static inline void head_close(request_head_t *head)
{
    OMPI_REQUEST_FINI(&head->super);
}

static inline bool head_is_persistent(const request_head_t *head)
{
    return head->super.req_persistent;
}

static inline bool head_is_complete(const request_head_t *head)
{
    return REQUEST_COMPLETE(&head->super);
}

static inline void head_activate(request_head_t *head)
{
    head->super.req_state = OMPI_REQUEST_ACTIVE;
    head->super.req_complete = REQUEST_PENDING;
    head->super.req_status.MPI_ERROR = MPI_SUCCESS;
}

/* The bindings release an alltoallw's types through the caller's arrays, which Fortran's have
 * freed by then. So they get our copies. But with a topology they count the entries wrongly, and
 * the copies may be too short, unless the call is `on_edges`. */
static inline void head_lend_types(request_head_t *head, ompi_datatype_t *const *sent,
                                   ompi_datatype_t *const *received, bool on_edges)
{
    if (!received || !COMPAT_RETAINED_TYPES(head).rtypes ||
        (OMPI_COMM_IS_TOPO(head->super.req_mpi_object.comm) && !on_edges))
        return;
    COMPAT_RETAINED_TYPES(head).stypes = sent;
    COMPAT_RETAINED_TYPES(head).rtypes = received;
}

/* Another thread may free the request before this returns. */
static inline void head_complete(request_head_t *head, int error)
{
    head->super.req_status.MPI_ERROR = error;
    ompi_request_complete(&head->super, true);
}

#endif
