#include "tools/measure/link_load.h"

typedef struct {
    const traffic_t *traffic;
    const layout_t *layout;
    int host;
} transport_t;

static bool is_inside(const transport_t *link, int rank)
{
    return layout_node(link->layout, rank) == link->host;
}

/* What of one rank's blocks must cross. A block that several ranks want need cross only once. */
static size_t moved_from(const transport_t *link, int from)
{
    const traffic_t *traffic = link->traffic;
    size_t total = 0;

    for (int i = 0; i < traffic_partners(traffic, from); i++) {
        int to = traffic_partner(traffic, from, i);

        if (is_inside(link, to) == is_inside(link, from))
            continue;

        size_t block = traffic_block(traffic, 0, from, to);
        total = workload_shares(traffic->workload) ? max_size(total, block) : total + block;
    }
    return total;
}

/* Whether a lower rank on the same side of the link already has the partial sum that `to` needs. */
static bool shares_a_sum(const transport_t *link, int to)
{
    const traffic_t *traffic = link->traffic;
    int first = traffic_group(traffic, to).first;

    if (!workload_shares(traffic->workload))
        return false;
    if (workload_row(traffic->workload)->partners != PARTNERS_ALL)
        first = max_int(to - 1, 0);
    for (int other = first; other < to; other++)
        if (is_inside(link, other) == is_inside(link, to))
            return true;
    return false;
}

/* The operands from across the link can come as one partial sum. */
static size_t summed_for(const transport_t *link, int to)
{
    size_t block = 0;

    if (shares_a_sum(link, to))
        return 0;
    for (int from = 0; from < link->traffic->ranks && !block; from++)
        if (is_inside(link, from) != is_inside(link, to))
            block = traffic_block(link->traffic, 0, from, to);
    return block;
}

size_t link_load(const traffic_t *traffic, const layout_t *layout, int host)
{
    const transport_t link = {traffic, layout, host};
    bool reduces = workload_row(traffic->workload)->effect == EFFECT_REDUCE;
    size_t totals[2] = {0}, hosts = (size_t)layout->nodes;

    /* Each element crosses between hosts H - 1 times to be summed, and as often to be spread. */
    if (traffic->workload->kind == kind_of(OP_ALLREDUCE, false))
        return 2 * traffic->bytes * (hosts - 1) / hosts;
    for (int rank = 0; rank < traffic->ranks; rank++)
        totals[is_inside(&link, rank)] +=
            reduces ? summed_for(&link, rank) : moved_from(&link, rank);
    return max_size(totals[0], totals[1]);
}
