/* When a call works from a packed copy of its input.
 *
 * Open MPI has sent a short input by the time a nonblocking call returns, and programs rely on
 * that. Others name a send buffer that lies in their receive buffer, and get right results too.
 */
#ifndef NEWCOLL_ENGINE_DATA_INPUT_H
#define NEWCOLL_ENGINE_DATA_INPUT_H

#include "ompi/mca/common/newcoll/data/arguments.h"
#include "ompi/mca/common/newcoll/data/view.h"

/* A nonblocking call or a start takes an input of up to so many bytes at once. */
enum { LONGEST_EARLY_INPUT = 1 << 10 };

/* The buffer that the call only reads. Only a broadcast's root has that for its output. */
static inline space_t input_space(const arguments_t *arguments, int rank, bool inter)
{
    bool is_root = arguments->root == (inter ? ROOT_HERE : rank);

    return arguments->user->operation == OP_BCAST && is_root ? SPACE_OUTPUT : SPACE_INPUT;
}

/* For a buffer with places, of a dense type in host memory, which needs no view. */
void input_pack_dense(const arguments_t *arguments, space_t space, char *packed);

/* Addresses from `first` up to `end`. */
typedef struct {
    uintptr_t first, end;
} bounds_t;

static inline bool bounds_meet(bounds_t a, bounds_t b)
{
    return a.first < b.end && b.first < a.end;
}

/* They hold all of the view's bytes, and are empty if it has none. */
bounds_t view_bounds(const view_t *view);

/* The blocks of an exchange may well interleave in one array, which their bounds cannot tell from
 * an overlap. So only buffers that are each one run, or of which one has a single block, count. */
bool views_may_overlap(const view_t *input, const view_t *output);

/* Whether writing the output could change the input before the call has read it. */
bool input_is_in_danger(const call_t *call, const view_t *input, const view_t *output);

#endif
