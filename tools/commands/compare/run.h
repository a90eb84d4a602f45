/* One run of the user's job, with or without newcoll. */
#ifndef NEWCOLL_TOOLS_COMMANDS_COMPARE_RUN_H
#define NEWCOLL_TOOLS_COMMANDS_COMPARE_RUN_H

#include <stdbool.h>
#include <stdio.h>

typedef struct {
    char *const *command; /* up to a NULL */
    bool with_newcoll;
    bool reports;     /* newcoll prints its report, which costs time */
    const char *name; /* for a message: "round 3" */
} run_t;

typedef struct {
    double seconds;
    FILE *output; /* both of the job's streams, to be read from the start; the caller closes it */
} run_result_t;

/* Fails, with the end of the job's output, unless the job ends with status 0. */
run_result_t run_job(const run_t *run);

typedef struct {
    bool active;              /* there is a report */
    unsigned long long calls; /* that it lists */
} report_t;

report_t report_read(FILE *output);

#endif
