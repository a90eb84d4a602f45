/* How a component makes a call. Threads may call on different teams at once. */
#ifndef NEWCOLL_ENGINE_TASK_FORMS_H
#define NEWCOLL_ENGINE_TASK_FORMS_H

#include "ompi/mca/common/newcoll/data/call.h"
#include "ompi/mca/common/newcoll/team/interface.h"

/* The blocking and nonblocking forms. Without a team, all forms give MPI_ERR_NO_MEM. Only the
 * blocking one takes a set of PEs. */
typedef int newcoll_run_t(newcoll_team_t *team, const newcoll_call_t *call);
typedef int newcoll_start_t(newcoll_team_t *team, const newcoll_call_t *call,
                            ompi_request_t **handle);

newcoll_run_t newcoll_run;
newcoll_start_t newcoll_start;

#pragma GCC visibility push(default)

/* After newcoll_begin_record: those two, or ones that also measure the call if the job keeps a
 * record. A component calls through these, so that no call has to ask. */
newcoll_run_t *newcoll_choose_run(void);
newcoll_start_t *newcoll_choose_start(void);

/* The persistent form. */
int newcoll_prepare(newcoll_team_t *team, const newcoll_call_t *call, ompi_request_t **handle);

#pragma GCC visibility pop

#endif
