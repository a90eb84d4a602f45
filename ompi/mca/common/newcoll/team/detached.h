/* Sends of a few bytes that no call waits for. Open MPI's progress ends them. Any thread may start
 * one.
 */
#ifndef NEWCOLL_ENGINE_TEAM_DETACHED_H
#define NEWCOLL_ENGINE_TEAM_DETACHED_H

#include "ompi/mca/common/newcoll/openmpi/pml.h"

enum { LONGEST_DETACHED = 16 };

/* Whom to tell, under no lock, once the receiver has matched a send. */
typedef struct {
    void (*matched)(void *context);
    void *context;
} witness_t;

/* Sends a copy of the data. `witness` may be zeroed. Returns an error class. */
int detached_send(envelope_t envelope, const void *data, size_t bytes, witness_t witness);

/* When the engine closes, by which time the PML has. Those that are left count as matched. */
void detached_forget_all(void);

#endif
