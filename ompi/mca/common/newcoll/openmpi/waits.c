#include "ompi/mca/common/newcoll/openmpi/waits.h"

/* Open MPI keeps its functions in a table so that components can replace them. */
static struct {
    void (*_Atomic await)(ompi_request_t *request);
    ompi_request_wait_fn_t wait;
    ompi_request_wait_all_fn_t wait_all;
} theirs;

static int wait(ompi_request_t **request, ompi_status_public_t *status)
{
    if ((*request)->req_type == OMPI_REQUEST_COLL && !REQUEST_COMPLETE(*request))
        theirs.await(*request);
    return theirs.wait(request, status);
}

/* Where the program also waits for messages, those need Open MPI's progress all the time. */
static int wait_all(size_t count, ompi_request_t **requests, ompi_status_public_t *statuses)
{
    size_t plain = 0;

    while (plain < count &&
           (requests[plain]->req_type == OMPI_REQUEST_COLL || REQUEST_COMPLETE(requests[plain])))
        plain++;
    for (size_t i = 0; plain == count && i < count; i++)
        if (!REQUEST_COMPLETE(requests[i]))
            theirs.await(requests[i]);
    return theirs.wait_all(count, requests, statuses);
}

void waits_take_over(void (*await)(ompi_request_t *request))
{
    theirs.wait = ompi_request_functions.req_wait;
    theirs.wait_all = ompi_request_functions.req_wait_all;
    theirs.await = await;
    ompi_request_functions.req_wait = wait;
    ompi_request_functions.req_wait_all = wait_all;
}

void waits_give_back(void)
{
    if (ompi_request_functions.req_wait != wait)
        return;
    ompi_request_functions.req_wait = theirs.wait;
    ompi_request_functions.req_wait_all = theirs.wait_all;
}
