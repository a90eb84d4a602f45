/* A scenario in few words, for tests to draw at random or to write out, and to hand the checker. */
#ifndef NEWCOLL_TEST_CORE_SAMPLE_H
#define NEWCOLL_TEST_CORE_SAMPLE_H

#include "core/rules/policy.h"
#include "core/verify/checker.h"
#include "core/verify/graph.h"
#include "test/core/harness.h"

typedef enum {
    PLACED_APART,
    PLACED_TOGETHER,
    PLACED_IN_RUNS,
    PLACED_BY_NODE, /* round robin */
    PLACED_UNEVENLY,
    PLACED_AT_RANDOM,
    PLACEMENT_COUNT
} placement_t;

/* Only the v and w operations, and those between two groups, can have any but the first. */
typedef enum {
    BLOCKS_EQUAL,
    BLOCKS_VARIED,
    BLOCKS_SKEWED, /* only the root has anything to send */
    BLOCKS_SPARSE,
    BLOCKS_MIXED, /* around the bundle limit, and on it */
    BLOCKS_ONE_WAY,
    BLOCKS_EMPTY,
    BLOCK_SIZES_COUNT
} block_sizes_t;

typedef enum {
    NEIGHBOURS_RING,
    NEIGHBOURS_GRID,  /* of up to three dimensions, some of them open or short */
    NEIGHBOURS_GRAPH, /* edges at random: one-way, repeated, or from a rank to itself */
    NEIGHBOURHOOD_COUNT
} neighbourhood_t;

/* Zero is a sensible value for every field but `ranks[0]` and `bytes`. */
typedef struct {
    operation_t operation;
    method_t method; /* with no algorithm, the rules choose */
    int ranks[2];    /* with a second group, the call is between the two */
    placement_t placement;
    int per_node;
    const char *node_shape; /* optional; its cores then stand for `per_node`, in runs or by node */
    int core_stride;        /* between a node's ranks; prime to the number of cores */
    block_sizes_t sizes;
    size_t bytes;
    size_t spare; /* receivers name up to so much more room than is sent */
    bool sends_empty_blocks, has_loose_sizes;
    int root;
    bool in_place;
    size_t element;
    bool commutes, reproducible;
    neighbourhood_t neighbourhood;
    const algorithm_t *inner; /* forced on the parts of a composed algorithm */
    size_t scratch_limit;
    uint64_t salt;
} sample_t;

/* A sample made ready for the checker. It points into itself, so it stays where it is. */
typedef struct {
    scenario_t scenario; /* first, so that a scenario leads back to its setting */
    sample_t sample;
    layout_t layouts[2];
    graph_t graph;
    policy_t policy;
    const char *refusal;
    bool canonical; /* the algorithm says that its result is, or the manual promises so */
} setting_t;

const rules_t *builtin_rules(void);

void setting_init(setting_t *setting, sample_t sample);
void setting_free(setting_t *setting);

/* Everything else at random. `ranks` is the size of one of the groups. */
sample_t sample_draw(operation_t operation, bool inter, const algorithm_t *algorithm, int ranks,
                     placement_t placement);

/* How many lowered plans sample_try has proved so far. */
extern size_t sample_lowered_ranks;

/* Proves the plans, and again with some or all of them lowered, on links that follow from the salt.
 * Fails the test on a fault, and prints the sample and its plans. False if the algorithm refuses
 * the call. */
bool sample_try(sample_t sample, verdict_t *verdict);

/* The same, and a refusal fails the test too. */
verdict_t sample_prove(sample_t sample);

typedef struct {
    size_t steps, plan_bytes, scratch_bytes;
} needs_t;

/* Of one rank's plan, built alone and with no survey. Zero if the algorithm refuses the call. */
needs_t sample_needs(sample_t sample, int rank);

#endif
