/* coll/newcoll on one communicator. */
#ifndef NEWCOLL_COLL_MODULE_H
#define NEWCOLL_COLL_MODULE_H

#include <stdatomic.h>

#include "ompi/mca/coll/newcoll/taker.h"
#include "ompi/mca/common/newcoll/openmpi/stock_tags.h"

typedef struct {
    mca_coll_base_module_t super;
    bool is_whole; /* there was memory for all that enabling it needs */
    newcoll_tags_t tags;
    stock_tags_t stock_tags;
    mca_coll_base_comm_coll_t *beneath; /* the table before this module; NULL if it serves all */
    newcoll_team_t *owned;              /* from the first call on */
    newcoll_team_t *_Atomic team;       /* the same, or NULL if memory ran out: calls then fail */
    taker_t taker;
} module_t;

/* Once, before the first module_create. */
void module_prepare(void);

mca_coll_base_module_t *module_create(void);

/* Makes the team and starts to follow the info key. This waits for the first call, since it would
 * add a tenth to the time of MPI_Comm_dup. */
newcoll_team_t *module_make_team(module_t *module, ompi_communicator_t *comm);

/* Every call begins with this. NULL if memory ran out. */
static inline newcoll_team_t *team_of(mca_coll_base_module_t *base, ompi_communicator_t *comm)
{
    module_t *module = (module_t *)base;
    newcoll_team_t *team = atomic_load_explicit(&module->team, memory_order_acquire);

    stock_tags_keep_clear(&module->stock_tags, comm);
    return team ? team : module_make_team(module, comm);
}

/* While the module is enabled: these two fill in the slots of the operations that newcoll serves,
 * and of those that it hands on. The second returns false when memory is exhausted. */
void module_claim_operations(mca_coll_base_module_t *module, ompi_communicator_t *comm);
bool module_forward_the_rest(module_t *module, ompi_communicator_t *comm);

int module_release_operations(mca_coll_base_module_t *module, ompi_communicator_t *comm);

#endif
