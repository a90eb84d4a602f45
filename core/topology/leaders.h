/* Several leaders on each node, each for one *portion* of a vector.
 *
 * Every domain (levels.h) has one *holder* of each portion, who also holds it for each smaller
 * domain that it lies in. So a portion that goes from holder to holder enters or leaves a domain
 * once. The holder for a whole node is the portion's leader there, and leads no other portion.
 * Holders are spread evenly. On two sockets of four ranks, these hold the four portions:
 *
 *     portion         0   1   2   3
 *     first socket    0   1   2   3
 *     second socket   4   5   6   7
 *     the node        0   1   6   7
 */
#ifndef NEWCOLL_TOPOLOGY_LEADERS_H
#define NEWCOLL_TOPOLOGY_LEADERS_H

#include "core/topology/levels.h"

typedef struct {
    int index, count;
} portion_t;

/* How many leaders every node can have: WIDEST_DOMAIN at most. */
int leader_count(const layout_t *layout);

/* Which member of an innermost domain of `width` ranks holds the portion. */
static inline int portion_seat(portion_t portion, int width)
{
    return (int)((long long)portion.index * width / portion.count);
}

/* The rank that leads the portion on `node`. */
int portion_leader(const layout_t *layout, portion_t portion, int node);

/* The rank that holds it in `rank`'s domain at `level`. */
int portion_holder(const layout_t *layout, portion_t portion, int level, int rank);

#endif
