/* The engine's interface: all that coll/newcoll and scoll/newscoll may use.
 *
 * Functions that return an int give MPI_SUCCESS or an MPI error class. Threads may call on
 * different teams at once.
 */
#ifndef NEWCOLL_ENGINE_NEWCOLL_H
#define NEWCOLL_ENGINE_NEWCOLL_H

#include "ompi/mca/common/newcoll/openmpi/compat.h"

#include "core/plan/call.h"
#include "core/shm/channel.h"

#pragma GCC visibility push(default)

/* False, after one message a job, inside another Open MPI release than it was built for. Nothing
 * else may then be called. */
bool newcoll_fits_library(void);

/* Registers the coll_newcoll_* parameters and variables, unless the other component has. */
void newcoll_register(void);

/* The first open reads the settings, and the last close prints the report. */
void newcoll_open(void);
void newcoll_close(void);

/* Before its first call a component makes sure that all ranks have the same, valid settings;
 * otherwise the job ends with one message. One that opens before the PMIx fence publishes then,
 * agrees after it, and stops once the last fence of MPI_Init is over. One that opens later agrees
 * over a communicator of the whole job, which also stops. */
void newcoll_publish(void);
void newcoll_agree(void);
void newcoll_stop_unless_agreed(void);
void newcoll_agree_over(ompi_communicator_t *everyone);

/* What coll_newcoll_operations says; and whether, with coll_newcoll_device, nothing is left to the
 * other components. The second is to be called once, from init_query. */
bool newcoll_serves(operation_t operation);
bool newcoll_serves_all(void);

/* False, on all its ranks, for a communicator to be left to other components. Ends the job if it
 * spans jobs whose settings differ. */
bool newcoll_admits(ompi_communicator_t *comm);

/* When the user's selection for `framework` names components, and lacks one of those `needed`,
 * adds the missing ones of `wanted`, or all if that is NULL. Both are lists with commas. To be
 * called from init_query; `usable` runs the same for each newcomer. */
void newcoll_adopt_stock(mca_base_framework_t *framework, const char *needed, const char *wanted,
                         bool (*usable)(const mca_base_component_t *component, void *context),
                         void *context);

/* One line on stderr, after "newcoll: ". */
__attribute__((format(printf, 1, 2))) void newcoll_say(const char *format, ...);

/* The ranks that make calls together. Making or freeing a team never communicates. */
typedef struct team newcoll_team_t;

/* An OpenSHMEM active set: ranks first, first + stride, ... of `world`. */
typedef struct {
    ompi_communicator_t *world;
    int tags, tag_count; /* reserved on `world` for all sets together, counting down */
    int first, stride, size;
    heap_t heap;
    char *(*map_heap)(int pe); /* where this process has that PE's heap, or NULL */
} newcoll_set_t;

/* The first tags of a communicator's team, inside its group and to the remote one. */
typedef struct {
    int own, remote;
} newcoll_tags_t;

/* All ranks must reserve at the same point in their use of the communicator. */
newcoll_tags_t newcoll_reserve_tags(ompi_communicator_t *comm);

/* NULL when memory is exhausted. */
newcoll_team_t *newcoll_team_of_communicator(ompi_communicator_t *comm, newcoll_tags_t tags);
newcoll_team_t *newcoll_team_of_set(const newcoll_set_t *set);
void newcoll_team_free(newcoll_team_t *team);

/* Forces algorithms for one team: `rules` is "auto", or rules without conditions, separated by
 * semicolons. Bad rules get a message and change nothing. Returns the rules now in force, or NULL
 * when memory is exhausted. */
const char *newcoll_team_override(newcoll_team_t *team, const char *rules);

/* A user's buffer: blocks of `count` elements end to end, unless a table says otherwise. */
typedef struct {
    const void *base;
    size_t count;
    ompi_datatype_t *type;
    const int *counts, *displacements;
    ompi_datatype_t *const *types; /* with these, displacements are in bytes */
    const MPI_Aint *offsets;       /* in place of displacements */
    const size_t *starts; /* blocks of MPI_BYTE end to end: each one's offset, then the total */
} newcoll_buffer_t;

/* A buffer that MPI says to ignore may hold anything. The other's base may be MPI_IN_PLACE; the
 * receive buffer of a reduce_scatter then describes the whole vector. */
typedef struct {
    operation_t operation;
    int root;       /* in the team, or MPI_ROOT or MPI_PROC_NULL; 0 if there is none */
    bool auxiliary; /* a part of another call, and so not counted */
    bool unordered; /* Open MPI's own, which the ranks start at different points among the user's */
    ompi_op_t *op;  /* of a reduction, on the type of the receive buffer */
    newcoll_buffer_t send, receive;
} newcoll_call_t;

/* The blocking, nonblocking and persistent forms. The last two are for communicators. Without a
 * team, they give MPI_ERR_NO_MEM. */
int newcoll_run(newcoll_team_t *team, const newcoll_call_t *call);
int newcoll_start(newcoll_team_t *team, const newcoll_call_t *call, ompi_request_t **handle);
int newcoll_prepare(newcoll_team_t *team, const newcoll_call_t *call, ompi_request_t **handle);

#pragma GCC visibility pop

#endif
