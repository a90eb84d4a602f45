/* The random test's mode of bad habits. Where stock Open MPI is right, newcoll must be. */
#ifndef NEWCOLL_TEST_MPI_HABITS_RUN_H
#define NEWCOLL_TEST_MPI_HABITS_RUN_H

#include "tools/oracle/batch.h"

typedef struct habits habits_t;

/* Collective over MPI_COMM_WORLD. Takes `largest` and `verbose` from the batch. As it closes, rank
 * 0 prints how many cases each habit had, and in how many of them stock was right. */
habits_t *habits_open(const batch_t *batch, int trials);
void habits_close(habits_t *habits);

/* Collective over the testbed: `trials` cases of each habit with each operation that has it. */
void habits_run(habits_t *habits, const testbed_t *testbed, rng_t rng);

#endif
