#include "test/mpi/habits/run.h"

#include "test/mpi/habits/habit.h"

#include <stdlib.h>
#include <string.h>

static const habit_t *const table[] = {&habit_ahead, &habit_hasty, &habit_mixed, &habit_overlapping,
                                       &habit_roomy};
static const char priority_name[] = "coll_newcoll_priority";

typedef struct {
    int cases, right_on_stock;
} score_t;

struct habits {
    batch_t batch;
    int trials, priority;
    MPI_Win window;
    uint64_t *exposed;
    score_t scores[COUNT_OF(table)];
};

typedef struct {
    const habit_t *habit;
    recipe_t recipe;
    recipe_t earlier; /* a lawful call that is under way meanwhile, unless it has no bytes */
    rng_t rng;
} case_t;

/* What the cases of one testbed share. */
typedef struct {
    habits_t *habits;
    const testbed_t *testbed;
    testbed_t all;
    char label[sizeof test_label];
} round_t;

/* newcoll takes no communicator that is made while its priority is negative. */
static MPI_Comm stock_copy(const habits_t *habits, MPI_Comm comm, bool merged)
{
    MPI_Comm copy;

    EXPECT(parameter_write(priority_name, -1));
    if (merged)
        MPI_Intercomm_merge(comm, 0, &copy);
    else
        MPI_Comm_dup(comm, &copy);
    EXPECT(parameter_write(priority_name, habits->priority));
    return copy;
}

static void announce(const round_t *round, const case_t *played, const trial_t *trial,
                     const char *side)
{
    test_begin("%.60s --habits: %s, on %s: %.250s", round->label, played->habit->name, side,
               trial_describe(trial).text);
    if (round->habits->batch.verbose)
        fprintf(stderr, "%s\n", test_label);
}

/* Whether this rank found all to be right. */
static bool play_on(const round_t *round, const case_t *played, const testbed_t *testbed,
                    tally_t *made)
{
    play_t play = {.trial = trial_create(testbed, played->recipe),
                   .all = round->all,
                   .window = round->habits->window,
                   .rng = played->rng,
                   .made = made};
    trial_t earlier = trial_create(testbed, played->earlier);
    bool queues = played->earlier.bytes > 0;

    announce(round, played, &play.trial, testbed == round->testbed ? "newcoll" : "stock");
    MPI_Comm_set_errhandler(testbed->comm, MPI_ERRORS_RETURN);
    EXPECT(!queues || trial_start(&earlier) == MPI_SUCCESS);

    bool right = played->habit->play(&play);

    EXPECT(MPI_Wait(&earlier.request, MPI_STATUS_IGNORE) == MPI_SUCCESS);
    right = right && (!queues || trial_is_right(&earlier));
    trial_free(&earlier);
    trial_free(&play.trial);
    return right;
}

/* Each case gets a new communicator, since a wrong call may leave one out of step. */
static bool stock_is_right(const round_t *round, case_t played)
{
    testbed_t twin = *round->testbed;
    tally_t made = {0};

    if (played.habit->hangs_stock && played.habit->hangs_stock(&played.recipe))
        played.recipe.form = NONBLOCKING;
    twin.comm = stock_copy(round->habits, twin.comm, false);

    unsigned long long before = counter("%s_calls", form_name(played.recipe.form));
    int right = play_on(round, &played, &twin, &made);

    EXPECT(counter("%s_calls", form_name(played.recipe.form)) == before);
    MPI_Allreduce(MPI_IN_PLACE, &right, 1, MPI_INT, MPI_LAND, round->all.comm);
    MPI_Comm_free(&twin.comm);
    return right;
}

static void run_case(const round_t *round, const case_t *played, score_t *score)
{
    bool right_on_stock = stock_is_right(round, *played);

    if (round->all.rank == 0) {
        score->cases++;
        score->right_on_stock += right_on_stock;
    }
    if (!right_on_stock && !played->habit->promised)
        return;

    served_t before = served_now(NULL);
    tally_t made = {0};

    if (!play_on(round, played, round->testbed, &made))
        fail("an error or a wrong result, where stock has %s (%s)",
             right_on_stock ? "none" : "one too", test_label);
    expect_served(&before, &made, NULL);
}

/* The datatypes are plain ones, since stock crashes on some of the others. Its nonblocking
 * alltoallv and alltoallw in place can hang where some blocks are empty. */
static bool draw_case(const round_t *round, operation_t operation, case_t *drawn)
{
    const testbed_t *testbed = round->testbed;
    size_t largest = round->habits->batch.largest;
    rng_t *rng = &drawn->rng;

    drawn->recipe = recipe_draw(rng, testbed, operation, largest);
    drawn->recipe.types = rng_one_in(rng, 3) ? TYPES_STRIDED : TYPES_BYTES;
    if (operations[operation].family == OP_ALLTOALL && drawn->recipe.in_place)
        drawn->recipe.ragged = false;
    drawn->earlier =
        (recipe_t){.seed = rng_next(rng), .operation = OP_ALLTOALL, .form = NONBLOCKING};
    if (drawn->habit != &habit_ahead && rng_one_in(rng, 3))
        drawn->earlier.bytes = recipe_draw(rng, testbed, OP_ALLTOALL, largest).bytes;
    return drawn->habit->adapt(&drawn->recipe, testbed, rng);
}

/* Stock crashes on MPI_PROC_NULL in a graph. Where a grid has one neighbour on both sides, it swaps
 * their blocks, and may then write past the shorter. */
static bool stock_bears_topology(const round_t *round)
{
    const testbed_t *testbed = round->testbed;
    const edges_t *in = &testbed->sources, *out = &testbed->destinations;
    int bears = true;

    for (int i = 0; i < in->count; i++)
        if (testbed->grid ? in->ranks[i] == in->ranks[i ^ 1] && in->ranks[i] != MPI_PROC_NULL
                          : in->ranks[i] == MPI_PROC_NULL)
            bears = false;
    for (int i = 0; i < out->count; i++)
        bears &= testbed->grid || out->ranks[i] != MPI_PROC_NULL;
    MPI_Allreduce(MPI_IN_PLACE, &bears, 1, MPI_INT, MPI_LAND, round->all.comm);
    return bears;
}

void habits_run(habits_t *habits, const testbed_t *testbed, rng_t rng)
{
    round_t round = {habits, testbed,
                     testbed_of(stock_copy(habits, testbed->comm, testbed->inter), 0), ""};
    operation_t offered[OP_COUNT];
    testbed_t usable = *testbed;

    usable.topology &= stock_bears_topology(&round);

    int count = operations_shuffled(&usable, &rng, offered);

    memcpy(round.label, test_label, sizeof round.label);
    for (int i = 0; i < habits->trials * count; i++) {
        for (size_t h = 0; h < COUNT_OF(table); h++) {
            case_t drawn = {.habit = table[h], .rng = {rng_next(&rng)}};

            if (draw_case(&round, offered[i % count], &drawn))
                run_case(&round, &drawn, &habits->scores[h]);
        }
    }
    MPI_Comm_free(&round.all.comm);
}

habits_t *habits_open(const batch_t *batch, int trials)
{
    habits_t *habits = allocated(malloc(sizeof *habits));
    size_t ranks = (size_t)testbed_of(MPI_COMM_WORLD, 0).size;

    *habits = (habits_t){
        .batch = *batch, .trials = trials, .exposed = allocated(calloc(ranks, sizeof(uint64_t)))};
    EXPECT(parameter_read(priority_name, &habits->priority));
    /* Open MPI 4 reports the errors of nonblocking calls here. */
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    EXPECT(MPI_Win_create(habits->exposed, (MPI_Aint)(ranks * sizeof(uint64_t)), sizeof(uint64_t),
                          MPI_INFO_NULL, MPI_COMM_WORLD, &habits->window) == MPI_SUCCESS);
    return habits;
}

void habits_close(habits_t *habits)
{
    MPI_Allreduce(MPI_IN_PLACE, habits->scores, 2 * COUNT_OF(table), MPI_INT, MPI_SUM,
                  MPI_COMM_WORLD);
    for (size_t h = 0; h < COUNT_OF(table) && testbed_of(MPI_COMM_WORLD, 0).rank == 0; h++)
        printf("%s_cases %d\n%s_right_on_stock %d\n", table[h]->name, habits->scores[h].cases,
               table[h]->name, habits->scores[h].right_on_stock);
    MPI_Win_free(&habits->window);
    free(habits->exposed);
    free(habits);
}
