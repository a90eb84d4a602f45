/* Runs a plan over SMPI's point-to-point calls, in the stepping order. A reduction sums words.
 *
 * SMPI has no shared memory, so a node's channel is modelled: a share costs its writer one message
 * for every 32 readers, who then each read at the speed of a message inside the node. For that the
 * runner charges the sender's overhead itself, and SMPI must be told to charge none for MPI_Isend.
 */
#ifndef NEWCOLL_PERF_SIMULATION_RUNNER_H
#define NEWCOLL_PERF_SIMULATION_RUNNER_H

#include "core/plan/plan.h"

typedef uint64_t word_t;

typedef struct {
    char *spaces[SPACE_SCRATCH + 1];
    bool folded; /* all of it maps the same few pages, so copying or combining would be in vain */
} memory_t;

/* The call is on MPI_COMM_WORLD, whose ranks must be in order of their nodes. */
void run_plan(const plan_t *plan, const call_t *call, const memory_t *memory);

#endif
