/* Makes the MPI calls that move some buffers' traffic, in one form and on one communicator. */
#ifndef NEWCOLL_TOOLS_MEASURE_CALLER_H
#define NEWCOLL_TOOLS_MEASURE_CALLER_H

#include "tools/measure/buffers.h"
#include "tools/util/form.h"

#include <mpi.h>

typedef struct {
    const buffers_t *buffers; /* borrowed, like the communicator */
    form_t form;
    struct turn *turns;
    /* Where blocks have types of their own: each one's subarray, count and displacement. */
    MPI_Datatype *types;
    int *ones, *zeros;
    MPI_Aint *wide_zeros;
} caller_t;

caller_t caller_create(const buffers_t *buffers, MPI_Comm comm, form_t form);
void caller_free(caller_t *caller);

/* One whole call. */
void caller_call(const caller_t *caller, int turn);

/* The same in two halves, for a form that is not blocking. */
void caller_start(const caller_t *caller, int turn);
void caller_wait(const caller_t *caller, int turn);

#endif
