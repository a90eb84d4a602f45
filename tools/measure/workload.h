/* What a benchmark or a simulation sends: a kind of call, and who has how many bytes for whom.
 * Ranks are the job's. An inter-communicator joins the job's lower half to its upper half, and
 * neighbours are the ranks before and after on a periodic ring.
 */
#ifndef NEWCOLL_TOOLS_MEASURE_WORKLOAD_H
#define NEWCOLL_TOOLS_MEASURE_WORKLOAD_H

#include "core/plan/call.h"

typedef enum {
    BLOCKS_EQUAL,
    BLOCKS_SKEWED,     /* only the root gives */
    BLOCKS_VARIED,     /* each a little short */
    BLOCKS_NEIGHBOURS, /* only between neighbours on a ring */
    BLOCKS_UNEVEN,     /* ranks give 0, 1 and 2 times the size, by turns */
    BLOCKS_HALO        /* only between neighbours in a grid with rows of 8 and planes of 64 */
} block_sizes_t;

typedef struct {
    const char *name;
    kind_t kind;
    block_sizes_t sizes;
    bool only_simulated; /* bench and tune do not offer it */
} workload_t;

enum { MOST_WORKLOADS = 64 };

/* Every kind with equal blocks, each followed by its uneven variants; NULL past the last. */
const workload_t *workload_at(size_t index);

/* The same, and after them those that are only simulated. */
const workload_t *any_workload_at(size_t index);

static inline const operation_row_t *workload_row(const workload_t *workload)
{
    return &operations[kind_operation(workload->kind)];
}

/* Whether a rank gives the same block to all, and not one to each. */
static inline bool workload_shares(const workload_t *workload)
{
    return !side_is_each(workload_row(workload)->gives);
}

/* The nearest block size that the workload can have: whole doubles in a sum, none in a barrier. */
size_t workload_block(const workload_t *workload, size_t bytes);

/* A workload on so many ranks, with blocks of at most so many bytes: a workload_block. */
typedef struct {
    const workload_t *workload;
    int ranks;
    size_t bytes;
} traffic_t;

static inline int lower_half(int ranks)
{
    return ranks / 2;
}

/* The ranks that `rank` has a block for, or from, in the order of MPI's arguments. */
int traffic_partners(const traffic_t *traffic, int rank);
int traffic_partner(const traffic_t *traffic, int rank, int index);

/* The ranks of the group that `rank` is in. */
typedef struct {
    int first, count;
} group_t;

group_t traffic_group(const traffic_t *traffic, int rank);

/* Calls take turns, each with a root of its own. */
int traffic_turns(const traffic_t *traffic);
int traffic_root(const traffic_t *traffic, int turn);

/* The size of the block that `from` keeps for its partner `to`, whichever rank is the root. */
size_t traffic_offer(const traffic_t *traffic, int from, int to);

/* How much of `from` reaches `to` in one call, on each edge between them. */
size_t traffic_block(const traffic_t *traffic, int turn, int from, int to);

/* Whether MPI's int counts and displacements can describe the buffers. */
bool traffic_fits(const traffic_t *traffic);

#endif
