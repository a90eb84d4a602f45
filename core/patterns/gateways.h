/* Which rank of each of two nodes carries the bundled blocks between them.
 *
 * Two ranks are in *contact* if any block, of whatever size, passes between them. Each node knows
 * all its own ranks' contacts, so both choose alike with no message between them. Only a rank with
 * a contact on the other node is chosen: one that has nothing to exchange may have left to compute.
 */
#ifndef NEWCOLL_PATTERNS_GATEWAYS_H
#define NEWCOLL_PATTERNS_GATEWAYS_H

#include "core/plan/plan.h"

enum { NODES_PER_GATEWAY = 4, NO_GATEWAY = -1 };

/* Indices within this node and the other. */
typedef struct {
    int here, there;
} gateways_t;

/* A survey. Its notes take contacts_bytes, and the functions below find them in call->survey.
 * With no survey, all ranks of different nodes are in contact. */
void survey_contacts(plan_t *plan, const call_t *call,
                     bool (*in_contact)(const call_t *, int peer));
size_t contacts_bytes(const call_t *call);

/* Of this node's `index`-th rank. */
bool has_contact_with(const call_t *call, int index, int peer);

gateways_t gateways_with(const call_t *call, int node);

#endif
