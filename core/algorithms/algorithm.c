#include "core/algorithms/algorithm.h"

#include <strings.h>

#include "core/topology/leaders.h"

static const algorithm_t *const catalogue[] = {
#define ALGORITHM(symbol) &(symbol),
#include "core/algorithms/catalogue.def"
#undef ALGORITHM
    NULL};

const algorithm_t *algorithm_at(size_t index)
{
    return catalogue[min_size(index, COUNT_OF(catalogue) - 1)];
}

const algorithm_t *algorithm_for(kind_t kind, size_t index)
{
    for (const algorithm_t *const *entry = catalogue; *entry; entry++)
        if ((*entry)->family == operations[kind_operation(kind)].family &&
            (*entry)->inter == kind_is_inter(kind) && index-- == 0)
            return *entry;
    return NULL;
}

const algorithm_t *algorithm_find(kind_t kind, const char *name)
{
    const algorithm_t *algorithm;

    for (size_t i = 0; (algorithm = algorithm_for(kind, i)); i++)
        if (strcasecmp(name, algorithm->name) == 0)
            break;
    return algorithm;
}

name_list_t algorithm_names(kind_t kind)
{
    name_list_t names = {""};

    for (size_t i = 0; algorithm_for(kind, i); i++)
        name_list_add(&names, algorithm_for(kind, i)->name);
    return names;
}

const char *needs_one_node(const call_t *call)
{
    return call->layout->nodes == 1 ? NULL : "the ranks are on more than one node";
}

const char *needs_a_shared_node(const call_t *call)
{
    return call->layout->widest > 1 ? NULL : "no two ranks are on one node";
}

const char *needs_to_commute(const call_t *call)
{
    return call->commutes ? NULL : "the operation does not commute";
}

const char *needs_nodes_to_combine(const call_t *call)
{
    if (call->layout->nodes == 1)
        return "the ranks are all on one node";
    if (!call->commutes && !call->layout->in_order)
        return "the operation does not commute, and the ranks are not placed in order";
    return needs_a_shared_node(call);
}

const char *needs_several_leaders(const call_t *call)
{
    const char *refusal = call->commutes ? needs_nodes_to_combine(call) : needs_to_commute(call);

    if (!refusal && leader_count(call->layout) == 1)
        return "a node, or its first domain, has only one rank";
    return refusal;
}

bool always_canonical(const call_t *call)
{
    (void)call;
    return true;
}

bool parts_are_canonical(const call_t *call)
{
    return call->tuning->reproducible;
}

bool nodes_are_subtrees(const call_t *call)
{
    const layout_t *layout = call->layout;

    return parts_are_canonical(call) && layout_is_in_runs(layout) &&
           layout->widest == power_of_two_within(layout->widest);
}

/* Cohorts are subtrees of the canonical term, but the domains of a processor need not be. */
bool domains_are_subtrees(const call_t *call)
{
    return nodes_are_subtrees(call) && !call->layout->levels;
}
