#include "ompi/mca/common/newcoll/openmpi/pml.h"

#include "ompi/mca/common/newcoll/openmpi/process.h"

static int class_of(int error, ompi_request_t **request)
{
    if (error == OMPI_SUCCESS) {
        process_count_references(*request != &ompi_request_empty);
        return MPI_SUCCESS;
    }
    *request = &ompi_request_empty;
    return ompi_errcode_get_mpi_code(error);
}

int pml_send(envelope_t envelope, elements_t message, send_mode_t mode, ompi_request_t **request)
{
    return class_of(MCA_PML_CALL(isend((void *)message.base, message.count,
                                       (ompi_datatype_t *)message.type, envelope.rank, envelope.tag,
                                       mode == SEND_STANDARD ? MCA_PML_BASE_SEND_STANDARD
                                                             : MCA_PML_BASE_SEND_SYNCHRONOUS,
                                       envelope.comm, request)),
                    request);
}

int pml_receive(envelope_t envelope, elements_t room, ompi_request_t **request)
{
    return class_of(MCA_PML_CALL(irecv((void *)room.base, room.count, (ompi_datatype_t *)room.type,
                                       envelope.rank, envelope.tag, envelope.comm, request)),
                    request);
}

static void free_request(ompi_request_t **request)
{
    if (*request == &ompi_request_empty)
        return;
    process_count_references(-1);
    ompi_request_free(request);
}

/* The PML completes a send that is freed while under way, as for MPI_Request_free. */
int pml_send_constant(envelope_t envelope, const char *data, size_t bytes)
{
    ompi_request_t *request;
    int error = pml_send(envelope, bytes_at(data, bytes), SEND_STANDARD, &request);

    free_request(&request);
    return error;
}

bool pml_has_arrived(envelope_t envelope, size_t *bytes)
{
    static _Thread_local bool is_looking;
    ompi_status_public_t status;
    int found = 0;

    if (is_looking)
        return false;
    is_looking = true;
    MCA_PML_CALL(iprobe(envelope.rank, envelope.tag, envelope.comm, &found, &status));
    is_looking = false;
    if (found)
        *bytes = status._ucount;
    return found;
}

int pml_finish(ompi_request_t **request, size_t *received)
{
    opal_atomic_rmb();

    int error = (*request)->req_status.MPI_ERROR;
    if (received)
        *received = (*request)->req_status._ucount;
    free_request(request);
    return error == MPI_SUCCESS ? error : ompi_errcode_get_mpi_code(error);
}
