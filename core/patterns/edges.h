/* A neighbour exchange's blocks that go straight along their edges.
 *
 * A rank knows only its own edges, yet all must take them in one order, or a window could fill with
 * sends that nobody receives. Both ends of an edge know how far ahead it leads, and its *turn*
 * among the edges between the two, so edges are sorted by that pair. On a ring of four, every rank
 * sends 1 ahead and receives from 1 behind, and then sends 3 ahead and receives from 3 behind.
 */
#ifndef NEWCOLL_PATTERNS_EDGES_H
#define NEWCOLL_PATTERNS_EDGES_H

#include "core/patterns/direct.h"

/* In either direction. */
bool has_edge_with(const call_t *call, int peer);

/* The block of the edge to `peer` (SPACE_INPUT) or from it (SPACE_OUTPUT) whose turn is first.
 * Empty if there is no such edge. */
range_t first_edge_block(const call_t *call, int peer, space_t space);

/* The bytes of workspace that plan_edges needs. */
size_t edges_workspace(const call_t *call);

/* Moves every block that `routing` (which may be NULL) leaves. It is asked about first edges only.
 */
void plan_edges(plan_t *plan, const call_t *call, const routing_t *routing, void *workspace);

#endif
