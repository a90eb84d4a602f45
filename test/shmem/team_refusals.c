/* Invalid teams and bad arguments get the answers that the standard names, and harm nothing. */
#include <limits.h>
#include <shmem.h>

#include "core/base/numbers.h"
#include "test/shmem/scenarios.h"
#include "test/shmem/trial.h"

#ifdef SHMEM_TEAM_WORLD

#define EXPECT(condition) expect(condition, "not so: %s", #condition)

static int source[MOST_PES] = {1}, target[MOST_PES];

static void refuse_splits(void)
{
    const int pes = shmem_n_pes();
    const struct {
        int start, stride, size;
    } bad[] = {{-1, 1, 1},      {pes, 1, 1},     {0, 1, 0},       {0, 1, -1},
               {0, 1, pes + 1}, {0, 0, 2},       {0, -1, 2},      {1, pes, 2},
               {pes, -1, 2},    {0, 1 << 30, 5}, {1, INT_MIN, 3}, {0, 1, INT_MIN}};
    shmem_team_t row, column;

    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        row = SHMEM_TEAM_WORLD;
        expect(shmem_team_split_strided(SHMEM_TEAM_WORLD, bad[i].start, bad[i].stride, bad[i].size,
                                        NULL, 0, &row) != 0 &&
                   row == SHMEM_TEAM_INVALID,
               "the split (%d, %d, %d) was made", bad[i].start, bad[i].stride, bad[i].size);
    }
    row = SHMEM_TEAM_WORLD;
    EXPECT(shmem_team_split_strided(SHMEM_TEAM_INVALID, 0, 1, 1, NULL, 0, &row) != 0);
    EXPECT(row == SHMEM_TEAM_INVALID);
    for (int xrange = -1; xrange <= 1; xrange++) {
        shmem_team_t parent = xrange > 0 ? SHMEM_TEAM_INVALID : SHMEM_TEAM_WORLD;

        row = column = SHMEM_TEAM_WORLD;
        EXPECT(shmem_team_split_2d(parent, xrange, NULL, 0, &row, NULL, 0, &column) != 0);
        EXPECT(row == SHMEM_TEAM_INVALID && column == SHMEM_TEAM_INVALID);
    }
}

static void ask_about_teams(void)
{
    shmem_team_config_t asked = {.num_contexts = 3}, found = {.num_contexts = -1};
    shmem_team_t all, alone;

    EXPECT(shmem_team_split_2d(SHMEM_TEAM_WORLD, INT_MAX, &asked, SHMEM_TEAM_NUM_CONTEXTS, &all,
                               &asked, 0, &alone) == 0);
    EXPECT(shmem_team_get_config(SHMEM_TEAM_INVALID, SHMEM_TEAM_NUM_CONTEXTS, &found) != 0);
    EXPECT(shmem_team_get_config(all, 0, &found) == 0 && found.num_contexts == -1);
    EXPECT(shmem_team_get_config(all, SHMEM_TEAM_NUM_CONTEXTS, &found) == 0);
    EXPECT(found.num_contexts == 3);
    EXPECT(shmem_team_get_config(alone, SHMEM_TEAM_NUM_CONTEXTS, &found) == 0);
    EXPECT(found.num_contexts == 0);

    EXPECT(shmem_team_my_pe(SHMEM_TEAM_INVALID) == -1);
    EXPECT(shmem_team_n_pes(SHMEM_TEAM_INVALID) == -1);
    EXPECT(shmem_team_translate_pe(SHMEM_TEAM_INVALID, 0, all) == -1);
    EXPECT(shmem_team_translate_pe(all, 0, SHMEM_TEAM_INVALID) == -1);
    EXPECT(shmem_team_translate_pe(alone, 1, all) == -1);
    EXPECT(shmem_team_translate_pe(alone, -1, all) == -1);
    EXPECT(shmem_team_translate_pe(all, (shmem_my_pe() + 1) % shmem_n_pes(), alone) == -1);
}

static void refuse_collectives(void)
{
    EXPECT(shmem_int_broadcast(SHMEM_TEAM_INVALID, target, source, 1, 0) != 0);
    EXPECT(shmem_int_collect(SHMEM_TEAM_INVALID, target, source, 1) != 0);
    EXPECT(shmem_int_fcollect(SHMEM_TEAM_INVALID, target, source, 1) != 0);
    EXPECT(shmem_int_alltoall(SHMEM_TEAM_INVALID, target, source, 1) != 0);
    EXPECT(shmem_int_sum_reduce(SHMEM_TEAM_INVALID, target, source, 1) != 0);
    shmem_team_sync(SHMEM_TEAM_INVALID);

    EXPECT(shmem_int_broadcast(SHMEM_TEAM_WORLD, target, source, 1, -1) != 0);
    EXPECT(shmem_int_broadcast(SHMEM_TEAM_WORLD, target, source, 1, shmem_n_pes()) != 0);
    EXPECT(shmem_int_sum_reduce(SHMEM_TEAM_WORLD, target, source, SIZE_MAX) != 0);
    EXPECT(shmem_int_alltoalls(SHMEM_TEAM_WORLD, target, source, 0, 1, 1) != 0);
    EXPECT(shmem_int_alltoalls(SHMEM_TEAM_WORLD, target, source, 1, PTRDIFF_MAX, 1) != 0);
    EXPECT(target[0] == 0);
}

/* On two PEs or more. */
void scenario_team_refusals(void)
{
    shmem_ctx_t context = SHMEM_CTX_DEFAULT;
    shmem_team_t team = SHMEM_TEAM_WORLD;

    refuse_splits();
    ask_about_teams();
    refuse_collectives();
    EXPECT(shmem_team_create_ctx(SHMEM_TEAM_INVALID, 0, &context) != 0);
    EXPECT(context == SHMEM_CTX_INVALID);
    shmem_ctx_fence(context);
    shmem_ctx_quiet(context);
    shmem_ctx_destroy(context);
    EXPECT(shmem_ctx_get_team(SHMEM_CTX_INVALID, &team) != 0 && team == SHMEM_TEAM_INVALID);
    shmem_team_destroy(SHMEM_TEAM_INVALID);
    shmem_team_destroy(SHMEM_TEAM_WORLD);

    EXPECT(shmem_int_sum_reduce(SHMEM_TEAM_WORLD, target, source, 1) == 0);
    EXPECT(target[0] == shmem_n_pes());
    count_call();
}

#endif
