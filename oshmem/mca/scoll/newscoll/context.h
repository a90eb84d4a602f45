/* A team's contexts, on which puts, gets and atomics name PEs by their numbers in the team.
 *
 * Open MPI's contexts know only the job's numbers. So a team's context is an object of ours, whose
 * handle has the lowest bit set. When the first is asked for, every function of Open MPI that takes
 * a context gets a stand-in that translates such calls; a program that makes none pays nothing.
 *
 * The calls then go to the default context. A new one of spml/ucx would never be freed, and over
 * TCP it makes shmem_finalize hang.
 *
 * Any thread may call.
 */
#ifndef NEWCOLL_NEWSCOLL_CONTEXT_H
#define NEWCOLL_NEWSCOLL_CONTEXT_H

#include "oshmem/mca/scoll/newscoll/team.h"

#ifdef SHMEM_TEAM_WORLD

void contexts_open(void);
void contexts_close(void);

/* shmem_team_create_ctx and shmem_ctx_get_team. */
int context_create(shmem_team_t team, long options, shmem_ctx_t *handle);
int context_get_team(shmem_ctx_t handle, shmem_team_t *team);

/* Completes and destroys those that the program has left. */
void contexts_destroy_of(const shmem_team_state_t *team);

#endif
#endif
