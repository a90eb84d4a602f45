/* A user's call, read by its operation's row: which of its buffers count on this rank, and for how
 * many blocks. It borrows the call, unless arguments_keep has run.
 */
#ifndef NEWCOLL_ENGINE_DATA_ARGUMENTS_H
#define NEWCOLL_ENGINE_DATA_ARGUMENTS_H

#include "core/base/region.h"
#include "ompi/mca/common/newcoll/data/call.h"
#include "ompi/mca/common/newcoll/data/reducer.h"

typedef struct {
    const newcoll_call_t *user;
    operation_t operation;
    int root; /* as a plan has it */
    bool in_place;
    int blocks[SPACE_OUTPUT + 1]; /* in the send and receive buffers; 0 if MPI says to ignore one */
    reducer_t reducer;            /* zeroed unless the call reduces */
} arguments_t;

static inline const newcoll_buffer_t *arguments_buffer(const arguments_t *arguments, space_t space)
{
    return space == SPACE_INPUT ? &arguments->user->send : &arguments->user->receive;
}

/* `ranks` says who is who. Returns an error class. */
static inline int arguments_read(arguments_t *arguments, const newcoll_call_t *user, call_t ranks)
{
    const operation_row_t *row = &operations[user->operation];
    const void *own = row->in_place == IN_PLACE_RECEIVE ? user->receive.base : user->send.base;

    ranks.operation = user->operation;
    ranks.root = user->root >= 0 ? user->root : user->root == MPI_ROOT ? ROOT_HERE : ROOT_ELSEWHERE;
    ranks.in_place = own == MPI_IN_PLACE && row->in_place != IN_PLACE_NEVER && !ranks.remote_size;

    int gives = call_blocks(&ranks, SPACE_INPUT), gets = call_blocks(&ranks, SPACE_OUTPUT);
    *arguments =
        (arguments_t){user, user->operation, ranks.root, ranks.in_place, {gives, gets}, {0}};
    if (call_gives_from_output(&ranks)) {
        arguments->blocks[SPACE_INPUT] = 0;
        arguments->blocks[SPACE_OUTPUT] = max_int(gives, gets);
    } else if (ranks.in_place) {
        arguments->blocks[SPACE_OUTPUT] = 0;
    }
    if (row->effect != EFFECT_REDUCE || ranks.root == ROOT_ELSEWHERE)
        return MPI_SUCCESS;
    return reducer_open(&arguments->reducer, user->op, user->receive.type);
}

/* Whether this rank has no part in the call, or the call is one that Open MPI drops on some ranks.
 * It must then leave no trace on the others. */
bool arguments_are_void(const arguments_t *arguments, bool inter);

/* What lets a call outlast the function it was made in. It keeps its memory from call to call. */
typedef struct {
    newcoll_call_t call;
    region_t tables;
} kept_t;

/* Makes the arguments refer to a copy of the call and its tables, and retains its datatypes and
 * operation. False, with nothing retained, when memory is exhausted. */
bool arguments_keep(arguments_t *arguments, kept_t *kept);
void arguments_release(const arguments_t *arguments);

#endif
