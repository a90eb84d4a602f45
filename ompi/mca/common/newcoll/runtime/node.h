/* This process's end of the on-node channel, which all its teams share.
 *
 * It is made while MPI starts: the arena before the ranks exchange their records, and the peers'
 * mappings after. Each refusal on the way leaves the pairs that it touches to the PML.
 */
#ifndef NEWCOLL_ENGINE_RUNTIME_NODE_H
#define NEWCOLL_ENGINE_RUNTIME_NODE_H

#include "core/shm/channel.h"
#include "ompi/mca/common/newcoll/openmpi/compat.h"

enum { NO_MEMBER = -1 };

typedef struct {
    channel_t *channel; /* NULL if there is none */
    geometry_t geometry;
    int member;
    bool has_copy_device; /* XPMEM's or KNEM's */
    opal_vpid_t *ranks;   /* in the job, of each member; ascending */
} node_t;

extern node_t node;

/* Makes the arena, and returns its ticket; one of no bytes if there is none. */
ticket_t node_open(void);

/* Once the records of the node's ranks can be had. */
void node_meet(void);

void node_close(void);

/* NO_MEMBER unless messages to the process go through the channel. */
int node_member_of(opal_process_name_t name);

#endif
