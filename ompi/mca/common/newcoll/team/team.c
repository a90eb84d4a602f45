#include "ompi/mca/common/newcoll/team/team.h"

#include <assert.h>

#include "core/base/memory.h"
#include "ompi/mca/common/newcoll/openmpi/stock_tags.h"
#include "ompi/mca/common/newcoll/runtime/directory.h"
#include "ompi/mca/common/newcoll/runtime/say.h"

/* The top bits of a key say how the rest names the team. */
enum { HASHED_BIT = 61, SET_BIT = 62 };

/* More would leave Open MPI's own counter too little room. */
enum { MOST_TAGS = 1 << 24 };

/* A PML may tell only as many negative tags apart as positive ones, and the local communicator of
 * an inter-communicator has two blocks. */
newcoll_tags_t newcoll_reserve_tags(ompi_communicator_t *comm)
{
    int count = min_int(stock_tags_highest() / 4 + 1, MOST_TAGS);

    return (newcoll_tags_t){stock_tags_reserve(comm_of_own_group(comm), count),
                            OMPI_COMM_IS_INTER(comm) ? stock_tags_reserve(comm, count) : 0, count};
}

/* Open MPI gives a number out again only once all its ranks have let go of the last holder. */
static message_key_t key_of_communicator(const ompi_communicator_t *comm)
{
    uint64_t context[2];

    if (compat_context_number(comm, context))
        return context[0] << LANE_BITS;
    return hash_bytes(HASH_SEED, context, sizeof context) >> (64 - HASHED_BIT) | UINT64_C(1)
                                                                                     << HASHED_BIT;
}

/* A set has only the one lane. An active set's stride is a power of two. */
static message_key_t key_of_set(const newcoll_set_t *set)
{
    if (set->id)
        return UINT64_C(1) << SET_BIT | UINT64_C(1) << HASHED_BIT | set->id;
    return UINT64_C(1) << SET_BIT | (uint64_t)ceil_log2((size_t)set->stride) << 56 |
           (uint64_t)set->first << 28 | (uint64_t)set->size;
}

static bool place_ranks(team_t *team)
{
    location_t *locations = memory_malloc((size_t)team->size * sizeof *locations);

    if (!locations)
        return false;
    team->on_channel = true;
    for (int peer = 0; peer < team_peers(team); peer++) {
        opal_process_name_t name = team_peer_name(team, peer);

        if (peer < team->size)
            locations[peer] = directory_locate(name);
        team->members[peer] = node_member_of(name);
        team->on_channel &= peer == team->rank || team->members[peer] != NO_MEMBER;
    }

    bool placed = layout_from_locations(&team->layout, locations, team->size);
    free(locations);
    /* Containers may give one machine's ranks several host names, and the link between nodes is
     * measured through the PML. */
    team->on_channel &= placed && team->layout.nodes == 1;
    return placed;
}

/* The team's tables follow it in one allocation. */
static team_t *new_team(const newcoll_set_t *set, route_t remote, message_key_t key)
{
    int remote_size = remote.comm ? ompi_comm_remote_size(remote.comm) : 0;
    size_t peers = (size_t)set->size + (size_t)remote_size;
    team_t *team =
        memory_calloc(sizeof *team + peers * (sizeof *team->members + sizeof *team->unheard));

    if (!team)
        return NULL;
    team->rank = (ompi_comm_rank(set->world) - set->first) / set->stride;
    team->size = set->size;
    team->remote_size = remote_size;
    team->key = key;
    team->own = (route_t){set->world, set->tags};
    team->remote = remote;
    team->set = *set;
    team->policy = &settings.policy;
    team->override = "auto";
    team->members = (void *)(team + 1);
    team->unheard = (void *)(team->members + peers);
    team->blocking = lane_numbered(team, LANE_BLOCKING);
    if (!place_ranks(team)) {
        free(team);
        return NULL;
    }
    cache_open(&team->cache);
    team_start_metering(team);
    return team;
}

team_t *newcoll_team_of_communicator(ompi_communicator_t *comm, newcoll_tags_t tags)
{
    ompi_communicator_t *own = comm_of_own_group(comm);
    newcoll_set_t all = {.world = own, .tags = tags.own, .stride = 1, .size = ompi_comm_size(own)};
    team_t *team = new_team(&all, (route_t){comm, tags.remote}, key_of_communicator(comm));
    int half = tags.count / TAGS_PER_NUMBER / 2;

    assert(half >= LANE_COUNT);
    if (team)
        team->numbers = (number_pool_t){.first = half, .count = half};
    return team;
}

static bool take_tags(team_t *team, const newcoll_set_t *set)
{
    /* All sets share one block. */
    static opal_mutex_t lock = OPAL_MUTEX_STATIC_INIT;
    static number_pool_t numbers = {.first = NUMBER_OF_NOTES + 1};

    OPAL_THREAD_LOCK(&lock);
    if (numbers.count == 0)
        numbers.count = set->tag_count / TAGS_PER_NUMBER - numbers.first;
    OPAL_THREAD_UNLOCK(&lock);

    int error =
        team->on_channel ? MPI_SUCCESS : noted_new(&team->blocking.noted, &numbers, team->size);
    if (error == MPI_ERR_OTHER)
        newcoll_say(
            "this PML has tags for %d active sets and teams a PE; use fewer, or another PML",
            numbers.count);
    return !error;
}

static void map_heaps(team_t *team, const newcoll_set_t *set)
{
    team->shares_heaps = team->on_channel && set->map_heap;
    for (int rank = 0; set->map_heap && rank < team->size; rank++) {
        if (team->members[rank] == NO_MEMBER)
            continue;

        char *heap = set->map_heap(team_comm_rank(team, rank));
        team->shares_heaps &= heap != NULL;
        channel_map_heap(node.channel, set->heap, team->members[rank], heap);
    }
}

team_t *newcoll_team_of_set(const newcoll_set_t *set)
{
    team_t *team = new_team(set, (route_t){0}, key_of_set(set));

    if (!team)
        return NULL;
    team->blocking_form = FORM_SHMEM;
    team->blocking.key = team->key;
    if (!take_tags(team, set)) {
        newcoll_team_free(team);
        return NULL;
    }
    map_heaps(team, set);
    return team;
}

/* A later communicator may get the same keys. */
static void clear_board(team_t *team)
{
    board_t *board = channel_board(node.channel, node.member);

    for (int number = LANE_BLOCKING; number < LANE_COUNT; number++)
        if (board_read(board, lane_numbered(team, number).key).calls)
            board_write(board, lane_numbered(team, number).key, (board_entry_t){0});
}

void newcoll_team_free(team_t *team)
{
    if (!team)
        return;
    if (node.channel && settings.stall_nanoseconds)
        clear_board(team);
    if (team->meter)
        meter_free(team->meter);
    cache_close(&team->cache);
    lane_free(&team->blocking);
    layout_free(&team->layout);
    free((int *)team->neighbours.sources);
    free(team->partials);
    free(team);
}
