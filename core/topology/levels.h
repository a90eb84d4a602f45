/* The levels of a layout.
 *
 * A level cuts the positions into runs, its *domains*, each made of whole domains of the level
 * below. Level 0 is the innermost; the last two are the node and the job. Only a node of more than
 * WIDEST_DOMAIN ranks has levels inside: those of cache, NUMA domain and socket that divide
 * anything, and plain cohorts wherever a domain would still have more parts than that.
 */
#ifndef NEWCOLL_TOPOLOGY_LEVELS_H
#define NEWCOLL_TOPOLOGY_LEVELS_H

#include "core/topology/layout.h"

enum {
    WIDEST_DOMAIN = 32,
    MOST_LEVELS = 32 /* no int needs more than six levels of cohorts under each of the others */
};

/* The node's level, which is the number of levels inside it. */
int node_level(const layout_t *layout);

static inline int job_level(const layout_t *layout)
{
    return node_level(layout) + 1;
}

/* "cache", "NUMA domain", "socket", "cohort", "node" or "job". */
const char *level_name(const layout_t *layout, int level);

typedef struct {
    int first, end; /* positions */
} domain_t;

/* The domain that holds `position`. At level -1 that is the position alone. */
domain_t domain_at(const layout_t *layout, int level, int position);

#endif
