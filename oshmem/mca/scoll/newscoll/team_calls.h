/* The team calls of OpenSHMEM 1.5. Open MPI passes them to the SPML, its component for puts and
 * gets, and never to scoll; so newscoll puts its own functions in the SPML's table.
 *
 * Both functions do nothing on an Open MPI whose shmem.h has no teams.
 */
#ifndef NEWCOLL_NEWSCOLL_TEAM_CALLS_H
#define NEWCOLL_NEWSCOLL_TEAM_CALLS_H

#include "oshmem/mca/scoll/newscoll/group.h"

/* Takes all team calls if `priority` is above the SPML's, and else none: neither would understand
 * the other's handles. The SPML and the atomic component must have been selected. */
void team_calls_take(const newcoll_set_t *all_pes, int priority);

/* Frees the teams and contexts that are left, and restores Open MPI's tables. */
void team_calls_return(void);

#endif
