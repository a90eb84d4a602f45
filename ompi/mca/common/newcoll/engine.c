/* The engine's life, from registration to close. */
#include "ompi/mca/common/newcoll/newcoll.h"

#include "core/base/memory.h"
#include "ompi/mca/common/newcoll/data/pool.h"
#include "ompi/mca/common/newcoll/exec/flow.h"
#include "ompi/mca/common/newcoll/openmpi/library.h"
#include "ompi/mca/common/newcoll/openmpi/predefined.h"
#include "ompi/mca/common/newcoll/runtime/directory.h"
#include "ompi/mca/common/newcoll/runtime/node.h"
#include "ompi/mca/common/newcoll/runtime/settings.h"
#include "ompi/mca/common/newcoll/task/execution.h"
#include "ompi/mca/common/newcoll/task/progress.h"
#include "ompi/mca/common/newcoll/task/progress_thread.h"
#include "ompi/mca/common/newcoll/task/request.h"
#include "ompi/mca/common/newcoll/team/detached.h"
#include "ompi/mca/common/newcoll/team/override.h"

static int users;

bool newcoll_fits_library(void)
{
    static bool said;
    const char *rank = getenv("PMIX_RANK");
    mismatch_t mismatch = library_mismatch();

    if (!mismatch.text[0])
        return true;
    if (!said && (!rank || strcmp(rank, "0") == 0))
        newcoll_say("%s, so it stays off; rebuild it for this one", mismatch.text);
    said = true;
    return false;
}

void newcoll_register(void)
{
    if (mca_base_var_find("ompi", "coll", "newcoll", "shm") >= 0)
        return;
    settings_register();
    variables_register();
}

void newcoll_open(void)
{
    if (users++ > 0)
        return;
    memory_keep_reserve();
    settings_read();
    verbose_open((int)settings.verbose);
    progress_thread_prepare();
    predefined_prepare();
    writer_prepare();
    counters.watchers += settings.report != REPORT_NONE;
}

void newcoll_close(void)
{
    if (--users > 0)
        return;
    if (settings.report == REPORT_EVERY_RANK ||
        (settings.report == REPORT_FIRST_RANK && OMPI_PROC_MY_NAME->vpid == 0))
        report_print();
    counters.watchers -= settings.report != REPORT_NONE;
    writer_end();
    progress_stop();
    requests_free();
    executions_free();
    detached_forget_all();
    flow_free();
    notes_free();
    pool_empty();
    node_close();
    directory_free();
    overrides_free();
    verbose_close();
    settings_free();
    memory_drop_reserve();
}
