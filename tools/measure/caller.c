#include "tools/measure/caller.h"

#include "tools/util/errors.h"
#include "tools/util/invoke.h"

#include <stdlib.h>

struct turn {
    invocation_t call;
    MPI_Request request;
};

static void make_subarrays(caller_t *caller)
{
    const buffers_t *buffers = caller->buffers;
    size_t count = (size_t)buffers->sent.blocks;

    caller->types = allocated(calloc(count, sizeof(MPI_Datatype)));
    caller->ones = allocated(calloc(count, sizeof *caller->ones));
    caller->zeros = allocated(calloc(count, sizeof *caller->zeros));
    caller->wide_zeros = allocated(calloc(count, sizeof *caller->wide_zeros));
    for (size_t i = 0; i < count; i++) {
        const int whole[] = {buffers->rows, (int)buffers->pitch};
        const int part[] = {buffers->rows, buffers->sent.widths[i]};
        const int corner[] = {0, buffers->sent.offsets[i]};

        MPI_Type_create_subarray(2, whole, part, corner, MPI_ORDER_C, MPI_BYTE, &caller->types[i]);
        MPI_Type_commit(&caller->types[i]);
        caller->ones[i] = 1;
    }
}

static operand_t operand_of(const caller_t *caller, char *buffer, const placement_t *placement)
{
    const buffers_t *buffers = caller->buffers;

    return (operand_t){.buffer = buffer,
                       .count = buffers->sent.widths[0],
                       .type = buffers->sums ? MPI_DOUBLE : MPI_BYTE,
                       .counts = caller->types ? caller->ones : placement->widths,
                       .displacements = caller->types ? caller->zeros : placement->offsets,
                       .wide_displacements = caller->wide_zeros,
                       .types = caller->types};
}

static invocation_t invocation_of(const caller_t *caller, MPI_Comm comm, int turn)
{
    const buffers_t *buffers = caller->buffers;
    const workload_t *workload = buffers->traffic.workload;
    const placement_t *received = buffers->sums ? &buffers->sent : &buffers->received[turn];
    invocation_t call = {.operation = kind_operation(workload->kind),
                         .form = caller->form,
                         .send = operand_of(caller, buffers->send, &buffers->sent),
                         .receive = operand_of(caller, buffers->receive, received),
                         .op = MPI_SUM,
                         .root = traffic_root(&buffers->traffic, turn),
                         .comm = comm};

    if (workload->sizes == BLOCKS_SKEWED && buffers->rank != call.root)
        call.send.count = 0;
    if (kind_is_inter(workload->kind) && buffers->rank < lower_half(buffers->traffic.ranks))
        call.root = buffers->rank == call.root ? MPI_ROOT : MPI_PROC_NULL;
    return call;
}

caller_t caller_create(const buffers_t *buffers, MPI_Comm comm, form_t form)
{
    caller_t caller = {.buffers = buffers, .form = form};

    caller.turns = allocated(calloc((size_t)buffers->turns, sizeof *caller.turns));
    if (workload_row(buffers->traffic.workload)->sizes == SIZES_TYPED)
        make_subarrays(&caller);
    for (int turn = 0; turn < buffers->turns; turn++) {
        caller.turns[turn].call = invocation_of(&caller, comm, turn);
        if (form == PERSISTENT)
            invoke(&caller.turns[turn].call, &caller.turns[turn].request);
    }
    return caller;
}

void caller_free(caller_t *caller)
{
    for (int turn = 0; caller->form == PERSISTENT && turn < caller->buffers->turns; turn++)
        MPI_Request_free(&caller->turns[turn].request);
    for (int i = 0; caller->types && i < caller->buffers->sent.blocks; i++)
        MPI_Type_free(&caller->types[i]);
    free(caller->turns);
    free(caller->types);
    free(caller->ones);
    free(caller->zeros);
    free(caller->wide_zeros);
}

void caller_start(const caller_t *caller, int turn)
{
    if (caller->form == PERSISTENT)
        MPI_Start(&caller->turns[turn].request);
    else
        invoke(&caller->turns[turn].call, &caller->turns[turn].request);
}

void caller_wait(const caller_t *caller, int turn)
{
    MPI_Wait(&caller->turns[turn].request, MPI_STATUS_IGNORE);
}

void caller_call(const caller_t *caller, int turn)
{
    caller_start(caller, turn);
    if (caller->form != BLOCKING)
        caller_wait(caller, turn);
}
