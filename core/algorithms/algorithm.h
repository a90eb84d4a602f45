/* An algorithm turns a call into this rank's plan, as a pure function; the catalogue lists them.
 * Everything here is constant.
 *
 * Each algorithm's file opens with its idea, its source and its cost. A cost is for p ranks, blocks
 * of n bytes, s segments and radix k, with logarithms rounded up. In a *round*, a rank sends one
 * message and receives one; *hops* count the messages that must follow one another. A cost that
 * names no s is that of blocks of one segment. docs/algorithms.md has the sources in full.
 */
#ifndef NEWCOLL_ALGORITHMS_ALGORITHM_H
#define NEWCOLL_ALGORITHMS_ALGORITHM_H

#include "core/plan/plan.h"

typedef enum { USES_SEGMENT = 1, USES_RADIX = 2 } parameter_t;

typedef struct {
    const char *name;
    operation_t family;
    bool inter; /* for inter-communicators */
    const char *summary;
    /* For p ranks and blocks of n bytes, where a message costs a + bytes * b. */
    const char *cost;
    unsigned parameters; /* the parameter_t values that it heeds */

    /* A program that ends on stock may hang with it, so no built-in rule or tuning chooses it. */
    bool only_on_request;

    /* Optional: why it cannot serve the call, or NULL. Must answer alike on all ranks. */
    const char *(*refuses)(const call_t *call);

    /* Optional, for reductions: whether the call's result is the canonical term, which depends on
     * the number of ranks alone (core/patterns/fold.h). Must answer alike on all ranks. */
    bool (*canonical)(const call_t *call);

    /* Optional first stage, for calls whose sizes not all ranks know. Its output is its notes
     * (plan_notes), which `build` then finds in call->survey. */
    void (*survey)(plan_t *plan, const call_t *call);

    /* Optional, where the first survey's notes say who must tell whom. It is built in the same
     * plan, and adds to them with plan_more_notes. */
    void (*second_survey)(plan_t *plan, const call_t *call);

    void (*build)(plan_t *plan, const call_t *call);
} algorithm_t;

#define ALGORITHM(symbol) extern const algorithm_t symbol;
#include "core/algorithms/catalogue.def"
#undef ALGORITHM

/* The `index`-th algorithm of the whole catalogue, or of one kind of call; NULL past the last. */
const algorithm_t *algorithm_at(size_t index);
const algorithm_t *algorithm_for(kind_t kind, size_t index);

/* By name in any letter case, or NULL. */
const algorithm_t *algorithm_find(kind_t kind, const char *name);

name_list_t algorithm_names(kind_t kind);

static inline bool algorithm_is_canonical(const algorithm_t *algorithm, const call_t *call)
{
    return algorithm->canonical && algorithm->canonical(call);
}

static inline const char *algorithm_refusal(const algorithm_t *algorithm, const call_t *call)
{
    const char *refusal = algorithm->refuses ? algorithm->refuses(call) : NULL;

    if (!refusal && call->tuning->reproducible && operation_reduces(call->operation) &&
        !algorithm_is_canonical(algorithm, call))
        return "its order of combining is not the reproducible one";
    return refusal;
}

static inline bool algorithm_surveys(const algorithm_t *algorithm, const call_t *call)
{
    return algorithm->survey && !call_is_sized(call);
}

/* Preconditions that several algorithms have. */
const char *needs_one_node(const call_t *call);
const char *needs_a_shared_node(const call_t *call);
const char *needs_to_commute(const call_t *call); /* to reorder operands, or to cut the vector */
const char *needs_nodes_to_combine(const call_t *call); /* each node's operands first */
const char *needs_several_leaders(const call_t *call);  /* on each node, to combine */

/* Values of `canonical`. The rules choose a composed algorithm's parts, which are then known to be
 * canonical only if they must be. */
bool always_canonical(const call_t *call);
bool parts_are_canonical(const call_t *call);
bool nodes_are_subtrees(const call_t *call);   /* and the parts are canonical */
bool domains_are_subtrees(const call_t *call); /* and the nodes are */

#endif
