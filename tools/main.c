/* The `newcoll` command: finds the subcommand and runs it. */
#include "newcoll_config.h"
#include "tools/commands/commands.h"
#include "tools/util/errors.h"
#include "tools/util/launcher.h"

#include <errno.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name;
    int (*run)(int argc, char **argv);
    bool parallel; /* runs under mpirun, and starts MPI itself */
    const char *summary;
} command_t;

static const command_t commands[] = {
    {"list", command_list, false, "list the algorithms, or the built-in rules"},
    {"explain", command_explain, false, "say which algorithm serves a call, and why"},
    {"env", command_env, false, "print the settings that make Open MPI find newcoll"},
    {"doctor", command_doctor, false, "check that jobs really use newcoll"},
    {"compare", command_compare, false, "time your own job with and without newcoll"},
    {"report", command_report, false, "say what a job spent in collectives, and who was late"},
    {"bench", command_bench, true, "time newcoll beside Open MPI's own collectives"},
    {"tune", command_tune, true, "measure the algorithms here, and write rules"},
    {"soak", command_soak, true, "run mixed random calls, checking every byte"},
    {0}};

static void print_commands(const char *heading, bool parallel)
{
    printf("\n%s\n", heading);
    for (const command_t *command = commands; command->name; command++)
        if (command->parallel == parallel)
            printf("  %-9s %s\n", command->name, command->summary);
}

static int print_help(void)
{
    puts("Usage: newcoll COMMAND [OPTION]...\n"
         "       newcoll --help | --version\n"
         "Inspect, measure and tune the newcoll collectives for Open MPI.");
    print_commands("Commands:", false);
    print_commands("Commands to start as `mpirun -n N newcoll COMMAND`:", true);
    puts("These also take --launcher 'PROGRAM OPTION...', and then start their own ranks with it.\n"
         "Inside a Slurm allocation they do so with srun, unless a launcher has started them.");
    puts("\n`newcoll COMMAND --help` lists a command's options.\n"
         "The exit status is 0 on success, 1 on failure and 2 on wrong usage.");
    return EXIT_SUCCESS;
}

static int print_version(void)
{
    printf("newcoll %s, built for Open MPI %d.%d.%d\n", NEWCOLL_VERSION, OMPI_MAJOR_VERSION,
           OMPI_MINOR_VERSION, OMPI_RELEASE_VERSION);
    return EXIT_SUCCESS;
}

static int dispatch(int argc, char **argv)
{
    static char full_name[32];

    if (argc == 0)
        usage_error("a command is missing");
    if (strcmp(argv[0], "--help") == 0 || strcmp(argv[0], "-h") == 0)
        return print_help();
    if (strcmp(argv[0], "--version") == 0)
        return print_version();
    for (const command_t *command = commands; command->name; command++) {
        if (strcmp(argv[0], command->name) == 0) {
            snprintf(full_name, sizeof full_name, "newcoll %s", command->name);
            errors_set_command(full_name, command->parallel);
            if (command->parallel)
                argc = launcher_start_ranks(argc, argv);
            return command->run(argc, argv);
        }
    }
    usage_error("unknown %s '%s'", argv[0][0] == '-' ? "option" : "command", argv[0]);
}

int main(int argc, char **argv)
{
    int status = dispatch(argc - 1, argv + 1);

    if (fflush(stdout) != 0 || ferror(stdout))
        fail("cannot write the output: %s", strerror(errno));
    return status;
}
