/* The blocking form in a job that keeps a record. request.c has the others. */
#include "ompi/mca/common/newcoll/task/forms.h"
#include "ompi/mca/common/newcoll/team/team.h"

/* With link-time optimisation this has a copy of the path of a small call, and no second frame. */
static __attribute__((flatten)) int run_recorded(team_t *team, const newcoll_call_t *call)
{
    visit_t visit;

    if (!team)
        return MPI_ERR_NO_MEM;
    visit.meter = team->meter;
    visit.call = call;

    visit_t **present =
        visit_begin(&visit, VISIT_BLOCKING, call->operation,
                    team->blocking_form == FORM_SHMEM ? RECORDED_SHMEM : RECORDED_BLOCKING);
    int error = newcoll_run(team, call);

    visit_end(&visit, VISIT_BLOCKING, present);
    return error;
}

newcoll_run_t *newcoll_choose_run(void)
{
    return metering.is_on ? run_recorded : newcoll_run;
}
