/* Looks for methods that beat newcoll's defaults for one kind of call. All ranks call this alike.
 */
#ifndef NEWCOLL_TOOLS_COMMANDS_TUNE_SEARCH_H
#define NEWCOLL_TOOLS_COMMANDS_TUNE_SEARCH_H

#include "tools/commands/tune/finding.h"
#include "tools/measure/choices.h"
#include "tools/measure/race.h"

typedef struct {
    const job_t *job;
    kind_t kind;
    size_list_t sizes; /* the ends of the ranges */
    pace_t pace;
    double deadline, budget; /* by job_elapsed: this search's, and the whole command's */
} search_t;

/* How long the search takes beside other kinds'. */
double search_weight(kind_t kind, const size_list_t *sizes);

enum { MOST_FINDINGS = 2 * MOST_SIZES };

/* Appends at most MOST_FINDINGS. */
void search_run(const search_t *search, findings_t *findings);

#endif
