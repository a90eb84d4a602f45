/* Counts what a run of plans costs, into its verdict. */
#ifndef NEWCOLL_VERIFY_TALLY_H
#define NEWCOLL_VERIFY_TALLY_H

#include "core/verify/plan_set.h"
#include "core/verify/simulation.h"

typedef struct {
    const plan_set_t *plan_set;
    verdict_t *verdict;
    struct rank_tally *ranks;
    int *domains; /* for each rank of the first group and each level, where its domain starts */
    int levels;
} tally_t;

/* False when memory is exhausted; tally_free is due either way. */
bool tally_init(tally_t *tally, const plan_set_t *plan_set, verdict_t *verdict);
void tally_free(tally_t *tally);

/* Counts a message whose bytes are there in round `ready`, and returns the round that it takes. */
int tally_message(tally_t *tally, const passage_t *passage, int ready);

/* Counts what a sound plan shows without being run. */
void tally_plan(tally_t *tally, int rank);

#endif
