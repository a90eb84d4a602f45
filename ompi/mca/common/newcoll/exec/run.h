/* One run of a lowered plan. It never waits, and it fails as an executor does: see executor.h.
 * One thread uses a run at a time.
 */
#ifndef NEWCOLL_ENGINE_EXEC_RUN_H
#define NEWCOLL_ENGINE_EXEC_RUN_H

#include <stdalign.h>

#include "core/plan/lowering.h"
#include "ompi/mca/common/newcoll/data/reducer.h"
#include "ompi/mca/common/newcoll/exec/message.h"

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
    bool failed;
    bool partway; /* through `transfer` or `message` */
    union {
        transfer_t transfer;
        message_t message;
    };
    ompi_request_t *sends[WINDOW];
    alignas(PIECE_UNIT) char scratch[RUN_SCRATCH];
} run_t;

/* The input's and output's origins must be set. */
void run_start(run_t *run, const lowered_t *lowered, const lane_t *lane, const reducer_t *reducer);
progress_t run_advance(run_t *run);

static inline void run_fail(run_t *run, int error)
{
    run->failed = true;
    run->error = run->error ? run->error : error;
}

static inline bool run_waits_for_pml(const run_t *run)
{
    return run->next->kind >= MOVE_SEND;
}

#endif
