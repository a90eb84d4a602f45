/* Which messages on a node are offered, so that they are copied once and not through the ring.
 * Where that is worth a try, the channel measures which way is faster, and tries the PML too: see
 * core/shm/copy_tuner.h.
 */
#ifndef NEWCOLL_ENGINE_EXEC_SINGLE_COPY_H
#define NEWCOLL_ENGINE_EXEC_SINGLE_COPY_H

#include "ompi/mca/common/newcoll/team/team.h"

/* All that the choice needs to know of a message's call. */
typedef struct {
    const team_t *team;
    operation_t operation;
    form_t form;
} sending_t;

/* Sets the transfer's `mode`, `detour`, `if_faster` and `even_short`, from its peers, bytes and
 * data. */
void single_copy_choose(transfer_t *transfer, const sending_t *sending);

/* Moves never offer a message. These two say whether a call must therefore keep its plan: by the
 * length of its messages, or by where its receive buffer lies. */
bool single_copy_suits_length(const sending_t *sending, size_t bytes);
bool single_copy_suits_buffer(const team_t *team, const newcoll_call_t *call);

#endif
