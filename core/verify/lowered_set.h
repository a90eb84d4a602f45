/* The plans of a plan set, lowered as the engine would lower them on made-up transports.
 * A lowered set owns its memory.
 */
#ifndef NEWCOLL_VERIFY_LOWERED_SET_H
#define NEWCOLL_VERIFY_LOWERED_SET_H

#include "core/plan/lowering.h"
#include "core/verify/plan_set.h"

/* Each rank decides for itself whether to lower, and any may lack the channel. In the two masks,
 * bit b stands for the ranks whose number is b modulo 64. */
typedef struct {
    uint64_t unlowered, off_channel;
    int cells; /* of a mailbox */
    int most_readers;
    size_t cell_room, chunk, ring_bytes;
} mix_t;

typedef struct {
    mix_t mix;
    lowered_t **ranks; /* NULL for a rank that steps through its plan */
    int count;
    int lowered; /* how many of the ranks are */
} lowered_set_t;

/* The plan set must have its steps. A rank's number in the channel is its index in its node. A
 * fault goes into `verdict`; lowered_set_free is due either way. */
lowered_set_t lowered_set_build(const plan_set_t *plan_set, mix_t mix, verdict_t *verdict);
void lowered_set_free(lowered_set_t *lowered_set);

#endif
