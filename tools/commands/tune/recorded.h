/* `newcoll tune --from`: tunes the calls that a job's record shows. All ranks call this alike. */
#ifndef NEWCOLL_TOOLS_COMMANDS_TUNE_RECORDED_H
#define NEWCOLL_TOOLS_COMMANDS_TUNE_RECORDED_H

#include "tools/commands/tune/search.h"

/* `search` gives the job, the pace and the budget. Rank 0 reads the directory, prints what is
 * found, and has the findings. */
void tune_recorded(const search_t *search, const char *directory, const bool wanted[KIND_COUNT],
                   findings_t *findings);

#endif
