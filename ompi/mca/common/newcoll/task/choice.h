/* From a call to its plan: the choice of an algorithm, that algorithm's surveys, and the build. */
#ifndef NEWCOLL_ENGINE_TASK_CHOICE_H
#define NEWCOLL_ENGINE_TASK_CHOICE_H

#include "ompi/mca/common/newcoll/task/execution.h"

/* Chooses, and builds the plan unless a survey must come first. False when memory is exhausted. */
bool choice_make(execution_t *execution);

/* They build it after the survey. It then depends on other ranks' sizes too, and is not cached. */
extern const stage_t stage_survey, stage_second_survey;

#endif
