#include "ompi/mca/common/newcoll/task/forms.h"
#include "ompi/mca/common/newcoll/task/link_speed.h"
#include "ompi/mca/common/newcoll/task/waiting.h"

static int run(team_t *team, const newcoll_call_t *call, bool *finds_link)
{
    task_t task;
    int error =
        task_open(&task, team, call,
                  team && team->blocking_form == FORM_SHMEM ? FORM_SHMEM : FORM_BLOCKING, NULL);

    if (error)
        return error;
    task_start(&task, &team->blocking);
    error = task_wait(&task);
    *finds_link = task.execution && !task.refusal && link_speed_is_due(team, &task.execution->call);
    task_close(&task);
    return error;
}

/* Returns an error class. */
static __attribute__((noinline)) int find_link(team_t *team)
{
    uint8_t speed = link_speed_measure(team);
    bool never;
    int error =
        run(team, &(newcoll_call_t){OP_BCAST, .auxiliary = true, .receive = {&speed, 1, MPI_BYTE}},
            &never);

    return error ? team_fall_out_of_step(team, error) : link_speed_adopt(team, speed);
}

/* The path of a small call is one function. What lies off it is marked noinline. */
__attribute__((flatten)) int newcoll_run(team_t *team, const newcoll_call_t *call)
{
    bool finds_link = false;
    int error = run(team, call, &finds_link);
    int link_error = finds_link ? find_link(team) : MPI_SUCCESS;

    progress_now_and_then();
    return error ? error : link_error;
}
