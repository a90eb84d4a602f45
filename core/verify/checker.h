/* Proves a scenario's plans right without running MPI: no deadlock, no unmatched or mis-sized
 * message, no race, every byte from the right origin, every input of a reduction counted once and
 * in an allowed order, no vector cut for an operation that does not commute, and nobody out of a
 * barrier early. It also counts what they cost.
 */
#ifndef NEWCOLL_VERIFY_CHECKER_H
#define NEWCOLL_VERIFY_CHECKER_H

#include "core/verify/plan_set.h"

verdict_t check_scenario(const scenario_t *scenario);

#endif
