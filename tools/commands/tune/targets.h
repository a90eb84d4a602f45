/* The calls of a record that are worth tuning, and what a rule for them would save. */
#ifndef NEWCOLL_TOOLS_COMMANDS_TUNE_TARGETS_H
#define NEWCOLL_TOOLS_COMMANDS_TUNE_TARGETS_H

#include "tools/commands/tune/finding.h"
#include "tools/record/record.h"

/* Of a communicator. Between groups, `ranks` and `remote_ranks` are the smaller and the larger
 * group's, and the placement is unknown. */
typedef struct {
    int ranks, remote_ranks, nodes, most_on_a_node;
} shape_t;

/* Calls that one rule would cover. */
typedef struct {
    kind_t kind;
    shape_t shape;
    interval_t covered; /* bytes; all of them if a rule cannot test the size */
    size_t bytes;       /* the mean of a block, weighted by the time that the calls took */
    /* Seconds of transfer. No algorithm shortens the wait for a late rank. */
    double transfer, blocking_transfer;
} target_t;

enum { MOST_TARGETS = 16 };

/* It holds no pointer, so that it can be sent to other ranks. */
typedef struct {
    double run_seconds;
    size_t count;
    target_t items[MOST_TARGETS]; /* the costliest first */
} targets_t;

/* Among the kinds that are `wanted`, those with at least 1% of their transfer. */
targets_t targets_of(const record_t *record, const bool wanted[KIND_COUNT]);

/* Seconds of the run, on the mean rank. */
double target_saving(const target_t *target, const finding_t *finding);

#endif
