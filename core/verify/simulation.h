/* Runs all ranks' plans under the stepping order, at its strictest: a window of one send and
 * one receive, sends that block until matched, and shares that block until every reader is ready.
 * Buffering and wider windows only ever let a step start sooner. A rank whose plan is lowered makes
 * its moves instead, as player.h says.
 */
#ifndef NEWCOLL_VERIFY_SIMULATION_H
#define NEWCOLL_VERIFY_SIMULATION_H

#include "core/verify/lowered_set.h"

/* A copy, a reduce, a message, or one reader's part in a share. */
typedef struct {
    int from, to;
    range_t source, target;
    operand_t operand; /* which one the source is, if it is combined with `other` */
    range_t other;
    bool repeats;  /* a further reader of the share before it */
    size_t signal; /* of a signal, the number that it left under */
} passage_t;

/* Whether a message of `sent` bytes suits a receive of `room`. */
static inline bool passage_fits(const participant_t *receiver, size_t sent, size_t room)
{
    return sent == room ||
           (receiver->generous && sent < room && (sent > 0 || receiver->call.sends_empty_blocks));
}

typedef struct {
    const plan_set_t *plan_set;
    const lowered_set_t *lowered_set; /* optional */
    bool surveys;                     /* the scripts are of the participants' surveys */
    /* Optional: a signal leaves the rank, under a number that no other one in flight has. */
    void (*signal)(void *context, int rank, size_t number);
    void (*apply)(void *context, const passage_t *passage);
    void *context;
    verdict_t *verdict;
} simulation_t;

void simulate(const simulation_t *simulation);

#endif
