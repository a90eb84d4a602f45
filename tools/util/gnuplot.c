#include "tools/util/gnuplot.h"

#include "tools/util/safe_file.h"

#include <errno.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *run_gnuplot(FILE *picture, const void *context)
{
    FILE *script = *(FILE *const *)context;
    posix_spawn_file_actions_t actions;
    pid_t child;
    int status;

    rewind(script);
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(script), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(picture), STDOUT_FILENO);

    int error = posix_spawnp(&child, "gnuplot", &actions, NULL,
                             (char *[]){"gnuplot", "--default-settings", NULL}, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error)
        return "--plot needs gnuplot on this host; install it (on Debian: gnuplot-nox)";
    return waitpid(child, &status, 0) == child && status == 0 ? NULL : "gnuplot failed";
}

const char *gnuplot_check(const char *path)
{
    FILE *empty = tmpfile();

    if (!empty)
        return strerror(errno);

    const char *problem = run_gnuplot(empty, &empty);
    fclose(empty);
    return problem ? problem : safe_file_check(path);
}

FILE *gnuplot_begin(int width, int height)
{
    FILE *script = tmpfile();

    if (script)
        fprintf(script,
                "set terminal svg size %d,%d font 'sans,12' noenhanced background 'white'\n", width,
                height);
    return script;
}

const char *gnuplot_draw(FILE *script, const char *path)
{
    const char *problem =
        fflush(script) == 0 ? safe_file_write(path, run_gnuplot, &script) : strerror(errno);

    fclose(script);
    return problem;
}
