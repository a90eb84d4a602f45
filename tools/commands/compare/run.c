#include "tools/commands/compare/run.h"

#include "core/base/clock.h"
#include "tools/util/errors.h"
#include "tools/util/launcher.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TAIL_BYTES = 3000 };

/* A launcher hands its environment to the ranks. Priorities, unlike a selection such as ^newcoll,
 * leave the site's and the user's choice of other components in force. */
static command_line_t environment_for(const run_t *run)
{
    const char *const settings[] = {run->with_newcoll ? NULL : "OMPI_MCA_coll_newcoll_priority=-1",
                                    run->with_newcoll ? NULL
                                                      : "OMPI_MCA_scoll_newscoll_priority=-1",
                                    run->reports ? "OMPI_MCA_coll_newcoll_report=1" : NULL};
    const size_t count = sizeof settings / sizeof *settings;
    command_line_t environment = {0};

    for (char **entry = environ; *entry; entry++) {
        bool replaced = false;

        for (size_t i = 0; i < count; i++)
            replaced |= settings[i] && !strncmp(*entry, settings[i], strcspn(settings[i], "=") + 1);
        if (!replaced)
            command_line_add(&environment, *entry);
    }
    for (size_t i = 0; i < count; i++)
        if (settings[i])
            command_line_add(&environment, settings[i]);
    return environment;
}

/* Only a file can give every run the same input. */
static void add_input(posix_spawn_file_actions_t *actions)
{
    static off_t start = -1;
    struct stat input;

    if (fstat(STDIN_FILENO, &input) != 0 || !S_ISREG(input.st_mode))
        posix_spawn_file_actions_addopen(actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    else
        start = start < 0 ? lseek(STDIN_FILENO, 0, SEEK_CUR) : lseek(STDIN_FILENO, start, SEEK_SET);
}

static FILE *open_output(void)
{
    FILE *output = tmpfile();

    if (!output || fcntl(fileno(output), F_SETFD, FD_CLOEXEC) != 0)
        fail("cannot make a file in %s for the job's output: %s", P_tmpdir, strerror(errno));
    return output;
}

static void print_tail(FILE *output)
{
    bool within_line = fseek(output, -TAIL_BYTES, SEEK_END) == 0;

    if (!within_line)
        rewind(output);
    for (int byte; (byte = getc(output)) != EOF; within_line &= byte != '\n')
        if (!within_line)
            putc(byte, stderr);
}

static void require_success(const run_t *run, int status, FILE *output)
{
    const char *side = run->with_newcoll ? "with" : "without";

    if (status == 0)
        return;
    print_tail(output);
    if (WIFSIGNALED(status))
        fail("the job failed %s newcoll, in %s: signal %d (%s) ended it", side, run->name,
             WTERMSIG(status), strsignal(WTERMSIG(status)));
    fail("the job failed %s newcoll, in %s: its exit status was %d", side, run->name,
         WEXITSTATUS(status));
}

run_result_t run_job(const run_t *run)
{
    command_line_t environment = environment_for(run);
    run_result_t result = {.output = open_output()};
    posix_spawn_file_actions_t actions;
    int status;
    pid_t pid;

    posix_spawn_file_actions_init(&actions);
    add_input(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(result.output), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(result.output), STDERR_FILENO);

    uint64_t start = clock_nanoseconds();
    int error =
        posix_spawnp(&pid, run->command[0], &actions, NULL, run->command, environment.words);

    if (error)
        fail("cannot run %s: %s", run->command[0], strerror(error));
    if (waitpid(pid, &status, 0) != pid)
        fail("cannot wait for %s: %s", run->command[0], strerror(errno));
    result.seconds = 1e-9 * (double)(clock_nanoseconds() - start);
    posix_spawn_file_actions_destroy(&actions);
    command_line_free(&environment);
    require_success(run, status, result.output);
    rewind(result.output);
    return result;
}

/* A row has an operation, an algorithm, sizes such as 4K..64K, and then the number of calls. */
static unsigned long long calls_in_row(const char *row)
{
    const char *sizes = strstr(row, "..");

    return sizes ? strtoull(sizes + strcspn(sizes, " "), NULL, 10) : 0;
}

/* A launcher may have put a tag in front of each line. */
report_t report_read(FILE *output)
{
    report_t report = {0};
    char *line = NULL;
    size_t capacity = 0;

    while (getline(&line, &capacity, output) > 0) {
        const char *row = strstr(line, "newcoll: ");

        report.active |= strstr(line, "newcoll: report of rank") != NULL;
        if (row && report.active)
            report.calls += calls_in_row(row);
    }
    free(line);
    return report;
}
