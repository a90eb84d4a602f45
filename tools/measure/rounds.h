/* The one loop of alternating timed runs. In a *round* each side has one turn, and the sides take
 * turns to go first, so that a drift in the machine meets both alike. A turn may be a few calls
 * inside a job, or a whole job. It needs no MPI.
 */
#ifndef NEWCOLL_TOOLS_MEASURE_ROUNDS_H
#define NEWCOLL_TOOLS_MEASURE_ROUNDS_H

#include "tools/measure/statistics.h"

#include <stdbool.h>

typedef struct {
    int sides; /* 1 if there is no peer, whose times are then 0 */
    size_t most_rounds;
    /* Runs one turn, and returns its time. */
    double (*take_turn)(void *context, int side);
    /* If set, it follows each round, the last too. False ends the rounds early. */
    bool (*goes_on)(void *context, size_t rounds_done, times_t latest);
    void *context;
} rounds_t;

/* One round by itself, as for warming up. Its number decides which side goes first. */
times_t rounds_run_one(const rounds_t *rounds, size_t number);

comparison_t rounds_run(const rounds_t *rounds);

#endif
