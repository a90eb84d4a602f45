/* Proves a scenario's plans right without running MPI: no deadlock, no unmatched or mis-sized
 * message, no race, every byte from the right origin, every input of a reduction counted once and
 * in an allowed order, no vector cut for an operation that does not commute, and nobody out of a
 * barrier early. It also counts what they cost.
 */
#ifndef NEWCOLL_VERIFY_CHECKER_H
#define NEWCOLL_VERIFY_CHECKER_H

#include "core/verify/lowered_set.h"

verdict_t check_scenario(const scenario_t *scenario);

/* The same for plans that are built. With a lowered set, it proves the moves that small calls
 * really make; the costs are then not those of the plans. */
verdict_t check_plans(const plan_set_t *plan_set, const lowered_set_t *lowered_set);

#endif
