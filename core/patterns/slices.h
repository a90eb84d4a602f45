/* A composed reduction runs its parts on one *slice* of the vector after the other. That bounds its
 * scratch, and lets some ranks start a slice while others finish the one before.
 * The slices decide which ranks combine an element, so they depend on no setting. If the operation
 * does not commute, the whole vector is one slice.
 */
#ifndef NEWCOLL_PATTERNS_SLICES_H
#define NEWCOLL_PATTERNS_SLICES_H

#include "core/patterns/elements.h"

typedef struct {
    size_t count;
    slots_t slots; /* for a leader's partial results */
} slices_t;

/* How many even parts to cut `vector` in, for `leaders` ranks to work on together. */
size_t slice_count(const call_t *call, range_t vector, int leaders);

/* Those of the own vector, with slots if this rank `holds` partial results. */
slices_t plan_slices(plan_t *plan, const call_t *call, int leaders, bool holds);

/* One slice of an intra-communicator's reduce_scatter is an even part of every block. This is its
 * greatest length. */
size_t packed_bytes(const call_t *call, size_t slices);

/* Copies `part` to `*end` bytes into `packed`, and moves the end on. */
void plan_pack(plan_t *plan, range_t part, range_t packed, size_t *end);

/* Combines slice `index` on rank 0 of the own group. Returns where; empty on the others. */
range_t plan_group_total(plan_t *plan, const call_t *call, slices_t slices, size_t index);

/* In a reduce_scatter: gives each rank the part of its block that lies in `slice` of the vector.
 * Rank 0 has the slice's `total`. */
void plan_hand_out(plan_t *plan, const call_t *call, range_t slice, range_t total);

#endif
