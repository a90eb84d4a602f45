/* The socket, NUMA domain and cache that this process is bound to. */
#ifndef NEWCOLL_ENGINE_RUNTIME_BINDING_H
#define NEWCOLL_ENGINE_RUNTIME_BINDING_H

#include "core/topology/layout.h"

/* Leaves the node as 0. The numbers mean the same to all ranks of a node that one launcher bound.
 */
location_t binding_find(void);

#endif
