/* What a rule may say about a job's calls, worked out without making them. */
#ifndef NEWCOLL_TOOLS_COMMANDS_TUNE_ELIGIBILITY_H
#define NEWCOLL_TOOLS_COMMANDS_TUNE_ELIGIBILITY_H

#include "core/rules/policy.h"

/* Of a call with equal blocks. */
facts_t facts_of(const layout_t *job, kind_t kind, size_t bytes);

/* Whether the method can serve such a call, is safe for any program, and keeps the promises about a
 * reduction's bits. */
bool is_eligible(const layout_t *job, kind_t kind, size_t bytes, const method_t *method);

#endif
