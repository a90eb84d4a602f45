/* `newcoll compare`: times a whole job with and without newcoll, in alternating order. */
#include "tools/commands/commands.h"
#include "tools/commands/compare/run.h"
#include "tools/commands/compare/verdict.h"
#include "tools/measure/rounds.h"
#include "tools/util/options.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Usage: newcoll compare [OPTION]... -- LAUNCHER [ARGUMENT]...\n"
    "Run a job with and without newcoll, by turns, and say whether newcoll makes it faster:\n"
    "    newcoll compare -- mpirun -n 4 ./program\n"
    "\n"
    "  --rounds N     time the job N times on each side [10]\n"
    "  --figure TEXT  also compare the job's own timings: the last number on each line of its\n"
    "                 output that starts with TEXT\n"
    "  --control      run both sides without newcoll, to see how much of a result is noise\n"
    "  --json         print one JSON object\n"
    "\n"
    "One untimed run on each side comes first, and checks that newcoll is on and off as it should\n"
    "be. The launcher may be any command that hands its environment to the ranks. The job's\n"
    "output is shown only if it fails. It gets the standard input only if that is a file.\n"
    "\n"
    "The exit status is 0 whichever side is faster, and 1 if a run fails or newcoll is not "
    "loaded.\n";

enum { DEFAULT_ROUNDS = 10, MOST_ROUNDS = 10000 };

typedef struct {
    char *const *command;
    size_t rounds, rounds_done;
    bool control, json;
    figures_t figures; /* without a `start` if none are wanted */
} request_t;

static request_t read_request(int argc, char **argv)
{
    static const struct option options[] = {{"rounds", required_argument, NULL, 'r'},
                                            {"figure", required_argument, NULL, 'f'},
                                            {"control", no_argument, NULL, 'c'},
                                            {"json", no_argument, NULL, 'j'},
                                            {0}};
    request_t request = {.rounds = DEFAULT_ROUNDS};
    int own = 1;

    while (own < argc && strcmp(argv[own], "--") != 0)
        own++;
    if (own > 1 && argv[1][0] != '-')
        usage_error("put -- before the job's command, '%s'", argv[1]);
    for (int key; (key = option_next(own, argv, options, usage)) != -1;) {
        if (key == 'r')
            request.rounds = option_size(optarg, 2, MOST_ROUNDS);
        else if (key == 'f')
            request.figures.start = optarg;
        request.control |= key == 'c';
        request.json |= key == 'j';
    }
    operands_end(own, argv);
    if (own + 1 >= argc)
        usage_error("the job is missing: give its command after --");
    if (request.figures.start && !*request.figures.start)
        usage_error("--figure needs the text that its lines start with");
    request.command = argv + own + 1;
    request.figures.rounds = request.rounds;
    return request;
}

/* This also brings the job's files into memory before anything is timed. */
static report_t run_untimed(const request_t *request, bool with_newcoll)
{
    fprintf(stderr, "Checking the job %s newcoll\n", with_newcoll ? "with" : "without");

    run_result_t result = run_job(&(run_t){request->command, with_newcoll, true, "its first run"});
    report_t report = report_read(result.output);

    fclose(result.output);
    return report;
}

/* Returns the calls that newcoll serves on rank 0. */
static unsigned long long check_both_sides(const request_t *request)
{
    if (run_untimed(request, false).calls > 0)
        fail("newcoll served the job that was to run without it: take coll_newcoll_priority and "
             "scoll_newscoll_priority off the command line, and set them in the environment");
    if (request->control)
        return 0;

    report_t report = run_untimed(request, true);

    if (!report.active)
        fail("newcoll was not loaded, or is switched off: the job printed no report. Run `newcoll "
             "doctor`, and see that the launcher passes on the environment and the job's stderr");
    return report.calls;
}

static double take_turn(void *context, int side)
{
    request_t *request = context;
    char name[32];

    snprintf(name, sizeof name, "round %zu", request->rounds_done + 1);

    run_result_t result =
        run_job(&(run_t){request->command, side == SUBJECT && !request->control, false, name});

    if (request->figures.start)
        figures_read(&request->figures, result.output, request->rounds_done, side);
    fclose(result.output);
    return result.seconds;
}

static bool show_progress(void *context, size_t rounds_done, times_t latest)
{
    request_t *request = context;

    request->rounds_done = rounds_done;
    fprintf(stderr, "Round %zu of %zu: %.3f s %s newcoll, %.3f s without\n", rounds_done,
            request->rounds, latest.of[SUBJECT], request->control ? "without" : "with",
            latest.of[PEER]);
    return true;
}

int command_compare(int argc, char **argv)
{
    request_t request = read_request(argc, argv);
    verdict_t verdict = {
        .rounds = request.rounds, .control = request.control, .figures = &request.figures};

    signal(SIGCHLD, SIG_DFL); /* if it is ignored, a child leaves no status */
    verdict.served_calls = check_both_sides(&request);
    verdict.whole_job = rounds_run(&(rounds_t){.sides = MOST_SIDES,
                                               .most_rounds = request.rounds,
                                               .take_turn = take_turn,
                                               .goes_on = show_progress,
                                               .context = &request});
    if (request.json)
        verdict_print_json(&verdict);
    else
        verdict_print(&verdict);
    figures_free(&request.figures);
    return EXIT_SUCCESS;
}
