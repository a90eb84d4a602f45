/* `newcoll env`: the shell commands that make Open MPI find this installation. */
#include "newcoll_paths.h"
#include "tools/commands/commands.h"
#include "tools/util/options.h"
#include "tools/util/search_path.h"

#include <errno.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char usage[] =
    "Usage: eval \"$(newcoll env)\"\n"
    "Print the sh commands that make Open MPI, and the shell, find this installation.\n";

/* Inside single quotes. */
static void print_literal(const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (text[i] == '\'')
            fputs("'\\''", stdout);
        else
            putchar(text[i]);
}

/* Exports `path`, with `directory` after its first `place` bytes unless it is there already. */
static void export_path(const char *variable, const char *path, size_t place, const char *directory)
{
    printf("export %s='", variable);
    print_literal(path, place);
    if (!search_path_has(path, directory)) {
        fputs(place ? ":" : "", stdout);
        print_literal(directory, strlen(directory));
        fputs(!place && *path ? ":" : "", stdout);
    }
    print_literal(path + place, strlen(path + place));
    puts("'");
}

/* Open MPI's search ends at the first directory that is missing. So ours comes after Open MPI's
 * own, which a node without newcoll must still reach, and before the user's, which seldom exists.
 */
static size_t place_for_components(const char *path)
{
    const char *rest = path, *directory;
    size_t length;

    while (search_path_next(&rest, &directory, &length))
        if (search_path_is(directory, length, SYSTEM_COMPONENTS) ||
            search_path_is(directory, length, OPEN_MPI_COMPONENT_DIR))
            break;
    return (size_t)(rest - path);
}

/* The variable replaces Open MPI's default, which each Open MPI knows by these two words. To name
 * this one's directory would make any other load its components, and crash. */
static void export_component_path(void)
{
    const char *current = getenv(COMPONENT_PATH_VARIABLE);
    const char *path = current && *current ? current : SYSTEM_COMPONENTS ":" USER_COMPONENTS;
    bool among_stock = strcmp(NEWCOLL_COMPONENT_DIR, OPEN_MPI_COMPONENT_DIR) == 0;

    export_path(COMPONENT_PATH_VARIABLE, path, place_for_components(path),
                among_stock ? SYSTEM_COMPONENTS : NEWCOLL_COMPONENT_DIR);
}

/* From Open MPI 5 on, mpirun hands the component path to PMIx unless PMIx has one, and PMIx
 * complains of every file there. A lone colon adds nothing to PMIx's own directory. An empty value
 * would crash mpirun as it starts a daemon on another host. */
static void export_pmix_path(void)
{
    const char *current = getenv("PMIX_MCA_mca_base_component_path");

    if (!(current && *current) && OMPI_MAJOR_VERSION >= 5)
        puts("export PMIX_MCA_mca_base_component_path=:");
}

int command_env(int argc, char **argv)
{
    static const char component[] = NEWCOLL_COMPONENT_DIR "/mca_coll_newcoll.so";
    const char *path = getenv("PATH");

    option_next(argc, argv, (const struct option[]){{0}}, usage);
    operands_end(argc, argv);
    if (access(component, R_OK) != 0)
        fail("cannot read %s (%s): run `make install`", component, strerror(errno));

    export_component_path();
    export_pmix_path();
    if (path && !search_path_has(path, NEWCOLL_BIN_DIR))
        export_path("PATH", path, 0, NEWCOLL_BIN_DIR);
    return EXIT_SUCCESS;
}
