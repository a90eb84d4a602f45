/* coll_newcoll_stall_seconds: a call that has stood still for so long says whom it waits for.
 *
 * Each rank notes on its arena's board which call it last entered in each lane, so that its node
 * can name those who are late, whoever the plan happens to wait on.
 */
#ifndef NEWCOLL_ENGINE_TASK_STALL_H
#define NEWCOLL_ENGINE_TASK_STALL_H

#include "ompi/mca/common/newcoll/exec/executor.h"
#include "ompi/mca/common/newcoll/exec/run.h"
#include "ompi/mca/common/newcoll/runtime/settings.h"

static inline bool stalls_are_watched(void)
{
    return __builtin_expect(settings.stall_nanoseconds != 0, 0);
}

/* The rest is only for when they are. */

/* For a call that is not void. */
void stall_enter(lane_t *lane, operation_t operation);

/* After each look at the lane's call, which is either a run or an executor's. */
void stall_watch(lane_t *lane, progress_t progress, const run_t *run, const executor_t *executor);

#endif
