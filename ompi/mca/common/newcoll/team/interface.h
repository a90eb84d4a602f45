/* What a component may do with a team. It owns those that it makes. */
#ifndef NEWCOLL_ENGINE_TEAM_INTERFACE_H
#define NEWCOLL_ENGINE_TEAM_INTERFACE_H

#include "ompi/mca/common/newcoll/data/call.h"
#include "ompi/mca/common/newcoll/team/set.h"

#pragma GCC visibility push(default)

/* The ranks that make calls together. Making or freeing a team never communicates. */
typedef struct team newcoll_team_t;

/* The first tags of a communicator's team, inside its group and to the remote one, and how many
 * follow from each. */
typedef struct {
    int own, remote, count;
} newcoll_tags_t;

/* All ranks must reserve at the same point in their use of the communicator. */
newcoll_tags_t newcoll_reserve_tags(ompi_communicator_t *comm);

/* NULL when memory is exhausted. */
newcoll_team_t *newcoll_team_of_communicator(ompi_communicator_t *comm, newcoll_tags_t tags);
newcoll_team_t *newcoll_team_of_set(const newcoll_set_t *set);
void newcoll_team_free(newcoll_team_t *team);

/* Who takes the blocking calls that the rules hand to stock. */
typedef struct newcoll_taker {
    int (*run)(struct newcoll_taker *taker, const newcoll_call_t *call);
    bool takes[OP_COUNT]; /* the same on all ranks */
} newcoll_taker_t;

/* Before the team's first call. The taker must outlast the team. */
void newcoll_team_set_taker(newcoll_team_t *team, newcoll_taker_t *taker);

/* Forces algorithms for one team: `rules` is "auto", or rules without conditions, separated by
 * semicolons. Bad rules get a message and change nothing. Returns the rules now in force, or NULL
 * when memory is exhausted. */
const char *newcoll_team_override(newcoll_team_t *team, const char *rules);

#pragma GCC visibility pop

#endif
