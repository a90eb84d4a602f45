/* A record's directory: which jobs it has, and each rank's latest snapshot that is whole. */
#ifndef NEWCOLL_TOOLS_RECORD_FILES_H
#define NEWCOLL_TOOLS_RECORD_FILES_H

#include "core/record/format.h"

/* The jobs' numbers, the latest first, for the caller to free. Ends the command if there are none.
 */
uint64_t *files_list_jobs(const char *directory, size_t *count);

/* The snapshot's counts and enumerations are within their bounds. Its texts may be anything. */
typedef void snapshot_reader_t(snapshot_t *snapshot, void *context);

typedef struct {
    size_t damaged;         /* snapshots, or files that cannot be read */
    uint32_t other_version; /* that some snapshot has; 0 if none does */
    int error;              /* why a file could not be read */
} losses_t;

losses_t files_read_job(const char *directory, uint64_t job, snapshot_reader_t *reader,
                        void *context);

#endif
