#include "core/topology/leaders.h"

static int innermost_width(const layout_t *layout, int position)
{
    domain_t domain = domain_at(layout, 0, position);

    return domain.end - domain.first;
}

int leader_count(const layout_t *layout)
{
    int count = WIDEST_DOMAIN;

    for (int node = 0; node < layout->nodes; node++)
        count = min_int(count, innermost_width(layout, layout_first(layout, node)));
    return count;
}

/* From the domain at `level` down to one position, as far into each as the portion is into all. */
static int descend(const layout_t *layout, portion_t portion, int level, int position)
{
    for (; level >= 0; level--) {
        domain_t domain = domain_at(layout, level, position);

        position = domain.first + portion_seat(portion, domain.end - domain.first);
    }
    return position;
}

/* In a narrow domain, one rank holds several portions. The node's first domain is never narrow. */
static int leading_position(const layout_t *layout, portion_t portion, int node)
{
    int first = layout_first(layout, node);
    int position = descend(layout, portion, node_level(layout), first);

    return innermost_width(layout, position) >= portion.count ? position
                                                              : descend(layout, portion, 0, first);
}

int portion_leader(const layout_t *layout, portion_t portion, int node)
{
    return layout_rank_at(layout, leading_position(layout, portion, node));
}

int portion_holder(const layout_t *layout, portion_t portion, int level, int rank)
{
    domain_t domain = domain_at(layout, level, layout_position(layout, rank));
    int leading = leading_position(layout, portion, layout_node(layout, rank));
    bool inside = leading >= domain.first && leading < domain.end;

    return layout_rank_at(layout, inside ? leading : descend(layout, portion, level, domain.first));
}
