/* A lane's messages in Open MPI's point-to-point layer: their envelopes, and flow control.
 * No lock may be held across these calls, since a PML may call opal_progress.
 */
#ifndef NEWCOLL_ENGINE_EXEC_PML_H
#define NEWCOLL_ENGINE_EXEC_PML_H

#include "ompi/mca/common/newcoll/data/view.h"
#include "ompi/mca/common/newcoll/team/team.h"

static inline elements_t bytes_at(const char *data, size_t bytes)
{
    return (elements_t){(uintptr_t)data, MPI_BYTE, bytes};
}

/* These return an error class. After an error the request is one that is complete. */
int pml_send(const lane_t *lane, int peer, elements_t message, bool until_matched,
             ompi_request_t **request);
int pml_receive(const lane_t *lane, int peer, elements_t message, ompi_request_t **request);

/* Frees a request that is complete, and notes how many bytes it received. */
int pml_finish(ompi_request_t **request, size_t *received);

/* Where messages may overtake, each must be matched before the next leaves. */
static inline bool pml_may_overtake(const team_t *team, int peer)
{
    return compat_may_overtake(peer < team->size ? team->own.comm : team->remote.comm);
}

#endif
