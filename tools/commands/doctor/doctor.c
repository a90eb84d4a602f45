/* `newcoll doctor`: starts the jobs in tools/probe/, and gives the verdict. */
#include "newcoll_paths.h"
#include "tools/commands/commands.h"
#include "tools/commands/doctor/diagnosis.h"
#include "tools/util/launcher.h"
#include "tools/util/options.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const char usage[] =
    "Usage: newcoll doctor [--timeout SECONDS] [--launcher COMMAND] [-- OPTION...]\n"
    "Start a small MPI job and a small OpenSHMEM job in this environment, and say whether\n"
    "newcoll served them, which of its transports work, and how to mend what does not.\n"
    "\n"
    "  --timeout SECONDS   end a job after this long [60]\n"
    "  --launcher COMMAND  what starts both jobs, with its options: 'srun --mpi=pmix -n 4'\n"
    "  OPTION              for that launcher, or else for mpirun and oshrun;\n"
    "                      give each host two ranks: -- --host a:2,b:2\n"
    "\n"
    "With neither, srun starts two ranks on each node of a Slurm allocation, and elsewhere\n"
    "mpirun and oshrun start two on this host.\n"
    "\n"
    "The exit status is 0 if the components served every rank, even with warnings.\n";

/* The status of timeout(1) when it has ended its command. */
enum { TIMED_OUT = 124 };

typedef struct {
    int seconds;
    const char *launcher; /* or NULL */
    char *const *options; /* up to a NULL */
} request_t;

typedef struct {
    diagnosis_t diagnosis;
    int status; /* as waitpid gives it */
} outcome_t;

static void add_two_tasks_on_each_node(command_line_t *line)
{
    const char *nodes = getenv("SLURM_JOB_NUM_NODES");
    long count = nodes ? strtol(nodes, NULL, 10) : 1;
    char options[128];

    snprintf(options, sizeof options, "--nodes=%ld --ntasks=%ld --ntasks-per-node=2 --overcommit",
             count, 2 * count);
    command_line_add_text(line, options);
}

/* `own` is Open MPI's launcher for this kind of job. */
static command_line_t choose_launcher(const request_t *request, const char *own)
{
    command_line_t line = {0};

    if (request->launcher) {
        command_line_add_text(&line, request->launcher);
    } else if (*request->options) {
        command_line_add(&line, own);
    } else if (launcher_add_srun(&line)) {
        add_two_tasks_on_each_node(&line);
    } else {
        command_line_add(&line, own);
        command_line_add_text(&line, "-n 2 --oversubscribe");
    }
    for (char *const *option = request->options; *option; option++)
        command_line_add(&line, *option);
    return line;
}

/* Returns the job's standard output. */
static FILE *start_job(char *const *argv, pid_t *pid)
{
    posix_spawn_file_actions_t actions;
    int ends[2];

    if (pipe2(ends, O_CLOEXEC) != 0)
        fail("cannot make a pipe: %s", strerror(errno));
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    int error = posix_spawnp(pid, argv[0], &actions, NULL, argv, environ);
    if (error)
        fail("cannot run %s: %s", argv[0], strerror(error));
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    return allocated(fdopen(ends[0], "r"));
}

static outcome_t run_probe(const request_t *request, const command_line_t *launcher,
                           const char *probe_name)
{
    const char *directory = getenv("NEWCOLL_PROBE_DIR");
    command_line_t line = {0};
    char text[PATH_MAX];
    pid_t pid;

    snprintf(text, sizeof text, "timeout --foreground --kill-after=10 %d", request->seconds);
    command_line_add_text(&line, text);
    for (size_t i = 0; i < launcher->count; i++)
        command_line_add(&line, launcher->words[i]);
    snprintf(text, sizeof text, "%s/%s", directory ? directory : NEWCOLL_PROBE_DIR, probe_name);
    command_line_add(&line, text);

    FILE *output = start_job(line.words, &pid);
    outcome_t outcome = {.diagnosis = diagnosis_read(output)};

    fclose(output);
    waitpid(pid, &outcome.status, 0);
    command_line_free(&line);
    return outcome;
}

/* True if the job ran to its end and found no failure. */
static bool print_outcome(const request_t *request, const outcome_t *outcome)
{
    bool ended = outcome->status == 0 && outcome->diagnosis.count > 0;

    if (WIFEXITED(outcome->status) && WEXITSTATUS(outcome->status) == TIMED_OUT)
        printf("  FAILED   the job did not run to its end in %d s\n", request->seconds);
    else if (!ended)
        puts("  FAILED   the job did not run to its end: see the messages above");
    return diagnosis_print(&outcome->diagnosis) && ended;
}

/* Open MPI installs OpenSHMEM even where the UCX that it needs is missing. */
static bool openshmem_starts(const request_t *request, const command_line_t *launcher)
{
    setenv("OMPI_MCA_coll", "^newcoll", true);
    setenv("OMPI_MCA_scoll", "^newscoll", true);

    outcome_t outcome = run_probe(request, launcher, "shmem-probe");
    bool starts = outcome.diagnosis.count > 0;

    diagnosis_free(&outcome.diagnosis);
    return starts;
}

static bool examine(const request_t *request, bool openshmem)
{
    const char *own = openshmem ? OPEN_MPI_OSHRUN : OPEN_MPI_MPIRUN;
    command_line_t launcher = choose_launcher(request, own);
    bool shared = strcmp(launcher.words[0], own) != 0, healthy = true;

    printf("%s%s:\n", launcher.words[0], !shared ? "" : openshmem ? ", OpenSHMEM" : ", MPI");
    fflush(stdout);

    outcome_t outcome = run_probe(request, &launcher, openshmem ? "shmem-probe" : "mpi-probe");

    if (openshmem && outcome.diagnosis.count == 0 && !openshmem_starts(request, &launcher))
        puts("  warning  scoll/newscoll is untested: OpenSHMEM does not start without it either");
    else
        healthy = print_outcome(request, &outcome);
    diagnosis_free(&outcome.diagnosis);
    command_line_free(&launcher);
    return healthy;
}

int command_doctor(int argc, char **argv)
{
    static const struct option options[] = {
        {"timeout", required_argument, NULL, 't'}, {"launcher", required_argument, NULL, 'l'}, {0}};
    request_t request = {.seconds = 60};

    if (launcher_started_another_first())
        return EXIT_SUCCESS;
    for (int key; (key = option_next(argc, argv, options, usage)) != -1;) {
        if (key == 't')
            request.seconds = option_int(optarg, 1, 86400);
        else
            request.launcher = optarg;
    }
    if (optind < argc && argv[optind][0] != '-')
        operands_end(argc, argv);
    request.options = argv + optind;

    bool healthy = examine(&request, false);
    if (*OPEN_MPI_OSHRUN)
        healthy &= examine(&request, true);
    else
        puts("OpenSHMEM: this Open MPI has none, so scoll/newscoll was not built");
    puts(healthy ? "newcoll is working." : "newcoll is NOT working.");
    return healthy ? EXIT_SUCCESS : EXIT_FAILURE;
}
