/* Whether a call could be handed to stock, and with what effect on its result. */
#ifndef NEWCOLL_ENGINE_TASK_HANDOVER_H
#define NEWCOLL_ENGINE_TASK_HANDOVER_H

#include "ompi/mca/common/newcoll/data/arguments.h"
#include "ompi/mca/common/newcoll/team/team.h"

/* It is HANDOVER_NEVER wherever the policy does not name stock, so that calls which differ only in
 * this still share their entry in the cache. */
static inline handover_t handover_of(const team_t *team, const arguments_t *arguments,
                                     const policy_t *policy, form_t form)
{
    const reducer_t *reducer = &arguments->reducer;

    if (form != FORM_BLOCKING ||
        !policy_names_stock(policy, kind_of(arguments->operation, team->remote_size > 0)) ||
        team_peers(team) == 1)
        return HANDOVER_NEVER;
    if (!team->taker || !team->taker->takes[arguments->operation])
        return HANDOVER_NO_TAKER;
    if (!reducer->op)
        return HANDOVER_EXACT;
    return ompi_op_is_intrinsic(reducer->op) ? predefined_handover(reducer->op, reducer->type)
                                             : HANDOVER_ROUNDED;
}

#endif
