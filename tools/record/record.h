/* A job's record (coll_newcoll_record), read and summed up. docs/report.md explains the method.
 *
 * A record owns all that it points to. Its texts are safe to print, but for an object's path.
 */
#ifndef NEWCOLL_TOOLS_RECORD_RECORD_H
#define NEWCOLL_TOOLS_RECORD_RECORD_H

#include "core/op/operation.h"
#include "core/record/format.h"
#include "tools/record/table.h"

/* Calls that are alike. Communicators with the same name and shape count as one. */
typedef struct {
    kind_t kind; /* KIND_NONE for the calls that found no room in the record */
    recorded_form_t form;
    unsigned size_class; /* see stored_subject_t */
    unsigned ranks, remote_ranks, nodes, most_on_a_node;
    char communicator[sizeof(stored_communicator_t){0}.name];
    const stored_object_t *object; /* of the caller; NULL if that is unknown */
    uint64_t address;
} subject_t;

/* Seconds are means over all the ranks that were read, whether they made such calls or not. So they
 * add up to the job's. */
typedef struct {
    subject_t subject;
    size_t callers; /* the ranks that made such calls */
    double calls;   /* the mean over those */
    double bytes;   /* the mean of a block, as the rules' `bytes` */
    double seconds;
    double wait_seconds; /* for late ranks; the rest is transfer */
} cost_t;

typedef struct {
    unsigned rank;
    const char *host;
    double run_seconds, collective_seconds, wait_seconds;
    double late_seconds; /* how long it kept others waiting; 0 if too little to tell from noise */

    rank_state_t state;
    const subject_t *call; /* that it is in or left last; NULL if none */
    uint64_t call_number;
    double call_seconds; /* for which it has waited in that call */
} rank_t;

typedef struct {
    uint64_t job;
    uint64_t *jobs; /* all that the directory has, the latest first */
    size_t job_count;

    char program[sizeof(snapshot_head_t){0}.program];
    size_t job_ranks; /* of which `rank_count` could be read */
    size_t hosts;
    size_t damaged; /* snapshots, or files that cannot be read */
    bool has_ended;
    double age_seconds; /* of the latest snapshot */

    double run_seconds, collective_seconds, wait_seconds; /* means over the ranks */
    rank_t *ranks;                                        /* ascending */
    size_t rank_count;
    cost_t *costs; /* the costliest first */
    size_t cost_count;

    table_t objects, subjects, host_names;
} record_t;

enum { LATEST_JOB = 0 };

/* LATEST_JOB prefers one that was not spawned. Ends the command with a message if the directory has
 * no rank of the job that can be read. */
record_t record_read(const char *directory, uint64_t job);
void record_free(record_t *record);

#endif
