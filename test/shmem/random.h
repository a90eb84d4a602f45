/* Random calls among puts and atomics. All PEs draw the same numbers, so all must call each of
 * these, members or not, from one thread.
 */
#ifndef NEWCOLL_TEST_SHMEM_RANDOM_H
#define NEWCOLL_TEST_SHMEM_RANDOM_H

#include "test/shmem/trial.h"

/* Agrees on the seed, and allocates the buffers. */
void random_prepare(void);

int int_below(int bound);
active_set_t draw_set(void);

/* Draws all of a trial but its `set`, `team` and `call`, and runs it. */
void random_call(trial_t members);

/* After a barrier of all PEs, checks every put and atomic made so far. */
void verify_all_traffic(void);

#endif
