/* The blocking calls that the rules hand to stock: they go to the components beneath newcoll.
 * A taker belongs to one communicator's module. MPI lets one thread at a time make such calls.
 */
#ifndef NEWCOLL_COLL_TAKER_H
#define NEWCOLL_COLL_TAKER_H

#include "ompi/mca/common/newcoll/newcoll.h"
#include "ompi/mca/common/newcoll/openmpi/slots.h"

typedef struct {
    newcoll_taker_t super;
    ompi_communicator_t *comm;
    blocking_slots_t slots;
} taker_t;

/* While the module is enabled, before it claims its slots. */
void taker_open(taker_t *taker, ompi_communicator_t *comm);

/* For the team, when that is made: finds out which operations it takes. */
newcoll_taker_t *taker_complete(taker_t *taker);

/* Also for one that is zeroed. */
void taker_close(taker_t *taker);

#endif
