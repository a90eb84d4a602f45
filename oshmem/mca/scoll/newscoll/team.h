/* A team of OpenSHMEM 1.5: what a shmem_team_t points to, and how teams are made and destroyed.
 *
 * The program owns the teams that it splits off; those that it leaves are freed in shmem_finalize.
 * One thread at a time makes collective calls on a team, and any may ask about it.
 */
#ifndef NEWCOLL_NEWSCOLL_TEAM_H
#define NEWCOLL_NEWSCOLL_TEAM_H

#include "oshmem/mca/scoll/newscoll/group.h"

#include <shmem.h>

#ifdef SHMEM_TEAM_WORLD

/* What the standard answers for a PE outside a team, and for any question about an invalid team. */
enum { NO_PE = -1 };

typedef struct {
    opal_list_item_t super; /* in the list of teams that the program has made */
    group_t group;
    /* The PE of each rank of the set's communicator, in rising order; NULL if they are the same. */
    const int *pes;
    int num_contexts;
} shmem_team_state_t;

/* Sets SHMEM_TEAM_WORLD and SHMEM_TEAM_SHARED. */
void teams_open(const newcoll_set_t *all_pes);
void teams_close(void);

/* NULL for SHMEM_TEAM_INVALID. The second is for a call that all members make. */
shmem_team_state_t *team_of(shmem_team_t handle);
shmem_team_state_t *team_for_collective(shmem_team_t handle);

/* Between a team's numbers and those of the job. Both give NO_PE for what is not in the team. */
int team_pe_of(const shmem_team_state_t *team, int number);
int team_number_of(const shmem_team_state_t *team, int pe);

/* The members start, start + stride, ... of a parent team, and where this PE's handle goes. */
typedef struct {
    int start, stride, size;
    int num_contexts;
    shmem_team_t *handle;
} split_t;

/* Collective over the parent. Makes all the teams on all their members, or none and returns false.
 * PEs may describe different teams in one place of `splits`, if those have no member in common. */
bool team_split(shmem_team_state_t *parent, const split_t *splits, size_t count);

/* Does not communicate. */
void team_destroy(shmem_team_state_t *team);

#endif
#endif
