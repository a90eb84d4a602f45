#include "tools/util/errors.h"

#include <mpi.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static const char *command_name = "newcoll";
static bool command_is_parallel;

void errors_set_command(const char *name, bool parallel)
{
    command_name = name;
    command_is_parallel = parallel;
}

void errors_set_parallel(bool parallel)
{
    command_is_parallel = parallel;
}

/* A launcher kills the job when any rank fails, so all ranks stay until rank 0 has spoken.
 * That takes MPI, which a command started by hand can do without. */
static _Noreturn void say_once_and_exit(FILE *stream, const char *text, int status)
{
    int started = 0, rank = 0;

    if (command_is_parallel) {
        MPI_Initialized(&started);
        if (!started && getenv("PMIX_RANK"))
            started = MPI_Init(NULL, NULL) == MPI_SUCCESS;
    }
    if (started)
        MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0) {
        fputs(text, stream);
        fflush(stream);
    }
    if (started) {
        MPI_Barrier(MPI_COMM_WORLD);
        MPI_Finalize();
    }
    exit(status);
}

static char *line_of(const char *format, va_list arguments, const char *ending)
{
    static char line[2200];
    char cause[2000];

    vsnprintf(cause, sizeof cause, format, arguments);
    snprintf(line, sizeof line, "newcoll: %s%s\n", cause, ending);
    return line;
}

void exit_with_help(const char *text)
{
    say_once_and_exit(stdout, text, EXIT_SUCCESS);
}

void usage_error(const char *format, ...)
{
    char hint[100];
    va_list arguments;

    snprintf(hint, sizeof hint, " (see `%s --help`)", command_name);
    va_start(arguments, format);
    const char *line = line_of(format, arguments, hint);
    va_end(arguments);
    say_once_and_exit(stderr, line, EXIT_USAGE);
}

void fail_together(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *line = line_of(format, arguments, "");
    va_end(arguments);
    say_once_and_exit(stderr, line, EXIT_FAILURE);
}

void fail(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    fputs(line_of(format, arguments, ""), stderr);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

void *allocated(void *memory)
{
    if (!memory)
        fail("out of memory");
    return memory;
}
