/* How a component makes a call. Threads may call on different teams at once. */
#ifndef NEWCOLL_ENGINE_TASK_FORMS_H
#define NEWCOLL_ENGINE_TASK_FORMS_H

#include "ompi/mca/common/newcoll/data/call.h"
#include "ompi/mca/common/newcoll/team/interface.h"

#pragma GCC visibility push(default)

/* The blocking, nonblocking and persistent forms. The last two are for communicators. Without a
 * team, they give MPI_ERR_NO_MEM. */
int newcoll_run(newcoll_team_t *team, const newcoll_call_t *call);
int newcoll_start(newcoll_team_t *team, const newcoll_call_t *call, ompi_request_t **handle);
int newcoll_prepare(newcoll_team_t *team, const newcoll_call_t *call, ompi_request_t **handle);

typedef int newcoll_run_t(newcoll_team_t *team, const newcoll_call_t *call);
typedef int newcoll_start_t(newcoll_team_t *team, const newcoll_call_t *call,
                            ompi_request_t **handle);

/* After newcoll_begin_record: the first two, or those that also measure the call if the job keeps a
 * record. A component calls through these, so that no call has to ask. */
newcoll_run_t *newcoll_choose_run(void);
newcoll_start_t *newcoll_choose_start(void);

#pragma GCC visibility pop

#endif
