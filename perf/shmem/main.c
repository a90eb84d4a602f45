/* Times newscoll against scoll/mpi and scoll/basic, and a team against an active set, inside one
 * job. perf/shmem-compare starts it.
 */
#include "core/base/quantity.h"
#include "perf/shmem/calls.h"
#include "perf/shmem/components.h"
#include "tools/measure/choices.h"
#include "tools/measure/rounds.h"
#include "tools/util/counters.h"
#include "tools/util/options.h"

#include <mpi.h>
#include <shmem.h>
#include <stdlib.h>

static const char usage[] =
    "Usage: oshrun -n N --mca coll ^newcoll shmem_collectives [OPTION]...\n"
    "\n"
    "  --operations LIST  barrier, broadcast, fcollect, collect, sum, alltoall (default: all)\n"
    "  --sizes LIST       bytes of a block (default: 8..16M)\n"
    "  --rounds N         in which each side of a comparison has a turn (default: 7)\n";

static const char legend[] =
    "Times are newscoll's, in microseconds. \"mpi\" and \"basic\" are its speed-ups over those\n"
    "components, and \"faster\" over the faster of them. \"team\" is the time of the call on a "
    "team\n"
    "over that on an active set. All are medians of %zu rounds, on the slowest of %d PEs.\n";

enum { BYTES_A_TURN = 8 << 20, FEWEST_CALLS = 2, MOST_CALLS = 200, BARRIERS_A_TURN = 10000 };

typedef struct {
    choices_t routines;
    size_list_t sizes;
    size_t rounds;
} request_t;

typedef struct {
    scoll_t scoll;
    shmem_call_t call;
} contender_t;

/* The figures of one size. The first four come again with the result read. */
enum { TIME, OVER_MPI, OVER_BASIC, OVER_FASTER, READ, TEAM = 2 * READ, COLUMNS };

typedef struct {
    double of[COLUMNS];
} row_t;

static request_t read_request(int argc, char **argv)
{
    static const struct option options[] = {{"operations", required_argument, NULL, 'o'},
                                            {"sizes", required_argument, NULL, 's'},
                                            {"rounds", required_argument, NULL, 'r'},
                                            {0}};
    request_t request = {option_choices((char[]){"all"}, routine_name),
                         option_sizes((char[]){"8..16M"}), 7};

    for (int key; (key = option_next(argc, argv, options, usage)) != -1;) {
        if (key == 'o')
            request.routines = option_choices(optarg, routine_name);
        else if (key == 's')
            request.sizes = option_sizes(optarg);
        else
            request.rounds = option_size(optarg, 2, 1000);
    }
    operands_end(argc, argv);
    return request;
}

static int calls_a_turn(const shmem_call_t *call)
{
    if (call->routine == BARRIER)
        return BARRIERS_A_TURN;
    return (int)min_size(max_size(BYTES_A_TURN / call->bytes, FEWEST_CALLS), MOST_CALLS);
}

static double take_turn(void *context, int side)
{
    const contender_t *contender = (const contender_t *)context + side;

    scoll_use(contender->scoll);

    double seconds = calls_time(&contender->call, calls_a_turn(&contender->call));
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    scoll_use(SCOLL_NEWSCOLL);
    return seconds;
}

/* newscoll's call on the active set against the peer, after a round that warms both up. */
static comparison_t compare_with(contender_t peer, size_t count)
{
    contender_t contenders[MOST_SIDES] = {{SCOLL_NEWSCOLL, peer.call}, peer};
    const rounds_t rounds = {MOST_SIDES, count, take_turn, NULL, contenders};

    contenders[SUBJECT].call.on_team = false;
    rounds_run_one(&rounds, 0);
    return rounds_run(&rounds);
}

static int columns_of(routine_t routine)
{
    return routine == BARRIER ? READ : calls_have_teams() ? COLUMNS : TEAM;
}

static row_t measure_row(shmem_call_t call, size_t rounds)
{
    row_t row = {{0}};

    if (columns_of(call.routine) > TEAM)
        row.of[TEAM] =
            compare_with((contender_t){SCOLL_NEWSCOLL, {call.routine, call.bytes, true, false}},
                         rounds)
                .speedup;
    for (int first = 0; first + READ <= columns_of(call.routine); first += READ) {
        double *figures = &row.of[first];

        call.reads = first == READ;

        comparison_t mpi = compare_with((contender_t){SCOLL_MPI, call}, rounds);
        figures[TIME] = 1e6 * mpi.medians[SUBJECT];
        figures[OVER_MPI] = mpi.speedup;
        figures[OVER_BASIC] = compare_with((contender_t){SCOLL_BASIC, call}, rounds).speedup;
        figures[OVER_FASTER] = fmin(figures[OVER_MPI], figures[OVER_BASIC]);
    }
    return row;
}

static unsigned long long served_calls(void)
{
    return counter("shmem_calls") + counter("blocking_calls");
}

/* Only newscoll's turns may reach newcoll, which could also lie beneath scoll/mpi. */
static void prove_contenders(routine_t routine)
{
    if (!counters_open())
        fail("newscoll is not loaded; apply the settings that `newcoll env` prints");
    for (scoll_t scoll = 0; scoll < SCOLL_COUNT; scoll++) {
        unsigned long long before = served_calls();

        scoll_use(scoll);
        calls_time(&(shmem_call_t){.routine = routine, .bytes = sizeof(double)}, 1);
        scoll_use(SCOLL_NEWSCOLL);
        if ((served_calls() > before) != (scoll == SCOLL_NEWSCOLL))
            fail("newcoll %s the %s of scoll/%s; leave newscoll on, and run with --mca "
                 "coll ^newcoll",
                 scoll == SCOLL_NEWSCOLL ? "did not serve" : "took part in", routine_name(routine),
                 scoll_name(scoll));
    }
    counters_close();
}

static void print_heading(routine_t routine)
{
    static const char *const headings[COLUMNS] = {"time", "mpi",   "basic",  "faster", "time, read",
                                                  "mpi",  "basic", "faster", "team"};

    printf("\n%-10s", routine_name(routine));
    for (int column = 0; column < columns_of(routine); column++)
        printf(" %*s", column % READ == TIME && column != TEAM ? 12 : 7, headings[column]);
    putchar('\n');
}

static void print_row(const char *label, const row_t *row, routine_t routine, bool has_times)
{
    printf("%10s", label);
    for (int column = 0; column < columns_of(routine); column++) {
        if (column % READ != TIME || column == TEAM)
            printf(" %7.2f", row->of[column]);
        else if (has_times)
            printf(" %12.3f", row->of[column]);
        else
            printf(" %12s", "");
    }
    putchar('\n');
    fflush(stdout);
}

static void print_summary(const row_t *rows, size_t count, routine_t routine)
{
    row_t means = {{0}}, worst = rows[0];

    for (int column = 0; column < columns_of(routine); column++) {
        mean_t mean = {0};

        for (size_t i = 0; i < count; i++) {
            mean_add(&mean, rows[i].of[column]);
            worst.of[column] = (column == TEAM ? fmax : fmin)(worst.of[column], rows[i].of[column]);
        }
        means.of[column] = mean_value(&mean);
    }
    print_row("mean", &means, routine, false);
    print_row("worst", &worst, routine, false);
}

static void measure_routine(const request_t *request, routine_t routine)
{
    size_t count = routine == BARRIER ? 1 : request->sizes.count;
    bool prints = shmem_my_pe() == 0;
    row_t rows[MOST_SIZES] = {{{0}}};

    prove_contenders(routine);
    if (prints)
        print_heading(routine);
    for (size_t i = 0; i < count; i++) {
        size_t bytes = routine == BARRIER ? 0 : round_up(request->sizes.bytes[i], sizeof(double));

        rows[i] = measure_row((shmem_call_t){.routine = routine, .bytes = bytes}, request->rounds);
        if (prints)
            print_row(quantity_format(bytes).text, &rows[i], routine, true);
    }
    if (prints && count > 1)
        print_summary(rows, count, routine);
}

int main(int argc, char **argv)
{
    errors_set_command("perf/shmem_collectives", true);

    const request_t request = read_request(argc, argv);
    shmem_init();
    /* An error must not call MPI_Finalize behind OpenSHMEM's back. */
    errors_set_parallel(false);
    calls_open(round_up(request.sizes.bytes[request.sizes.count - 1], sizeof(double)));
    scolls_open();
    if (shmem_my_pe() == 0)
        printf(legend, request.rounds, shmem_n_pes());
    for (routine_t routine = 0; routine < ROUTINES; routine++)
        if (is_chosen(request.routines, routine))
            measure_routine(&request, routine);
    shmem_finalize();
    return EXIT_SUCCESS;
}
