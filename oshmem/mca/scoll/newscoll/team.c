#include "oshmem/mca/scoll/newscoll/team.h"

#ifdef SHMEM_TEAM_WORLD

#include <pthread.h>
#include <stdatomic.h>

#include "oshmem/proc/proc.h"

#include "oshmem/mca/scoll/newscoll/domain.h"

/* The shared teams of different nodes have no member in common, and so need only one id. */
enum { WORLD_ID = 1, SHARED_ID, FIRST_SPLIT_ID };

static OBJ_CLASS_INSTANCE(shmem_team_state_t, opal_list_item_t, NULL, NULL);

static shmem_team_state_t world, shared;

static struct {
    opal_mutex_t lock;
    opal_list_t teams;
} made = {.lock = OPAL_MUTEX_STATIC_INIT};

void teams_open(const newcoll_set_t *all_pes)
{
    world.group = (group_t){.set = *all_pes, .index = oshmem_my_proc_id()};
    world.group.set.id = WORLD_ID;
    OBJ_CONSTRUCT(&made.teams, opal_list_t);
    SHMEM_TEAM_WORLD = (shmem_team_t)&world;
    SHMEM_TEAM_SHARED = (shmem_team_t)&shared;
}

void teams_close(void)
{
    while (!opal_list_is_empty(&made.teams))
        team_destroy((shmem_team_state_t *)opal_list_get_first(&made.teams));
    OBJ_DESTRUCT(&made.teams);
    group_close(&shared.group);
    group_close(&world.group);
    domain_forget();
    SHMEM_TEAM_WORLD = SHMEM_TEAM_SHARED = SHMEM_TEAM_INVALID;
}

/* NO_PE unless `value` is one of the `size` numbers first, first + stride, ... */
static int place_in_series(int value, int first, int stride, int size)
{
    int place = (value - first) / stride;

    return place >= 0 && place < size && first + place * stride == value ? place : NO_PE;
}

static int compare_ints(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

int team_pe_of(const shmem_team_state_t *team, int number)
{
    const newcoll_set_t *set = &team->group.set;

    if (number < 0 || number >= set->size)
        return NO_PE;

    int rank = set->first + number * set->stride;
    return team->pes ? team->pes[rank] : rank;
}

int team_number_of(const shmem_team_state_t *team, int pe)
{
    const newcoll_set_t *set = &team->group.set;
    int rank = pe;

    if (team->pes) {
        size_t count = (size_t)shared.group.set.size;
        const int *found = bsearch(&pe, team->pes, count, sizeof pe, compare_ints);

        rank = found ? (int)(found - team->pes) : NO_PE;
    }
    return place_in_series(rank, set->first, set->stride, set->size);
}

/* Not before the first use, because shmem_ptr answers only once shmem_init is over. */
static void find_shared_team(void)
{
    domain_t domain = domain_find();
    newcoll_set_t *set = &shared.group.set;

    *set = world.group.set;
    set->id = SHARED_ID;
    set->size = domain.count;
    if (domain.stride) {
        set->first = domain.pes[0];
        set->stride = domain.stride;
    } else {
        shared.pes = domain.pes;
    }
    shared.group.index = team_number_of(&shared, oshmem_my_proc_id());
}

shmem_team_state_t *team_of(shmem_team_t handle)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    shmem_team_state_t *team = (shmem_team_state_t *)handle;

    if (team == &shared)
        pthread_once(&once, find_shared_team);
    return team;
}

static void open_predefined(shmem_team_state_t *team)
{
    if (team->pes && !domain_join(&team->group.set))
        group_stop(&team->group, "set-up", "Open MPI could not make a communicator");
    if (!group_open(&team->group))
        group_stop(&team->group, "set-up", "out of memory");
}

shmem_team_state_t *team_for_collective(shmem_team_t handle)
{
    shmem_team_state_t *team = team_of(handle);

    if (team && !team->group.engine)
        open_predefined(team);
    return team;
}

/* The parent's first member numbers the teams. Its own PE number is part of each id, so that no
 * other split, on any PE or thread, can give the same. Returns the first of `count` ids, which lie
 * the size of the job apart. */
static uint64_t agree_on_ids(const group_t *parent, size_t count)
{
    static _Atomic uint64_t teams_numbered;
    uint64_t id = 0;
    newcoll_call_t call = {
        .operation = OP_BCAST, .auxiliary = true, .receive = bytes_at(&id, sizeof id)};

    if (parent->index == 0)
        id = FIRST_SPLIT_ID + (uint64_t)world.group.index +
             atomic_fetch_add(&teams_numbered, count) * (uint64_t)world.group.set.size;
    group_run(parent, &call, "shmem_team_split");
    return id;
}

static bool holds_on_all(const group_t *group, bool here)
{
    int holds = here;
    newcoll_call_t call = {.operation = OP_ALLREDUCE,
                           .auxiliary = true,
                           .op = MPI_MIN,
                           .send = {MPI_IN_PLACE, 1, MPI_INT},
                           .receive = {&holds, 1, MPI_INT}};

    group_run(group, &call, "shmem_team_split");
    return holds;
}

/* True also on a PE that is no member. */
static bool make_team(const shmem_team_state_t *parent, const split_t *split, uint64_t id)
{
    /* The stride of a team of one means nothing: it may be 0, or overflow when multiplied. */
    int stride = split->size > 1 ? split->stride : 1;
    int index = place_in_series(parent->group.index, split->start, stride, split->size);

    *split->handle = SHMEM_TEAM_INVALID;
    if (index == NO_PE)
        return true;

    shmem_team_state_t *team = OBJ_NEW(shmem_team_state_t);
    if (!team)
        return false;
    team->pes = parent->pes;
    team->num_contexts = split->num_contexts;
    team->group = (group_t){.set = parent->group.set, .index = index};

    newcoll_set_t *set = &team->group.set;
    set->first += split->start * set->stride;
    set->stride *= stride;
    set->size = split->size;
    set->id = id;
    OPAL_THREAD_SCOPED_LOCK(&made.lock, opal_list_append(&made.teams, &team->super));
    *split->handle = (shmem_team_t)team;
    return group_open(&team->group);
}

bool team_split(shmem_team_state_t *parent, const split_t *splits, size_t count)
{
    uint64_t id = agree_on_ids(&parent->group, count);
    bool made_here = true;

    for (size_t i = 0; i < count; i++)
        made_here &= make_team(parent, &splits[i], id + i * (uint64_t)world.group.set.size);
    if (holds_on_all(&parent->group, made_here))
        return true;
    for (size_t i = 0; i < count; i++) {
        if (*splits[i].handle != SHMEM_TEAM_INVALID)
            team_destroy(team_of(*splits[i].handle));
        *splits[i].handle = SHMEM_TEAM_INVALID;
    }
    return false;
}

void team_destroy(shmem_team_state_t *team)
{
    OPAL_THREAD_SCOPED_LOCK(&made.lock, opal_list_remove_item(&made.teams, &team->super));
    group_close(&team->group);
    OBJ_RELEASE(team);
}

#endif
