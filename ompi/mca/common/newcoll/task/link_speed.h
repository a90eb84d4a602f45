/* Fits a team's segments to the link between its nodes, unless the user has described that.
 *
 * After a team's first large blocking call, its first rank times a few messages to another node and
 * tells the others. A process measures once, and no data waits for it.
 */
#ifndef NEWCOLL_ENGINE_TASK_LINK_SPEED_H
#define NEWCOLL_ENGINE_TASK_LINK_SPEED_H

#include "ompi/mca/common/newcoll/team/team.h"

/* Whether link_speed_is_due must see the call, so that it may not be lowered. */
bool link_speed_heeds(const team_t *team, const call_t *call);

/* For a blocking call that is done. The answer is the same on all ranks. */
bool link_speed_is_due(team_t *team, const call_t *call);

/* All ranks then call this, and adopt what the first rank gets. That returns an error class. */
uint8_t link_speed_measure(team_t *team);
int link_speed_adopt(team_t *team, uint8_t doublings);

#endif
