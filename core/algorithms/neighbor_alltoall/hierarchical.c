/* Small blocks between two nodes travel as one message, and the others go straight.
 * core/patterns/bundles.h has an example.
 *
 * Its surveys make a rank wait for all others of its node, where Open MPI makes it wait for its
 * neighbours alone, and a program may rely on that.
 *
 * Source: the three steps are those of node-aware communication (Bienz, Gropp and Olson, JPDC 130,
 * 2019).
 * Cost: one message each way between two nodes that have an edge between them, and one more for the
 * second survey, which a persistent request runs only once.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/bundles.h"

static const char *refuses(const call_t *call)
{
    if (call_may_lack_ranks(call))
        return "it needs every rank, and Open MPI drops this call on a rank with a count of 0";
    return needs_a_shared_node(call);
}

const algorithm_t neighbor_alltoall_hierarchical = {
    .name = "hierarchical",
    .family = OP_NEIGHBOR_ALLTOALL,
    .summary = "Small blocks between two nodes travel as one message; the others go straight.",
    .cost = "2 a + e n b for each pair of nodes with e edges",
    .parameters = USES_SEGMENT,
    .only_on_request = true,
    .refuses = refuses,
    .survey = survey_bundle_contacts,
    .second_survey = survey_bundle_sizes,
    .build = plan_bundled_exchange,
};
