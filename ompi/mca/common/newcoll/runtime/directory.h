/* What each process says of itself as MPI starts. The launcher hands these records round, so that
 * no call has to ask for them. Any thread may read one.
 */
#ifndef NEWCOLL_ENGINE_RUNTIME_DIRECTORY_H
#define NEWCOLL_ENGINE_RUNTIME_DIRECTORY_H

#include "core/shm/mapping.h"
#include "core/topology/layout.h"
#include "ompi/mca/common/newcoll/openmpi/compat.h"
#include "ompi/mca/common/newcoll/runtime/device.h"

/* One of the two below, or else the digest of a rank's settings. */
typedef uint64_t statement_t;

enum { STATEMENT_ABSENT, STATEMENT_FAULTY };

typedef struct {
    statement_t statement;
    location_t location;
    ticket_t ticket;
    device_sign_t device;
} record_t;

/* Before the PMIx fence. */
void directory_publish(ticket_t ticket);

/* After it, in place of that: over a communicator of the whole job, which newcoll does not serve.
 */
void directory_gather(ticket_t ticket, ompi_communicator_t *everyone);

void directory_free(void);

/* False if the process has published none, which PMIx takes seconds to be sure of. */
bool directory_read(opal_process_name_t name, record_t *record);

/* The same, but false too for a record that is not at hand. */
bool directory_glance(opal_process_name_t name, record_t *record);

/* For a rank that has found trouble which an earlier one has probably found too, and ends the job
 * for: waits long enough for that. */
void directory_let_another_speak(void);

/* Quick for a process of this job that was read before. Ends the job if there is no record. */
location_t directory_locate(opal_process_name_t name);

#endif
