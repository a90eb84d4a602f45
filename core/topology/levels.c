#include "core/topology/levels.h"

#include <stdlib.h>

#include "core/base/memory.h"

struct levels {
    int count;
    const char *names[MOST_LEVELS];
    uint8_t starts[]; /* at how many levels a domain starts at each position */
};

static const char cohort_name[] = "cohort";

/* The ways to divide a node, finest first. A NUMA domain may hold caches, or a cache those. */
enum { FINE, COARSE, SOCKET, NODE };

/* A rank, and its domains as 16 bits for each way, counted from those of its node's lowest rank. */
typedef struct {
    uint64_t domains;
    int node, rank;
} place_t;

static int by_place(const void *left, const void *right)
{
    const place_t *a = left, *b = right;

    if (a->node != b->node)
        return a->node - b->node;
    if (a->domains != b->domains)
        return a->domains < b->domains ? -1 : 1;
    return a->rank - b->rank;
}

static bool caches_are_finer(const location_t *locations, int size)
{
    int caches = 0, numas = 0;

    for (int rank = 1; rank < size; rank++) {
        caches = max_int(caches, abs(locations[rank].cache - locations->cache));
        numas = max_int(numas, abs(locations[rank].numa - locations->numa));
    }
    return caches >= numas;
}

/* Returns whether any node has more than one domain. */
static bool sort_places(place_t *places, const layout_t *nodes, const location_t *locations,
                        bool fine_caches)
{
    bool divided = false, sorted = true;

    for (int position = 0; position < nodes->size; position++) {
        int rank = layout_rank_at(nodes, position), node = layout_node(nodes, rank);
        const location_t *here = &locations[rank],
                         *base = &locations[layout_member(nodes, node, 0)];
        uint64_t socket = (uint16_t)(here->socket - base->socket);
        uint64_t numa = (uint16_t)(here->numa - base->numa);
        uint64_t cache = (uint16_t)(here->cache - base->cache);

        places[position] = (place_t){
            socket << 32 | (fine_caches ? numa << 16 | cache : cache << 16 | numa), node, rank};
        divided |= places[position].domains != 0;
        sorted &= position == 0 || by_place(&places[position - 1], &places[position]) < 0;
    }
    if (!sorted)
        qsort(places, (size_t)nodes->size, sizeof *places, by_place);
    return divided;
}

static bool starts_domain(const place_t *places, int position, int way)
{
    return position == 0 || places[position].node != places[position - 1].node ||
           (places[position].domains ^ places[position - 1].domains) >> 16 * way;
}

/* How the domains of one way are made of those of the highest level so far. */
typedef struct {
    int domains, most_parts;
} census_t;

static census_t take_census(const struct levels *levels, const place_t *places, int size, int way)
{
    census_t census = {0};

    for (int position = 0, parts = 0; position < size; position++) {
        bool starts = starts_domain(places, position, way);

        parts = (starts ? 0 : parts) + (levels->starts[position] == levels->count);
        census.domains += starts;
        census.most_parts = max_int(census.most_parts, parts);
    }
    return census;
}

/* Adds the domains of `way` as a level, cut after every WIDEST_DOMAIN parts. */
static void add_level(struct levels *levels, const place_t *places, int size, int way)
{
    for (int position = 0, parts = 0; position < size; position++) {
        parts = starts_domain(places, position, way) ? 0 : parts;
        if (levels->starts[position] == levels->count && parts++ % WIDEST_DOMAIN == 0)
            levels->starts[position]++;
    }
    levels->count++;
}

static void find_levels(struct levels *levels, const place_t *places, int size, bool fine_caches)
{
    const char *names[] = {"NUMA domain", "cache", "socket"};

    for (int way = FINE; way <= NODE; way++) {
        census_t census;

        while ((census = take_census(levels, places, size, way)).most_parts > WIDEST_DOMAIN) {
            levels->names[levels->count] = cohort_name;
            add_level(levels, places, size, way);
        }
        if (way < NODE && census.most_parts > 1 &&
            census.domains > take_census(levels, places, size, way + 1).domains) {
            levels->names[levels->count] = names[way < SOCKET ? way ^ fine_caches : way];
            add_level(levels, places, size, way);
        }
    }
}

/* Replaces a layout of nodes alone by one with the levels inside them. */
static bool divide_nodes(layout_t *layout, const location_t *locations, const uint64_t *keys)
{
    int size = layout->size;
    bool fine_caches = caches_are_finer(locations, size);
    place_t *places = memory_malloc((size_t)size * sizeof *places);
    int *order = memory_malloc((size_t)size * sizeof *order);
    struct levels *levels = memory_calloc(sizeof *levels + (size_t)size);
    bool made = places && order && levels;

    if (made && sort_places(places, layout, locations, fine_caches)) {
        for (int position = 0; position < size; position++)
            order[position] = places[position].rank;
        find_levels(levels, places, size, fine_caches);
        layout_free(layout);
        made = layout_in_order(layout, keys, order, size);
        layout->levels = levels;
        levels = NULL;
    }
    if (!made)
        layout_free(layout);
    free(levels);
    free(order);
    free(places);
    return made;
}

bool layout_from_locations(layout_t *layout, const location_t *locations, int size)
{
    int together = 1;

    while (together < size && locations[together].node == locations->node)
        together++;
    if (together == size && size <= WIDEST_DOMAIN) {
        *layout = layout_in_runs(size, size);
        return true;
    }

    uint64_t *keys = memory_malloc((size_t)size * sizeof *keys);
    for (int rank = 0; keys && rank < size; rank++)
        keys[rank] = locations[rank].node;

    bool made = keys && layout_from_keys(layout, keys, size) &&
                (layout->widest <= WIDEST_DOMAIN || divide_nodes(layout, locations, keys));
    free(keys);
    return made;
}

int node_level(const layout_t *layout)
{
    int level = 0;

    if (layout->levels)
        return layout->levels->count;
    for (long long run = WIDEST_DOMAIN; run < layout->widest; run *= WIDEST_DOMAIN)
        level++;
    return level;
}

const char *level_name(const layout_t *layout, int level)
{
    if (level >= node_level(layout))
        return level == node_level(layout) ? "node" : "job";
    return layout->levels ? layout->levels->names[level] : cohort_name;
}

domain_t domain_at(const layout_t *layout, int level, int position)
{
    int node = layout_node(layout, layout_rank_at(layout, position)), run = 1;
    domain_t whole = {layout_first(layout, node), layout_first(layout, node + 1)};
    domain_t domain = {position, position + 1};

    if (level >= node_level(layout))
        return level == node_level(layout) ? whole : (domain_t){0, layout->size};
    if (layout->levels) {
        while (layout->levels->starts[domain.first] <= level)
            domain.first--;
        while (domain.end < whole.end && layout->levels->starts[domain.end] <= level)
            domain.end++;
        return domain;
    }
    for (int i = 0; i <= level; i++)
        run *= WIDEST_DOMAIN;
    domain.first -= (position - whole.first) % run;
    domain.end = domain.first + min_int(run, whole.end - domain.first);
    return domain;
}
