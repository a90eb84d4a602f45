#include "tools/probe/probe.h"

#include "newcoll_paths.h"
#include "tools/util/counters.h"
#include "tools/util/search_path.h"

#include <dlfcn.h>
#include <limits.h>
#include <mpi.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void probe_finding(finding_kind_t kind, const char *format, ...)
{
    char host[HOST_NAME_MAX + 1], sentence[1024];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(sentence, sizeof sentence, format, arguments);
    va_end(arguments);
    gethostname(host, sizeof host);
    printf(FINDING_MARK "%c%s %s\n", kind, host, sentence);
    fflush(stdout);
}

setting_t probe_setting(const char *name)
{
    setting_t value = {""};

    parameter_read_text(name, value.text);
    return value;
}

static bool is_the_release_built_for(void)
{
    char running[MPI_MAX_LIBRARY_VERSION_STRING];
    int length;

    MPI_Get_library_version(running, &length);
    running[strcspn(running, ",")] = '\0';
    if (strcmp(running, "Open MPI v" OPEN_MPI_RELEASE) == 0)
        return true;
    probe_finding(FINDING_FAILURE, "newcoll was built for Open MPI %s, and this is %s: rebuild it",
                  OPEN_MPI_RELEASE, running);
    return false;
}

static bool find_component(probe_component_t component, const char *path, char file[PATH_MAX])
{
    char users[PATH_MAX];
    const char *directory;
    size_t length;

    while (search_path_next(&path, &directory, &length)) {
        if (search_path_is(directory, length, SYSTEM_COMPONENTS)) {
            directory = OPEN_MPI_COMPONENT_DIR;
            length = strlen(directory);
        } else if (search_path_is(directory, length, USER_COMPONENTS) && getenv("HOME")) {
            length =
                (size_t)snprintf(users, sizeof users, "%s/.openmpi/components", getenv("HOME"));
            directory = users;
        }
        snprintf(file, PATH_MAX, "%.*s/mca_%s_%s.so", (int)length, directory, component.framework,
                 component.name);
        if (access(file, F_OK) == 0)
            return true;
    }
    return false;
}

static bool is_loadable(probe_component_t component)
{
    setting_t path = probe_setting("mca_base_component_path");
    char file[PATH_MAX];

    if (find_component(component, path.text, file)) {
        if (dlopen(file, RTLD_NOW))
            return true;
        probe_finding(FINDING_FAILURE, "cannot load %s (%s): reinstall newcoll", file, dlerror());
    } else if (find_component(component, NEWCOLL_COMPONENT_DIR, file)) {
        probe_finding(FINDING_FAILURE,
                      "Open MPI looks in %s, not in %s: run eval \"$(%s/newcoll env)\" first",
                      path.text, NEWCOLL_COMPONENT_DIR, NEWCOLL_BIN_DIR);
    } else {
        probe_finding(FINDING_FAILURE, "%s is missing: install newcoll on this host", file);
    }
    return false;
}

static void report_not_chosen(probe_component_t component)
{
    probe_finding(FINDING_FAILURE,
                  "Open MPI finds %s/%s but does not use it: check the MCA parameters %s (\"%s\") "
                  "and %s_%s_priority",
                  component.framework, component.name, component.framework,
                  probe_setting(component.framework).text, component.framework, component.name);
}

bool probe_begin(probe_component_t component)
{
    bool counting = counters_open();
    int ready = is_the_release_built_for() && is_loadable(component);

    if (ready && !counting) {
        report_not_chosen(component);
        ready = false;
    }
    if (ready && counter("unknown_parameters"))
        probe_finding(FINDING_FAILURE, "the job sets a parameter that newcoll does not have: "
                                       "correct or remove the name in the message above");
    MPI_Allreduce(MPI_IN_PLACE, &ready, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
    return ready;
}

bool probe_served(probe_component_t component, const char *calls, bool bytes_were_right)
{
    bool served = counter("%s", calls) >= PROBE_CALLS;

    if (!served)
        report_not_chosen(component);
    else if (bytes_were_right)
        probe_finding(FINDING_OK, "%s/%s serves the calls", component.framework, component.name);
    else
        probe_finding(FINDING_FAILURE, "wrong bytes arrived: set %s_%s_priority to -1",
                      component.framework, component.name);
    return served;
}
