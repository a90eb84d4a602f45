/* Fits a team's segments to the link between its nodes, unless the user has described that.
 *
 * After a team's first large blocking call, its first rank times a few messages to another node and
 * tells the others. A process measures once, and no data waits for it.
 */
#ifndef NEWCOLL_ENGINE_TASK_LINK_SPEED_H
#define NEWCOLL_ENGINE_TASK_LINK_SPEED_H

#include "ompi/mca/common/newcoll/task/execution.h"

/* Whether link_speed_is_due must see the call, so that it may not be lowered. */
bool link_speed_heeds(const task_t *task);

/* For a blocking task that is done. The answer is the same on all ranks. */
bool link_speed_is_due(const task_t *task);

/* Returns an error class. */
int link_speed_find(team_t *team);

#endif
