/* Tells waiting from transfer, and finds the late ranks, from each rank's totals alone. No two
 * clocks are compared. docs/report.md gives the method and its limits.
 */
#ifndef NEWCOLL_TOOLS_RECORD_WAITING_H
#define NEWCOLL_TOOLS_RECORD_WAITING_H

#include "tools/record/record.h"

/* A *series* is the calls of one operation, form and size on one communicator, by all its ranks and
 * from any caller. The caller zeroes the structure. */
typedef struct {
    table_t series;
    struct part *parts; /* one for each site of each rank */
    size_t count, first_of_rank;
} waiting_t;

/* A site of the rank that is being read. `cost` must stay where it is. */
void waiting_add(waiting_t *waiting, const stored_site_t *site, cost_t *cost);

/* After the last site of the rank that has this index in the record. */
void waiting_end_rank(waiting_t *waiting, size_t index);

/* Adds the wait_seconds to the costs and the ranks, sets the ranks' late_seconds, and frees
 * `waiting`. The record must have its run_seconds. */
void waiting_conclude(waiting_t *waiting, record_t *record);

#endif
