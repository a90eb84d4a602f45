/* The seeded random test. Each round makes a communicator, forces an algorithm for every
 * operation, and runs a batch of trials. Rounds go through all sizes and all algorithms.
 * With --habits, a round runs calls that bend MPI's rules, on stock Open MPI and on newcoll.
 */
#include "core/algorithms/algorithm.h"
#include "test/mpi/habits/run.h"
#include "test/mpi/support.h"
#include "tools/util/options.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

static const char usage[] =
    "Usage: mpirun -n N random [OPTION]...\n"
    "  --seed N      (default: NEWCOLL_SEED, or 1)\n"
    "  --first N     the round to start with (0)\n"
    "  --rounds N    communicators to make (enough for every algorithm at every size)\n"
    "  --trials N    calls of each operation on each (1)\n"
    "  --largest N   bytes that a rank receives in one call (3M)\n"
    "  --at-once N   calls in flight (4)\n"
    "  --fewest N    the smallest communicator that rounds aim at (1)\n"
    "  --no-info     force nothing, and expect what coll_newcoll_<kind>_algorithm says\n"
    "  --habits      force nothing, and make calls with bad habits, also on stock\n"
    "  --verbose     describe each call\n";

enum { INTER_EVERY = 4 };

typedef struct {
    uint64_t seed;
    int first, rounds, fewest, trials;
    bool no_info, habits;
    batch_t batch;
} settings_t;

static settings_t read_options(int argc, char **argv)
{
    static const struct option options[] = {{"seed", required_argument, NULL, 's'},
                                            {"first", required_argument, NULL, 'f'},
                                            {"rounds", required_argument, NULL, 'r'},
                                            {"trials", required_argument, NULL, 't'},
                                            {"largest", required_argument, NULL, 'l'},
                                            {"at-once", required_argument, NULL, 'a'},
                                            {"fewest", required_argument, NULL, 'w'},
                                            {"no-info", no_argument, NULL, 'n'},
                                            {"verbose", no_argument, NULL, 'v'},
                                            {"habits", no_argument, NULL, 'b'},
                                            {0}};
    settings_t settings = {.seed = test_seed(),
                           .fewest = 1,
                           .trials = 1,
                           .batch = {.largest = 3 * MIB, .most_at_once = 4, .label = test_label}};

    for (int key; (key = option_next(argc, argv, options, usage)) != -1;) {
        if (key == 's')
            settings.seed = option_size(optarg, 0, SIZE_MAX);
        else if (key == 'f')
            settings.first = option_int(optarg, 0, INT_MAX / 2);
        else if (key == 'r')
            settings.rounds = option_int(optarg, 1, INT_MAX / 2);
        else if (key == 't')
            settings.trials = option_int(optarg, 1, INT_MAX / OP_COUNT);
        else if (key == 'l')
            settings.batch.largest = option_size(optarg, 1, 64 * MIB);
        else if (key == 'a')
            settings.batch.most_at_once = option_int(optarg, 1, BATCH_WIDEST);
        else if (key == 'w')
            settings.fewest = option_int(optarg, 1, INT_MAX);
        settings.no_info |= key == 'n';
        settings.habits |= key == 'b';
        settings.batch.verbose |= key == 'v';
    }
    operands_end(argc, argv);
    return settings;
}

/* A kind's algorithms, and the rules' own choice. */
static int choices(kind_t kind)
{
    int count = 0;

    while (algorithm_for(kind, (size_t)count))
        count++;
    return count + 1;
}

static int turns_for_all_choices(void)
{
    int turns = 0;

    for (kind_t kind = 0; kind < KIND_COUNT; kind = kind_next(kind))
        turns = max_int(turns, kind_is_inter(kind)
                                   ? choices(kind) * INTER_EVERY
                                   : choices(kind) + (choices(kind) - 1) / (INTER_EVERY - 1));
    return turns;
}

/* The value of the info key, which has room for the rules of a few kinds, and what it forces. */
typedef struct {
    char rules[MPI_MAX_INFO_VAL];
    const char *forced[KIND_COUNT];
} forcing_t;

/* False if there is no room. */
static bool add_rule(forcing_t *forcing, rng_t *rng, kind_t kind, int choice)
{
    static const char *const segments[] = {"", "", " segment 1001", " segment 20000"};
    static const char *const radixes[] = {"", " radix 2", " radix 3", " radix 5"};
    const char *segment = segments[rng_below(rng, COUNT_OF(segments))];
    const char *radix = radixes[rng_below(rng, COUNT_OF(radixes))];
    const algorithm_t *chosen = algorithm_for(kind, (size_t)(choice % choices(kind)));
    size_t used = strlen(forcing->rules), room = sizeof forcing->rules - 1 - used;

    if (!chosen || forcing->forced[kind])
        return true;

    int length =
        snprintf(forcing->rules + used, room, "%s%s use %s%s%s", used ? ";" : "", kind_name(kind),
                 chosen->name, chosen->parameters & USES_SEGMENT ? segment : "",
                 chosen->parameters & USES_RADIX ? radix : "");
    if ((size_t)length >= room) {
        forcing->rules[used] = '\0';
        return false;
    }
    forcing->forced[kind] = chosen->name;
    return true;
}

static void set_info(testbed_t *testbed, const char *rules, bool duplicate)
{
    MPI_Comm plain = testbed->comm;
    MPI_Info info;

    MPI_Info_create(&info);
    MPI_Info_set(info, "coll_newcoll_algorithm", *rules ? rules : "auto");
    if (duplicate) {
        MPI_Comm_dup_with_info(plain, info, &testbed->comm);
        MPI_Comm_free(&plain);
    } else {
        MPI_Comm_set_info(plain, info);
    }
    MPI_Info_free(&info);
}

static void run_batch(const batch_t *batch, const testbed_t *testbed, rng_t rng,
                      const char *const forced[KIND_COUNT])
{
    served_t before = served_now(forced);
    tally_t made = {0};

    batch_run(batch, testbed, rng, &made);
    expect_served(&before, &made, forced);
}

/* Runs each operation by its `choice`-th algorithm, a few operations at a time. */
static void run_forced_by_info(const settings_t *settings, testbed_t *testbed, rng_t rng,
                               int choice)
{
    operation_t offered[OP_COUNT];
    int count = operations_shuffled(testbed, &rng, offered);
    size_t label_length = strlen(test_label);

    for (int first = 0, end = 0; first < count; first = end) {
        forcing_t forcing = {0};
        batch_t batch = settings->batch;

        while (end < count &&
               add_rule(&forcing, &rng, kind_of(offered[end], testbed->inter), choice))
            end++;
        snprintf(test_label + label_length, sizeof test_label - label_length, ": %s",
                 forcing.rules);
        set_info(testbed, forcing.rules, rng_one_in(&rng, first ? 8 : 2));
        batch.operations = offered + first;
        batch.operation_count = end - first;
        batch.trials = settings->trials * batch.operation_count;
        run_batch(&batch, testbed, rng_for(rng, first), forcing.forced);
    }
}

static void run_forced_by_parameters(const settings_t *settings, const testbed_t *testbed,
                                     rng_t rng)
{
    const char *forced[KIND_COUNT] = {0};
    batch_t batch = settings->batch;

    for (kind_t kind = 0; kind < KIND_COUNT; kind = kind_next(kind)) {
        char name[100];

        snprintf(name, sizeof name, "OMPI_MCA_coll_newcoll_%s_algorithm", kind_name(kind));
        forced[kind] = getenv(name);
    }
    batch.trials = settings->trials * OP_COUNT;
    run_batch(&batch, testbed, rng, forced);
}

static void run_round(const settings_t *settings, habits_t *habits, int ranks, int round)
{
    rng_t rng = rng_for((rng_t){settings->seed}, round);
    int sizes = ranks - settings->fewest + 1, size = ranks - round % sizes, turn = round / sizes;
    bool inter = turn % INTER_EVERY == INTER_EVERY - 1;

    test_begin("--seed %" PRIu64 " --first %d --rounds 1", settings->seed, round);
    testbed_t testbed = testbed_draw(rng_for(rng, 0), MPI_COMM_WORLD, size, inter);
    if (settings->habits)
        habits_run(habits, &testbed, rng_for(rng, 1));
    else if (settings->no_info)
        run_forced_by_parameters(settings, &testbed, rng_for(rng, 1));
    else
        run_forced_by_info(settings, &testbed, rng_for(rng, 1),
                           size + (inter ? turn / INTER_EVERY : turn - turn / INTER_EVERY));
    MPI_Comm_free(&testbed.comm);
}

int main(int argc, char **argv)
{
    errors_set_command("random", true);
    settings_t settings = read_options(argc, argv);

    MPI_Init(NULL, NULL);
    EXPECT(counters_open());

    int ranks = testbed_of(MPI_COMM_WORLD, 0).size;
    settings.fewest = min_int(settings.fewest, ranks);
    if (!settings.rounds)
        settings.rounds = (ranks - settings.fewest + 1) * turns_for_all_choices();

    habits_t *habits = settings.habits ? habits_open(&settings.batch, settings.trials) : NULL;
    for (int round = settings.first; round < settings.first + settings.rounds; round++)
        run_round(&settings, habits, ranks, round);
    if (habits)
        habits_close(habits);
    print_counters();
    counters_close();
    MPI_Finalize();
    return EXIT_SUCCESS;
}
