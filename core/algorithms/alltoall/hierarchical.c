/* Small blocks between two nodes travel as one message, and the others go straight.
 * core/patterns/bundles.h has an example.
 *
 * Source: the three steps are those of node-aware communication (Bienz, Gropp and Olson, JPDC 130,
 * 2019).
 * Cost: on N nodes of w ranks, a node sends N - 1 messages of w^2 n bytes, not w^2 (N - 1) of n.
 * The second survey sends as many again, of 4 w^2 bytes.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/bundles.h"

const algorithm_t alltoall_hierarchical = {
    .name = "hierarchical",
    .family = OP_ALLTOALL,
    .summary = "Small blocks between two nodes travel as one message; the others go straight.",
    .cost = "(N - 1)(a + (p / N)^2 n b) on N nodes",
    .parameters = USES_SEGMENT,
    .refuses = needs_a_shared_node,
    .survey = survey_bundle_contacts,
    .second_survey = survey_bundle_sizes,
    .build = plan_bundled_exchange,
};
