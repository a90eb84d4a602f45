#include "ompi/mca/common/newcoll/task/waiting.h"
#include "ompi/mca/common/newcoll/task/forms.h"
#include "ompi/mca/common/newcoll/task/link_speed.h"
#include "ompi/mca/common/newcoll/task/small.h"
#include "ompi/mca/common/newcoll/task/stall.h"
#include "ompi/mca/common/newcoll/task/execution.h"

static __attribute__((noinline)) int run_task(team_t *team, arguments_t arguments)
{
    task_t *task =
        task_open(&team->lanes[LANE_BLOCKING], team->blocking_form, team->policy, &arguments);

    if (!task)
        return MPI_ERR_NO_MEM;
    task_complete(task);

    bool finds_link = link_speed_is_due(task);
    int error = task_close(task), link_error = finds_link ? link_speed_find(team) : MPI_SUCCESS;
    return error ? error : link_error;
}

static inline int run_small(small_t *small, lane_t *lane)
{
    patience_t patience = {0};

    for (progress_t progress; (progress = small_advance(small)) != PROGRESS_DONE;) {
        if (progress == PROGRESS_SOME)
            patience = (patience_t){0};
        if (stalls_are_watched())
            stall_watch(lane, progress, &small->run, NULL);
        wait_a_little(&patience, run_waits_for_pml(&small->run));
    }
    return small->run.error;
}

__attribute__((flatten)) int newcoll_run(team_t *team, const newcoll_call_t *call)
{
    arguments_t arguments;
    small_t small;
    int error = small_read(&small, team, call, &arguments);

    if (error)
        return error;
    if (stalls_are_watched())
        stall_enter(&team->lanes[LANE_BLOCKING], &arguments);
    error = small.call && small_start(&small, &team->lanes[LANE_BLOCKING], team->blocking_form,
                                      &arguments)
                ? run_small(&small, &team->lanes[LANE_BLOCKING])
                : run_task(team, arguments);
    if (small.call)
        small_close(&small);
    progress_now_and_then();
    return error;
}
