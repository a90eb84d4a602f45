#include "core/rules/stock.h"

#include <strings.h>

static void build_nothing(plan_t *plan, const call_t *call)
{
    (void)plan, (void)call;
}

const algorithm_t algorithm_stock = {
    .name = "stock",
    .family = OP_NONE,
    .summary = "A blocking call goes to the component that Open MPI would choose without newcoll.",
    .build = build_nothing,
};

/* The promises are those of docs/reductions.md. */
static const char *order_refusal(const call_t *call)
{
    if (call->tuning->reproducible)
        return "its order of combining is not the reproducible one";
    if (call->remote_size)
        return "it combines in another order, and two groups cannot tell that they are not on one "
               "node, where the order is fixed";
    if (call->layout->nodes == 1)
        return "it combines in another order, and on one node the order is fixed";
    return NULL;
}

const char *stock_refusal(const call_t *call, handover_t handover)
{
    if (handover == HANDOVER_NO_TAKER)
        return "no other component of Open MPI can take it";
    if (handover == HANDOVER_OTHER_ARITHMETIC)
        return "Open MPI's arithmetic for this operation and datatype may give other bits";
    return handover == HANDOVER_ROUNDED ? order_refusal(call) : NULL;
}

const algorithm_t *choosable_for(kind_t kind, size_t index)
{
    const algorithm_t *algorithm = algorithm_for(kind, index);

    if (algorithm)
        return algorithm;
    return index > 0 && algorithm_for(kind, index - 1) ? &algorithm_stock : NULL;
}

const algorithm_t *choosable_find(kind_t kind, const char *name)
{
    return strcasecmp(name, algorithm_stock.name) == 0 ? &algorithm_stock
                                                       : algorithm_find(kind, name);
}

name_list_t choosable_names(kind_t kind)
{
    name_list_t names = algorithm_names(kind);

    name_list_add(&names, algorithm_stock.name);
    return names;
}
