/* A finished plan in one piece of the caller's memory, with just what it takes to run it. Such a
 * copy needs no plan_free, and any number of threads may read it. It still borrows the layout.
 */
#ifndef NEWCOLL_PLAN_COPY_H
#define NEWCOLL_PLAN_COPY_H

#include "core/plan/plan.h"

size_t plan_copy_bytes(const plan_t *plan);

/* `memory` has plan_copy_bytes, and is aligned as a pointer is. */
const plan_t *plan_copy_into(void *memory, const plan_t *plan);

#endif
