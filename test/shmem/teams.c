/* Teams made, used and destroyed: at random, from threads, and by the hundred thousand. */
#include <mpi.h>
#include <pthread.h>
#include <shmem.h>

#include "core/base/numbers.h"
#include "test/shmem/random.h"
#include "test/shmem/scenarios.h"

#ifdef SHMEM_TEAM_WORLD

enum { STEPS = 1000, LIVE_TEAMS = 6 };

/* A trial's element of one word is an unsigned int, and one of two an unsigned long long. */
#define BY_WIDTH(routine, ...)                                                                     \
    (trial->width == 2 ? shmem_ulonglong_##routine(team, target, source, __VA_ARGS__)              \
                       : shmem_uint_##routine(team, target, source, __VA_ARGS__))

static int call_with_data(const trial_t *trial, shmem_team_t team, size_t count)
{
    void *target = trial->target, *source = trial->source;

    if (trial->routine == BROADCAST)
        return BY_WIDTH(broadcast, count, trial->root);
    if (trial->routine == FCOLLECT)
        return BY_WIDTH(fcollect, count);
    if (trial->routine == COLLECT)
        return BY_WIDTH(collect, count);
    if (trial->routine == REDUCE)
        return trial->width == 2 ? shmem_ulonglong_xor_reduce(team, target, source, count)
                                 : shmem_uint_sum_reduce(team, target, source, count);
    if (trial->source_gap + trial->target_gap == 0)
        return BY_WIDTH(alltoall, count);
    return BY_WIDTH(alltoalls, 1 + (ptrdiff_t)trial->target_gap, 1 + (ptrdiff_t)trial->source_gap,
                    count);
}

static void call_on_team(const trial_t *trial, size_t count)
{
    shmem_team_t team = trial->team->handle;

    if (trial->routine != BARRIER) {
        expect(call_with_data(trial, team, count) == 0, "a team's call returned an error");
    } else if (team == SHMEM_TEAM_WORLD && shmem_my_pe() % 2) {
        shmem_barrier_all(); /* which the standard defines as what the others call */
    } else {
        shmem_quiet();
        shmem_team_sync(team);
    }
}

static trial_t trial_on(const roster_t *team)
{
    return (trial_t){.width = 1, .set.size = team->size, .team = team, .call = call_on_team};
}

static bool is_member(const roster_t *team)
{
    return roster_index(team, shmem_my_pe()) >= 0;
}

static roster_t part_of(const roster_t *parent, int start, int stride, int size)
{
    roster_t part = {.size = size};

    for (int i = 0; i < size; i++)
        part.pes[i] = parent->pes[start + i * stride];
    return part;
}

static roster_t world_roster(void)
{
    roster_t world = {.handle = SHMEM_TEAM_WORLD, .size = shmem_n_pes()};

    for (int pe = 0; pe < world.size; pe++)
        world.pes[pe] = pe;
    return world;
}

/* The shared team that holds this PE, as shmem_ptr tells it. All PEs call. */
static roster_t shared_roster(int pe, const void *in_heap)
{
    roster_t shared = {.handle = SHMEM_TEAM_SHARED};
    int lowest = 0, lowest_of[MOST_PES];

    while (!shmem_ptr(in_heap, lowest))
        lowest++;
    MPI_Allgather(&lowest, 1, MPI_INT, lowest_of, 1, MPI_INT, MPI_COMM_WORLD);
    for (int other = 0; other < shmem_n_pes(); other++)
        if (lowest_of[other] == lowest_of[pe])
            shared.pes[shared.size++] = other;
    return shared;
}

/* Asks only what has an answer: Open MPI's bindings complain of each -1. */
static void verify_numbers(const roster_t *team, const roster_t *other)
{
    if (!is_member(team))
        return;
    expect(shmem_team_n_pes(team->handle) == team->size, "a team of %d has another size",
           team->size);
    expect(shmem_team_my_pe(team->handle) == roster_index(team, shmem_my_pe()),
           "a wrong number in a team of %d", team->size);
    for (int i = 0; i < team->size; i++) {
        int there = is_member(other) ? roster_index(other, team->pes[i]) : -1;

        expect(shmem_team_translate_pe(team->handle, i, SHMEM_TEAM_WORLD) == team->pes[i] &&
                   shmem_team_translate_pe(SHMEM_TEAM_WORLD, team->pes[i], team->handle) == i &&
                   (there < 0 || shmem_team_translate_pe(team->handle, i, other->handle) == there),
               "number %d, which is PE %d, is translated wrongly", i, team->pes[i]);
    }
}

static roster_t split_strided(const roster_t *parent, int start, int stride, int size)
{
    roster_t part = part_of(parent, start, stride, size);
    shmem_team_t handle = SHMEM_TEAM_WORLD;

    if (!is_member(parent))
        return part;
    expect(shmem_team_split_strided(parent->handle, start, stride, size, NULL, 0, &handle) == 0,
           "the split (%d, %d, %d) of %d PEs failed", start, stride, size, parent->size);
    expect((handle != SHMEM_TEAM_INVALID) == is_member(&part),
           "the split (%d, %d, %d) of %d PEs has wrong members", start, stride, size, parent->size);
    part.handle = handle;
    return part;
}

static roster_t draw_strided(const roster_t *parent)
{
    static const int strides[] = {1, 1, 1, -1, -1, 2, 2, -2, 3, -3, 0, 1 << 30};
    int stride = strides[int_below(COUNT_OF(strides))];
    int skipped = int_below(1 + int_below(parent->size));
    int most = stride ? (parent->size - 1 - skipped) / (stride < 0 ? -stride : stride) + 1 : 1;

    return split_strided(parent, stride < 0 ? parent->size - 1 - skipped : skipped, stride,
                         int_below(3) ? most : 1 + int_below(most));
}

/* The row or the column through one member of the parent. */
static roster_t line_through(const roster_t *parent, int xrange, int member, bool column)
{
    roster_t line = {0};

    for (int i = 0; i < parent->size; i++)
        if (column ? i % xrange == member % xrange : i / xrange == member / xrange)
            line.pes[line.size++] = parent->pes[i];
    return line;
}

/* Every row and column makes a call. One of them is kept, and the others are destroyed. */
static roster_t draw_2d(const roster_t *parent)
{
    int xrange = 1 + int_below(parent->size + 1), kept_member = int_below(parent->size);
    int kept_axis = int_below(2), me = roster_index(parent, shmem_my_pe());
    roster_t kept = line_through(parent, xrange, kept_member, kept_axis);
    shmem_team_t handles[2];

    if (me < 0)
        return kept;
    expect(shmem_team_split_2d(parent->handle, xrange, NULL, 0, &handles[0], NULL, 0,
                               &handles[1]) == 0,
           "the split of %d PEs into rows of %d failed", parent->size, xrange);
    for (int axis = 0; axis < 2; axis++) {
        static int own, all[MOST_PES];
        roster_t line = line_through(parent, xrange, me, axis);

        line.handle = handles[axis];
        verify_numbers(&line, parent);
        own = shmem_my_pe();
        shmem_int_fcollect(handles[axis], all, &own, 1);
        count_call();
        for (int i = 0; i < line.size; i++)
            expect(all[i] == line.pes[i], "PE %d is missing on axis %d", line.pes[i], axis);
        if (axis == kept_axis && is_member(&kept))
            kept.handle = handles[axis];
        else
            shmem_team_destroy(handles[axis]);
    }
    return kept;
}

static void destroy(const roster_t *team)
{
    if (is_member(team))
        shmem_team_destroy(team->handle);
}

/* Teams outlive their parents, and the last ones are left to shmem_finalize. */
void scenario_teams(void)
{
    enum { WORLD = LIVE_TEAMS, SHARED, OTHER_SHARED, TEAMS };
    const void *in_heap = words_allocate(1);
    roster_t teams[TEAMS];

    random_prepare();
    teams[WORLD] = world_roster();
    teams[SHARED] = shared_roster(0, in_heap);
    teams[OTHER_SHARED] = shared_roster(shmem_n_pes() - 1, in_heap);
    for (int i = 0; i < LIVE_TEAMS; i++)
        teams[i] = draw_strided(&teams[WORLD]);
    for (int step = 0; step < STEPS; step++) {
        const roster_t *team = &teams[int_below(TEAMS)];
        int choice = int_below(8);

        verify_numbers(team, &teams[int_below(TEAMS)]);
        if (choice < 2) {
            roster_t made = choice ? draw_strided(team) : draw_2d(team);
            roster_t *replaced = &teams[int_below(LIVE_TEAMS)];

            destroy(replaced);
            *replaced = made;
        } else {
            random_call(choice == 2 ? (trial_t){.set = draw_set()} : trial_on(team));
        }
    }
    verify_all_traffic();
}

enum { THREADS = 3, THREAD_ROUNDS = 30, THREAD_WORDS = 20000 };

typedef struct {
    roster_t parent;
    uint32_t *source, *target, salt;
} worker_t;

static void *split_and_call(void *argument)
{
    static const routine_t routines[] = {BROADCAST, FCOLLECT, REDUCE, ALLTOALL, BARRIER};
    const worker_t *worker = argument;
    int size = worker->parent.size;

    for (int round = 0; round < THREAD_ROUNDS; round++) {
        roster_t team = split_strided(&worker->parent, size - 1, -1, size - round % 2);
        trial_t trial = trial_on(&team);
        size_t count = round % 3 ? 3 : THREAD_WORDS;

        trial.counts = &count;
        trial.source = worker->source;
        trial.target = worker->target;
        for (size_t i = 0; i < COUNT_OF(routines); i++) {
            trial.routine = routines[i];
            trial.root = round % team.size;
            trial.salt = worker->salt + (uint32_t)round;
            trial_run(&trial);
        }
        destroy(&team);
    }
    return NULL;
}

/* On two PEs or more. Each thread splits a parent of its own, so that teams with the same members
 * are made and used at once. */
void scenario_team_threads(void)
{
    const roster_t world = world_roster();
    worker_t workers[THREADS];
    pthread_t threads[THREADS];

    for (int i = 0; i < THREADS; i++) {
        workers[i].parent = i ? split_strided(&world, 0, 1, world.size) : world;
        workers[i].source = words_allocate(THREAD_WORDS * (size_t)world.size);
        workers[i].target = words_allocate(THREAD_WORDS * (size_t)world.size);
        workers[i].salt = (uint32_t)i << 20;
    }
    for (int i = 0; i < THREADS; i++)
        expect(pthread_create(&threads[i], NULL, split_and_call, &workers[i]) == 0, "no thread");
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

/* Makes two teams on each PE, and gives one the things that a team can hold. */
static void use_two_teams(int round)
{
    static int source[2 * MOST_PES], target[2 * MOST_PES];
    shmem_team_t row, column;
    shmem_ctx_t context;

    expect(shmem_team_split_2d(SHMEM_TEAM_WORLD, shmem_n_pes(), NULL, 0, &row, NULL, 0, &column) ==
               0,
           "the split of round %d failed", round);
    source[0] = round;
    if (round % 16 == 0) {
        expect(shmem_team_create_ctx(row, 0, &context) == 0, "no context in round %d", round);
        shmem_int_alltoalls(row, target, source, 2, 2, 1);
        shmem_int_collect(row, target, source, 1);
        count_call();
    } else {
        shmem_int_broadcast(row, target, source, 1, round % shmem_n_pes());
    }
    count_call();
    expect(target[0] == round, "round %d got the data of round %d", round, target[0]);
    shmem_team_destroy(row);
    shmem_team_destroy(column);
}

/* The allowance is for pools that fill late; a leak of one allocation a team is six times more. */
void scenario_team_churn(void)
{
    enum { WARM_UP = 2000, TEAMS = 100000 };
    const size_t allowance = MIB / 2;
    int round = 0;

    while (round < WARM_UP)
        use_two_teams(round++);

    size_t before = bytes_allocated();
    while (round < WARM_UP + TEAMS / 2)
        use_two_teams(round++);

    size_t after = bytes_allocated();
    expect(after <= before + allowance, "%d teams left %zu bytes", TEAMS, after - before);
}

#endif
