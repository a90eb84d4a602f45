#include "core/topology/group.h"

static group_t group_of_nodes(const layout_t *layout, int rank, int chief)
{
    group_t group = {.layout = layout,
                     .kind = GROUP_OF_NODES,
                     .size = layout->nodes,
                     .leader = layout_node(layout, chief),
                     .chief = chief};
    int node = layout_node(layout, rank);

    group.own = group_rank(&group, node) == rank ? node : NO_MEMBER;
    return group;
}

group_t group_at(const layout_t *layout, int level, int rank, int chief)
{
    if (level > node_level(layout))
        return group_of_nodes(layout, rank, chief);

    group_t group = {.layout = layout, .kind = GROUP_IN_NODE, .own = NO_MEMBER, .chief = chief};
    domain_t domain = domain_at(layout, level, layout_position(layout, rank));
    int chief_at = layout_position(layout, chief);

    for (int position = domain.first; position < domain.end; group.size++) {
        domain_t part = domain_at(layout, level - 1, position);
        bool has_chief = chief_at >= part.first && chief_at < part.end;

        group.ranks[group.size] = has_chief ? chief : layout_rank_at(layout, position);
        group.leader = has_chief ? group.size : group.leader;
        group.own = group.ranks[group.size] == rank ? group.size : group.own;
        position = part.end;
    }
    return group;
}

group_t group_of_domain(const layout_t *layout, int level, int rank, int chief)
{
    int position = layout_position(layout, rank), chief_at = layout_position(layout, chief);
    domain_t domain = domain_at(layout, level, position);
    bool has_chief = chief_at >= domain.first && chief_at < domain.end;

    return (group_t){.layout = layout,
                     .kind = GROUP_DOMAIN,
                     .size = domain.end - domain.first,
                     .own = position - domain.first,
                     .leader = has_chief ? chief_at - domain.first : 0,
                     .chief = chief,
                     .first = domain.first};
}

group_t group_of_holders(const layout_t *layout, portion_t portion, int level, int rank)
{
    group_t group = group_at(layout, level, rank, portion_holder(layout, portion, level, rank));

    group.own = NO_MEMBER;
    for (int member = 0; member < group.size; member++) {
        group.ranks[member] = portion_holder(layout, portion, level - 1, group.ranks[member]);
        group.own = group.ranks[member] == rank ? member : group.own;
    }
    return group;
}

group_t group_of_leaders(const layout_t *layout, portion_t portion, int rank, int chief)
{
    int node = layout_node(layout, rank);

    return (group_t){.layout = layout,
                     .kind = GROUP_OF_LEADERS,
                     .size = layout->nodes,
                     .own = portion_leader(layout, portion, node) == rank ? node : NO_MEMBER,
                     .leader = layout_node(layout, chief),
                     .chief = chief,
                     .portion = portion};
}

group_t group_of_all(const layout_t *layout, int rank, int chief)
{
    return (group_t){.layout = layout,
                     .kind = GROUP_WHOLE,
                     .size = layout->size,
                     .own = rank,
                     .leader = chief,
                     .chief = chief};
}

int group_rank(const group_t *group, int member)
{
    switch (group->kind) {
    case GROUP_DOMAIN:
        return layout_rank_at(group->layout, group->first + member);
    case GROUP_IN_NODE:
        return group->ranks[member];
    case GROUP_OF_NODES:
        return member == group->leader ? group->chief : layout_member(group->layout, member, 0);
    case GROUP_OF_LEADERS:
        return portion_leader(group->layout, group->portion, member);
    case GROUP_WHOLE:
        break;
    }
    return member;
}

layout_t group_layout(const group_t *group)
{
    if (group->kind == GROUP_WHOLE)
        return *group->layout;

    bool apart = group->kind == GROUP_OF_NODES || group->kind == GROUP_OF_LEADERS;
    return layout_in_runs(group->size, apart ? 1 : group->size);
}
