/* coll_newcoll_check: finds the mistakes in a program's calls. */
#ifndef NEWCOLL_ENGINE_TASK_ARGUMENT_CHECK_H
#define NEWCOLL_ENGINE_TASK_ARGUMENT_CHECK_H

#include "ompi/mca/common/newcoll/task/execution.h"

/* Each rank tells its partners what it believes the call to be, and then whether all that it heard
 * agreed with that. */
extern const stage_t stage_descriptions, stage_outcomes;

/* Of the buffer that the call only reads. */
uint64_t check_digest_input(execution_t *execution);

/* Says so, the first time for each operation, if the digest has changed. */
void check_input_is_unchanged(execution_t *execution, uint64_t digest);

#endif
