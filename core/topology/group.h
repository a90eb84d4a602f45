/* The ranks that meet at each level of a layout. A group is a value, and borrows its layout.
 *
 * A domain's *leader* is its first rank, unless it holds the *chief*, usually the call's root.
 */
#ifndef NEWCOLL_TOPOLOGY_GROUP_H
#define NEWCOLL_TOPOLOGY_GROUP_H

#include "core/topology/leaders.h"

typedef enum {
    GROUP_WHOLE,
    GROUP_DOMAIN,
    GROUP_IN_NODE,
    GROUP_OF_NODES,
    GROUP_OF_LEADERS
} group_kind_t;

enum { NO_MEMBER = -1 };

/* Some ranks of a layout, numbered from 0, as one rank sees them. */
typedef struct {
    const layout_t *layout;
    group_kind_t kind;
    int size;
    int own;    /* this rank's number, or NO_MEMBER */
    int leader; /* the leader's number */
    int chief;
    int first;                /* position, of a GROUP_DOMAIN */
    portion_t portion;        /* of a GROUP_OF_LEADERS */
    int ranks[WIDEST_DOMAIN]; /* of a GROUP_IN_NODE */
} group_t;

/* The leaders of the domains one level down, in `rank`'s domain at `level`, by position. */
group_t group_at(const layout_t *layout, int level, int rank, int chief);

/* All the ranks of `rank`'s domain at `level`, by position. */
group_t group_of_domain(const layout_t *layout, int level, int rank, int chief);

static inline group_t group_of_node(const layout_t *layout, int rank, int chief)
{
    return group_of_domain(layout, node_level(layout), rank, chief);
}

/* The holders of a portion in the domains one level down, in `rank`'s domain at `level`, which is
 * above the innermost and at most the node's. */
group_t group_of_holders(const layout_t *layout, portion_t portion, int level, int rank);

/* A portion's leader on each node. The one on the chief's node leads them. */
group_t group_of_leaders(const layout_t *layout, portion_t portion, int rank, int chief);

/* All the ranks, by rank. */
group_t group_of_all(const layout_t *layout, int rank, int chief);

int group_rank(const group_t *group, int member);

/* Where the members run. Borrows from the group's layout, and needs no layout_free. */
layout_t group_layout(const group_t *group);

#endif
