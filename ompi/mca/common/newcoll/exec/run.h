/* One run of a lowered plan. A run never waits. */
#ifndef NEWCOLL_ENGINE_EXEC_LOWERED_H
#define NEWCOLL_ENGINE_EXEC_LOWERED_H

#include <stdalign.h>

#include "core/plan/lowering.h"
#include "ompi/mca/common/newcoll/data/reducer.h"
#include "ompi/mca/common/newcoll/data/spaces.h"
#include "ompi/mca/common/newcoll/exec/progress.h"
#include "ompi/mca/common/newcoll/team/team.h"

_Static_assert((int)LOWERED_ALIGNMENT == (int)PIECE_UNIT,
               "an operand is aligned wherever it waits");

enum { RUN_SCRATCH = 256 };

typedef struct {
    const lowered_t *lowered;
    const move_t *next;
    const lane_t *lane;
    message_key_t key;
    char *origins[SPACE_SCRATCH + 1];
    const reducer_t *reducer;
    int error;
    bool partway; /* through `receive`, or `transfer`: a message that is not just one cell */
    transfer_t transfer;
    ompi_request_t *receive, *sends[WINDOW];
    alignas(PIECE_UNIT) char scratch[RUN_SCRATCH];
} run_t;

/* The input's and output's origins must be set. False when memory is exhausted. */
bool run_start(run_t *run, const lowered_t *lowered, const lane_t *lane, const reducer_t *reducer);
progress_t run_advance(run_t *run);

static inline bool run_waits_for_pml(const run_t *run)
{
    return run->next->kind >= MOVE_SEND;
}

#endif
