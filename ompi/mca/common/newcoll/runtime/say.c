#include "ompi/mca/common/newcoll/runtime/say.h"

#include "ompi/mca/common/newcoll/openmpi/compat.h"

#include <stdarg.h>
#include <unistd.h>

#include "opal/util/output.h"

enum { LINE_BYTES = 1024, NO_STREAM = -1 };

static int stream = NO_STREAM;

void newcoll_say(const char *format, ...)
{
    char line[LINE_BYTES];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    /* One write, so that the ranks' lines do not mix; fprintf may make several. */
    dprintf(STDERR_FILENO, "newcoll: %s\n", line);
}

/* The default stream goes where mca_base_verbose says, and names the host and the process. */
void verbose_open(int level)
{
    if (level > 0 && (stream = opal_output_open(NULL)) >= 0)
        opal_output_set_verbosity(stream, level);
}

void verbose_close(void)
{
    if (stream >= 0)
        opal_output_close(stream);
    stream = NO_STREAM;
}

bool newcoll_is_verbose(int level)
{
    return stream >= 0 && opal_output_get_verbosity(stream) >= level;
}

void newcoll_verbose(int level, const char *format, ...)
{
    char line[LINE_BYTES];
    va_list arguments;

    if (!newcoll_is_verbose(level))
        return;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    opal_output(stream, "newcoll: rank %u: %s", (unsigned)OMPI_PROC_MY_NAME->vpid, line);
}
