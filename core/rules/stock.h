/* `stock`: a name that rules may use like an algorithm's. It hands a blocking call to the component
 * that Open MPI would have chosen without newcoll. Everything here is constant.
 */
#ifndef NEWCOLL_RULES_STOCK_H
#define NEWCOLL_RULES_STOCK_H

#include "core/algorithms/algorithm.h"

/* It is not in the catalogue, and its plan is empty. */
extern const algorithm_t algorithm_stock;

/* What it would mean to hand a call to stock. All ranks of the call know it alike. */
typedef enum {
    HANDOVER_NEVER,    /* it is no blocking MPI call among several ranks */
    HANDOVER_NO_TAKER, /* no other component can serve it */
    HANDOVER_EXACT,    /* the result is the same, bit for bit */
    HANDOVER_ROUNDED,  /* the result depends on the order of combining */
    HANDOVER_OTHER_ARITHMETIC,
    HANDOVER_KINDS
} handover_t;

/* Why the call may not go to stock, or NULL. `handover` is not HANDOVER_NEVER. */
const char *stock_refusal(const call_t *call, handover_t handover);

/* For the commands, whose reductions are sums of floating-point numbers. */
static inline handover_t usual_handover(operation_t operation)
{
    return operation_reduces(operation) ? HANDOVER_ROUNDED : HANDOVER_EXACT;
}

/* What a rule or parameter may choose for a kind of call: its algorithms, and then stock. These
 * work like algorithm_for, algorithm_find and algorithm_names. */
const algorithm_t *choosable_for(kind_t kind, size_t index);
const algorithm_t *choosable_find(kind_t kind, const char *name);
name_list_t choosable_names(kind_t kind);

#endif
