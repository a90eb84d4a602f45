/* Makes the cache's entry for a call whose plan has just been built. */
#ifndef NEWCOLL_ENGINE_TASK_ENTRY_H
#define NEWCOLL_ENGINE_TASK_ENTRY_H

#include "ompi/mca/common/newcoll/task/execution.h"

/* The entry has moves if the plan is small and there are `origins`, as key_by_arguments gives them,
 * and else a copy of the plan. The caller is a user of it. NULL if the plan is too large, or memory
 * is short; the execution can then still run its own. */
entry_t *entry_make(execution_t *execution, const cache_key_t *key, char *const *origins);

#endif
