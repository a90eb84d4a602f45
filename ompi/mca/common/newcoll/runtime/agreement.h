/* Makes sure, as MPI starts, that all ranks have the same settings. */
#ifndef NEWCOLL_ENGINE_RUNTIME_AGREEMENT_H
#define NEWCOLL_ENGINE_RUNTIME_AGREEMENT_H

#include "ompi/mca/common/newcoll/openmpi/compat.h"

#pragma GCC visibility push(default)

/* Before its first call a component makes sure that all ranks have the same, valid settings;
 * otherwise the job ends with one message. One that opens before the PMIx fence publishes then,
 * agrees after it, and stops once the last fence of MPI_Init is over. Where the fence runs in the
 * background, the agreement itself waits until then. One that opens later agrees over a
 * communicator of the whole job, which also stops. */
void newcoll_publish(void);
void newcoll_agree(void);
void newcoll_stop_unless_agreed(void);
void newcoll_agree_over(ompi_communicator_t *everyone);

/* In MPI_Init, after all of those: lets the ranks tell each other where they run. */
void newcoll_introduce(ompi_communicator_t *everyone);

#pragma GCC visibility pop

#endif
