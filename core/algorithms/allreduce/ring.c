/* The vector is cut into p parts. Each goes round a ring once to be combined, and once more to
 * reach every rank. core/patterns/ring_reduce.h has an example. The operation must commute.
 *
 * Source: Patarasuk and Yuan (JPDC 69(2), 2009), who show that no allreduce sends fewer bytes.
 * Cost: 2 (p - 1) rounds, and 2 n (p - 1) / p bytes each way.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/ring_reduce.h"

const algorithm_t allreduce_ring = {
    .name = "ring",
    .family = OP_ALLREDUCE,
    .summary = "p parts go round a ring to be combined, and round again. Best for long vectors.",
    .cost = "2 (p - 1)(a + n b / p)",
    .parameters = USES_SEGMENT,
    .refuses = needs_to_commute,
    .build = plan_ring_allreduce,
};
