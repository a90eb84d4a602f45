/* Runs plans on symbols in place of bytes, and faults any step that is not sound by itself. */
#ifndef NEWCOLL_VERIFY_MACHINE_H
#define NEWCOLL_VERIFY_MACHINE_H

#include "core/verify/arrivals.h"
#include "core/verify/contents.h"
#include "core/verify/tally.h"

typedef struct {
    contents_t spaces[SPACE_SCRATCH + 1];
    size_t bytes[SPACE_BY_NODE + 1];
    uint64_t origin;              /* of the first byte that the rank gives */
    int awaited_in, signal_ready; /* the round of its last await: now, and when it last signalled */
} rank_memory_t;

typedef struct {
    const plan_set_t *plan_set;
    const lowered_set_t *lowered_set; /* optional */
    verdict_t *verdict;
    rank_memory_t *ranks;
    terms_t terms;
    arrivals_t arrivals; /* kept only where the operation is there to synchronise */
    tally_t tally;
} machine_t;

/* A fault goes into `verdict`; machine_free is due either way. */
void machine_run(machine_t *machine, const plan_set_t *plan_set, const lowered_set_t *lowered_set,
                 verdict_t *verdict);
void machine_free(machine_t *machine);

/* The first run of what `range` holds; empty if its first byte was never written. */
run_t machine_read(const machine_t *machine, int rank, range_t range);

#endif
