/* What the screen and the JSON both show of a record, beyond its costs. It borrows the record. */
#ifndef NEWCOLL_TOOLS_COMMANDS_REPORT_SUMMARY_H
#define NEWCOLL_TOOLS_COMMANDS_REPORT_SUMMARY_H

#include "core/record/call_name.h"
#include "tools/commands/report/symbols.h"

/* Ranks that had come to the same point when the record was last written. */
typedef struct {
    rank_t *ranks; /* ascending */
    size_t count;
    uint64_t first_call, last_call; /* the range of their calls' numbers */
    double longest_seconds;         /* that one has waited in its call */
} group_t;

typedef struct {
    unsigned first, last;
} rank_range_t;

typedef struct {
    const record_t *record;
    symbols_t symbols;
    rank_t *late; /* the worst first */
    size_t late_count;
    group_t *groups; /* the smallest first; none if the job has ended */
    size_t group_count;
    rank_range_t *missing; /* the ranks that could not be read */
    size_t missing_count;

    rank_t *grouped;
} summary_t;

summary_t summary_make(const record_t *record);
void summary_free(summary_t *summary);

/* The run of consecutive ranks in the group that begins at *index, which is moved past it. */
rank_range_t group_next_range(const group_t *group, size_t *index);

call_name_t subject_name(const subject_t *subject);

typedef struct {
    char text[24];
} job_name_t;

job_name_t job_name(uint64_t job);

void screen_print(summary_t *summary);
void summary_print_json(summary_t *summary);

/* Returns NULL, or what went wrong. */
const char *record_plot(const record_t *record, const char *path);

#endif
